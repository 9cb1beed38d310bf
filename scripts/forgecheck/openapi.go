package main

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

type object = map[string]any

type openAPI struct{ document object }

// at follows keys, and the references on the way.
func (o *openAPI) at(node any, keys ...string) object {
	found, _ := node.(object)
	if ref, ok := found["$ref"].(string); ok {
		found = o.at(o.document, strings.Split(ref, "/")[1:]...)
	}
	if len(keys) == 0 {
		return found
	}
	return o.at(found[keys[0]], keys[1:]...)
}

var parameter = regexp.MustCompile(`\{[^}]*\}`)

// operation prefers the path with the fewest parameters.
func (o *openAPI) operation(method, asked string) (found object) {
	fewest := len(asked)
	for template := range o.at(o.document, "paths") {
		matches, _ := path.Match(parameter.ReplaceAllString(template, "*"), asked)
		if operation := o.at(o.document, "paths", template, method); matches && operation != nil && strings.Count(template, "{") < fewest {
			found, fewest = operation, strings.Count(template, "{")
		}
	}
	return found
}

func (o *openAPI) check(e exchange, address *url.URL) (err error) {
	operation := o.operation(strings.ToLower(e.Method), strings.TrimPrefix(address.Path, "/api/v3"))
	if operation == nil {
		return errors.New("there is no such operation")
	}
	for name := range address.Query() {
		if !slices.ContainsFunc(operation["parameters"].([]any), func(p any) bool { return o.at(p)["name"] == name }) {
			err = errors.Join(err, fmt.Errorf("there is no parameter %s", name))
		}
	}
	if body, ok := e.Body.(object); ok {
		schema := o.at(operation, "requestBody", "content", "application/json", "schema")
		required, _ := schema["required"].([]any)
		if slices.ContainsFunc(required, func(name any) bool { return body[name.(string)] == nil }) {
			err = errors.Join(err, fmt.Errorf("the request needs %q", required))
		}
		err = errors.Join(err, o.fits("request", body, schema))
	}
	response := o.at(operation, "responses", fmt.Sprint(e.Status))
	// Any operation can refuse a token, whether or not it says so.
	if response == nil && e.Status != 403 {
		return errors.Join(err, fmt.Errorf("it never answers %d", e.Status))
	}
	if e.Status >= 300 {
		return err
	}
	return errors.Join(err, o.fits("answer", e.Answer, o.at(response, "content", "application/json", "schema")))
}

// fits is stricter than a validator about unknown fields, and lets missing ones pass.
func (o *openAPI) fits(where string, value any, schema object) (err error) {
	if value == nil && schema["nullable"] == true {
		return nil
	}
	// In an allOf, the fields that the stand-in gives are all in one part.
	for _, kind := range []string{"oneOf", "anyOf", "allOf"} {
		if choices, ok := schema[kind].([]any); ok && schema["properties"] == nil {
			if slices.ContainsFunc(choices, func(choice any) bool { return o.fits(where, value, o.at(choice)) == nil }) {
				return nil
			}
			return fmt.Errorf("%s fits none of its choices", where)
		}
	}
	if values, ok := schema["enum"].([]any); ok && !slices.Contains(values, value) {
		return fmt.Errorf("%s cannot be %v", where, value)
	}
	var types []any
	switch value := value.(type) {
	case object:
		types = []any{"object"}
		for name, field := range value {
			err = errors.Join(err, o.fits(where+"."+name, field, o.at(schema, "properties", name)))
		}
	case []any:
		types = []any{"array"}
		for _, item := range value {
			err = errors.Join(err, o.fits(where+"[]", item, o.at(schema, "items")))
		}
	case string:
		types = []any{"string"}
	case bool:
		types = []any{"boolean"}
	case float64:
		types = []any{"integer", "number"}
	}
	if !slices.Contains(types, schema["type"]) {
		return fmt.Errorf("%s is described as %v, and is %v", where, schema["type"], value)
	}
	return err
}
