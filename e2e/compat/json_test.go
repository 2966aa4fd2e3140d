package compat_test

import (
	"cmp"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/testkit/harness"
)

// addJSON takes the fields from the type of each document that a command prints,
// so it finds those that a sample run would leave out. A file is a command's.
func (s surface) addJSON(t *testing.T, from types.Importer) {
	dir := filepath.Join(harness.Root(t), "internal", "ui", "cli")
	pkg, err := build.ImportDir(dir, 0)
	must(t, err)
	positions, info := token.NewFileSet(), &types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	var files []*ast.File
	for _, name := range pkg.GoFiles {
		file, err := parser.ParseFile(positions, filepath.Join(dir, name), nil, 0)
		must(t, err)
		files = append(files, file)
	}
	_, err = (&types.Config{Importer: from}).Check(module+"internal/ui/cli", positions, files, info)
	must(t, err)
	for i, file := range files {
		command, _, _ := strings.Cut(strings.TrimSuffix(pkg.GoFiles[i], ".go"), "_")
		for _, document := range documentsIn(file) {
			s.addValue("json "+command+" ", info.TypeOf(document), nil)
		}
	}
}

// documentsIn returns what a file gives to printJSON, or returns from a function
// that makes a document only when it is wanted.
func documentsIn(file *ast.File) (documents []ast.Expr) {
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.CallExpr:
			if name := types.ExprString(node.Fun); strings.Contains(name, ".print") && strings.HasSuffix(name, "JSON") {
				documents = append(documents, node.Args[0])
			}
		case *ast.FuncLit:
			if types.ExprString(node.Type) == "func() any" {
				documents = append(documents, node.Body.List[len(node.Body.List)-1].(*ast.ReturnStmt).Results[0])
			}
		}
	}
	return documents
}

func (s surface) addValue(path string, t types.Type, within []types.Type) {
	if slices.Contains(within, t) {
		return
	}
	if marshals, _, _ := types.LookupFieldOrMethod(t, true, nil, "MarshalJSON"); marshals != nil {
		s.add("%s %s", path, strings.TrimPrefix(spell(t), "*"))
		return
	}
	within = append(within, t)
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		s.addValue(path, t.Elem(), within)
	case *types.Map:
		s.addValue(path+".*", t.Elem(), within)
	case interface{ Elem() types.Type }:
		s.addValue(path+"[]", t.Elem(), within)
	case *types.Struct:
		s.addFields(path, t, within)
	case *types.Basic:
		kinds := map[types.BasicInfo]string{types.IsString: "string", types.IsBoolean: "boolean", types.IsInteger: "integer", types.IsFloat: "number"}
		s.add("%s %s", path, kinds[t.Info()&^types.IsUnsigned])
	default:
		if !strings.HasSuffix(path, " ") {
			s.add("%s any", path)
		}
	}
}

func (s surface) addFields(path string, fields *types.Struct, within []types.Type) {
	for i := range fields.NumFields() {
		field := fields.Field(i)
		name, options, _ := strings.Cut(reflect.StructTag(fields.Tag(i)).Get("json"), ",")
		switch member := path + "." + cmp.Or(name, field.Name()); {
		case field.Embedded() && name == "":
			s.addValue(path, field.Type(), within)
		case field.Exported() && name != "-":
			if s.addValue(member, field.Type(), within); !strings.Contains(options, "omit") {
				s.add("%s always", member)
			}
		}
	}
}
