package compat_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"go/constant"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/testkit/harness"
	_ "github.com/git-ctx/ctx/notes/gogit" // so that a change in it runs the test again
)

const module = "github.com/git-ctx/ctx/"

var public = []string{module + "provenance", module + "notes", module + "notes/gogit"}

// The first release's examples are programs that were written against it. go test
// compiles them and compares their output where they are, so they must stay as they were.
func TestTheReleasedExamplesAreUnchanged(t *testing.T) {
	for name, want := range map[string]string{
		"provenance/example_test.go":  "7d9b1fa99cb4cc1f",
		"notes/example_test.go":       "efd7546e3f9cda33",
		"notes/store_example_test.go": "7d153bf3c19515b5",
		"notes/gogit/example_test.go": "c2ccbed31bd6fd02",
	} {
		text, err := os.ReadFile(filepath.Join(harness.Root(t), name))
		must(t, err)
		if got := fmt.Sprintf("%.8x", sha256.Sum256(bytes.ReplaceAll(text, []byte("\r"), nil))); got != want {
			t.Errorf("%s has changed: mend the API instead, and put new examples in another file", name)
		}
	}
}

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

// addAPI returns the part of the API that must be in the baseline, so that nothing becomes
// public by accident. That is all but the members of the types shared with internal packages.
func (s surface) addAPI(t *testing.T, from types.Importer, promised surface) (declared surface) {
	declared = surface{}
	for _, path := range public {
		pkg, err := from.Import(path)
		must(t, err)
		for _, name := range pkg.Scope().Names() {
			object, lines := pkg.Scope().Lookup(name), surface{}
			if name = "go " + strings.TrimPrefix(path, module) + "." + name; object.Exported() {
				lines.addObject(name, object)
			}
			typeName, _ := object.(*types.TypeName)
			for line := range lines {
				if typeName == nil || !typeName.IsAlias() || line == name+" struct" || strings.HasPrefix(line, name+" type ") {
					s[line], declared[line] = true, true
				} else if promised[line] {
					s[line] = true
				}
			}
		}
	}
	return declared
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
