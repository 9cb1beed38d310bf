package test

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	largestShare = 12 // percent of the lines that are not tests
	mostMethods  = 60
	// It has a method for each thing that is asked of git.
	mayHaveMoreMethods = "../porcelain/git.Repo"
)

// TestNothingOutgrowsItsJob fails when a package or a type is due to be split.
func TestNothingOutgrowsItsJob(t *testing.T) {
	lines, methods, total := map[string]int{}, map[string]int{}, 0
	must(t, filepath.WalkDir("..", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return err
		}
		source, err := os.ReadFile(file)
		must(t, err)
		pkg, count := filepath.Dir(file), bytes.Count(source, []byte("\n"))
		lines[pkg], total = lines[pkg]+count, total+count
		for _, receiver := range receiversIn(t, source) {
			methods[pkg+"."+receiver]++
		}
		return nil
	}))
	for pkg, count := range lines {
		if 100*count > largestShare*total {
			t.Errorf("%s has %d of %d lines, which is over %d%%", pkg, count, total, largestShare)
		}
	}
	for name, count := range methods {
		if count > mostMethods && name != mayHaveMoreMethods {
			t.Errorf("%s has %d methods, which is over %d", name, count, mostMethods)
		}
	}
	if methods[mayHaveMoreMethods] <= mostMethods {
		t.Errorf("%s has %d methods, so it needs no exception, or the count is wrong", mayHaveMoreMethods, methods[mayHaveMoreMethods])
	}
}

// receiversIn names the type of each method in a Go file.
func receiversIn(t *testing.T, source []byte) (names []string) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	must(t, err)
	for _, declaration := range file.Decls {
		function, ok := declaration.(*ast.FuncDecl)
		if !ok || function.Recv == nil {
			continue
		}
		for node := range ast.Preorder(function.Recv.List[0].Type) {
			if name, ok := node.(*ast.Ident); ok {
				names = append(names, name.Name)
				break
			}
		}
	}
	return names
}
