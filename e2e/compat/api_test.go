package compat_test

import (
	"go/constant"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	_ "github.com/git-ctx/ctx/notes/gogit" // so that a change in it runs the test again
)

const module = "github.com/git-ctx/ctx/"

var public = []string{module + "provenance", module + "notes", module + "notes/gogit"}

// load returns an importer of the packages as the compiler has built them.
func load(t *testing.T) types.Importer {
	args := []string{"list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", module + "internal/ui/cli"}
	out, err := exec.CommandContext(t.Context(), "go", append(args, public...)...).Output()
	must(t, err)
	files := map[string]string{}
	for line := range strings.Lines(string(out)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		files[path] = file
	}
	return importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })
}

func (s surface) addAPI(t *testing.T, from types.Importer) {
	for _, path := range public {
		pkg, err := from.Import(path)
		must(t, err)
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				s.addObject("go "+strings.TrimPrefix(path, module)+"."+name, object)
			}
		}
	}
}

func (s surface) addObject(name string, object types.Object) {
	if _, isType := object.(*types.TypeName); !isType {
		// A number may grow, as a format's version does. A string is what is stored.
		if c, isConstant := object.(*types.Const); isConstant && c.Val().Kind() == constant.String {
			s.add("%s = %s", name, c.Val().ExactString())
		}
		s.add("%s %s", name, spell(object.Type()))
		return
	}
	if fields, isStruct := object.Type().Underlying().(*types.Struct); isStruct {
		s.add("%s struct", name)
		for field := range fields.Fields() {
			if field.Exported() {
				s.add("%s.%s %s", name, field.Name(), spell(field.Type()))
			}
		}
	} else {
		// An interface is spelt whole, since one more method breaks its implementations.
		s.add("%s type %s", name, spell(object.Type().Underlying()))
	}
	if types.Comparable(object.Type()) {
		s.add("%s is comparable", name)
	}
	onValue := types.NewMethodSet(object.Type())
	for method := range types.NewMethodSet(types.NewPointer(types.Unalias(object.Type()))).Methods() {
		if m := method.Obj(); m.Exported() {
			if s.add("%s.%s %s", name, m.Name(), spell(m.Type())); onValue.Lookup(m.Pkg(), m.Name()) != nil {
				s.add("%s.%s takes a value", name, m.Name())
			}
		}
	}
}

// spell leaves out the names of parameters, which no caller depends on.
func spell(t types.Type) string {
	return types.TypeString(unnamed(t), func(pkg *types.Package) string {
		return strings.NewReplacer(module+"internal/store/", "", module+"internal/", "", module, "").Replace(pkg.Path())
	})
}

func unnamed(t types.Type) types.Type {
	signature, isFunction := t.(*types.Signature)
	if !isFunction {
		return t
	}
	strip := func(tuple *types.Tuple) *types.Tuple {
		var variables []*types.Var
		for v := range tuple.Variables() {
			variables = append(variables, types.NewParam(token.NoPos, nil, "", unnamed(v.Type())))
		}
		return types.NewTuple(variables...)
	}
	return types.NewSignatureType(nil, nil, nil, strip(signature.Params()), strip(signature.Results()), signature.Variadic())
}
