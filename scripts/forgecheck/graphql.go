package main

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"
)

type graphQL struct{ schema *ast.Schema }

func loadGraphQL(file string) (graphQL, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return graphQL{}, err
	}
	document, err := parser.ParseSchemas(validator.Prelude, &ast.Source{Name: file, Input: string(text)})
	if err != nil {
		return graphQL{}, err
	}
	// GitHub deprecates some fields in a way that the newest specification forbids.
	for _, definition := range document.Definitions {
		for _, field := range definition.Fields {
			field.Directives = nil
		}
	}
	schema, err := validator.ValidateSchemaDocument(document)
	return graphQL{schema}, err
}

func (g graphQL) check(e exchange, _ *url.URL) error {
	body := e.Body.(object)
	query, faults := gqlparser.LoadQueryWithRules(g.schema, body["query"].(string), nil)
	if len(faults) > 0 {
		return faults
	}
	if _, err := validator.VariableValues(g.schema, query.Operations[0], body["variables"].(object)); err != nil {
		return err
	}
	if data := e.Answer.(object)["data"]; data != nil {
		return g.answers(data.(object), query.Operations[0].SelectionSet)
	}
	return nil
}

// answers insists on exactly the fields that were selected.
func (g graphQL) answers(value object, selected ast.SelectionSet) (err error) {
	fields := g.fieldsFor(value["__typename"], selected)
	if len(fields) != len(value) {
		return fmt.Errorf("%v does not have the %d selected fields", value, len(fields))
	}
	for _, field := range fields {
		part, ok := value[field.Alias]
		if !ok {
			return fmt.Errorf("%v lacks %s", value, field.Alias)
		}
		err = errors.Join(err, g.fits(part, field, field.Definition.Type))
	}
	return err
}

func (g graphQL) fieldsFor(typeName any, selected ast.SelectionSet) (fields []*ast.Field) {
	for _, selection := range selected {
		switch selection := selection.(type) {
		case *ast.Field:
			fields = append(fields, selection)
		case *ast.InlineFragment:
			if slices.ContainsFunc(g.schema.PossibleTypes[selection.TypeCondition], func(t *ast.Definition) bool { return t.Name == typeName }) {
				fields = append(fields, g.fieldsFor(typeName, selection.SelectionSet)...)
			}
		}
	}
	return fields
}

func (g graphQL) fits(value any, field *ast.Field, wanted *ast.Type) (err error) {
	var ok bool
	switch value := value.(type) {
	case nil:
		ok = !wanted.NonNull
	case object:
		ok, err = wanted.Elem == nil, g.answers(value, field.SelectionSet)
	case []any:
		ok = wanted.Elem != nil
		for i := 0; ok && i < len(value); i++ {
			err = errors.Join(err, g.fits(value[i], field, wanted.Elem))
		}
	case bool:
		ok = wanted.NamedType == "Boolean"
	case float64:
		ok = wanted.NamedType == "Int"
	case string:
		ok = slices.Contains([]string{"String", "ID", "URI"}, wanted.NamedType) || g.schema.Types[wanted.Name()].EnumValues.ForName(value) != nil
	}
	if !ok {
		return fmt.Errorf("%s is described as %s, and is %v", field.Name, wanted, value)
	}
	return err
}
