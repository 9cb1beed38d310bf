// Command apicheck fails if a Go program written against one copy of a module may not build against another.
//
//	apicheck OLD_DIR NEW_DIR
//
// It is a module of its own, so that hermes-git does not depend on what it needs.
package main

import (
	"errors"
	"fmt"
	"go/types"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: apicheck OLD_DIR NEW_DIR")
		os.Exit(2)
	}
	breaks, err := compare(os.Args[1], os.Args[2])
	if err != nil {
		fmt.Fprintln(os.Stderr, "apicheck:", err)
		os.Exit(2)
	}
	for _, line := range breaks {
		fmt.Println(line)
	}
	if len(breaks) > 0 {
		os.Exit(1)
	}
}

func compare(oldDir, newDir string) (breaks []string, err error) {
	before, oldErr := publicPackages(oldDir)
	after, newErr := publicPackages(newDir)
	if err := errors.Join(oldErr, newErr); err != nil {
		return nil, err
	}
	for path, old := range before {
		if after[path] != nil {
			adoptMovedTypes(old, after[path])
		}
	}
	for _, path := range slices.Sorted(maps.Keys(before)) {
		if after[path] == nil {
			breaks = append(breaks, path+": removed")
			continue
		}
		for _, change := range apidiff.Changes(before[path], after[path]).Changes {
			if !change.Compatible {
				breaks = append(breaks, path+": "+change.Message)
			}
		}
	}
	return breaks, nil
}

func publicPackages(dir string) (map[string]*types.Package, error) {
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedTypes | packages.NeedImports}, "./...")
	if err != nil {
		return nil, err
	}
	public := map[string]*types.Package{}
	for _, pkg := range loaded {
		if len(pkg.Errors) > 0 {
			return nil, pkg.Errors[0]
		}
		if pkg.Name != "main" && !isInternal(pkg.PkgPath) {
			public[pkg.PkgPath] = pkg.Types
		}
	}
	if len(public) == 0 {
		return nil, fmt.Errorf("%s has no public package", dir)
	}
	return public, nil
}

func isInternal(path string) bool { return strings.Contains(path+"/", "/internal/") }

// adoptMovedTypes declares each type that has moved to an internal package under its public alias again.
// apidiff calls every move between packages a break, and would compare neither the fields nor the methods.
func adoptMovedTypes(old, current *types.Package) {
	for _, name := range old.Scope().Names() {
		was, wasType := old.Scope().Lookup(name).(*types.TypeName)
		alias, isType := current.Scope().Lookup(name).(*types.TypeName)
		if !wasType || was.IsAlias() || !isType {
			continue
		}
		moved, isNamed := types.Unalias(alias.Type()).(*types.Named)
		if isNamed && moved.Obj().Pkg() != nil && isInternal(moved.Obj().Pkg().Path()) {
			*moved.Obj() = *types.NewTypeName(alias.Pos(), current, name, moved)
		}
	}
}
