package compat_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/testkit/harness"
)

// The files in testdata/format1 are frozen. If one of these tests fails, the
// code is wrong.

func TestANoteOfFormat1IsReadWhole(t *testing.T) {
	stored, err := os.ReadFile("../../testdata/format1/note.jsonl")
	must(t, err)
	note := notes.Parse(stored)
	if note.Damaged()+note.Newer() > 0 || !bytes.Equal(note.Bytes(), stored) {
		t.Errorf("%d lines are damaged and %d newer; written back, it is\n%s", note.Damaged(), note.Newer(), note.Bytes())
	}
	got, err := json.Marshal(map[string]any{
		"Sessions": note.Sessions(), "Files": note.Files(), "Committers": note.Committers(), "Tombstones": note.Tombstones(),
	})
	must(t, err)
	want, err := os.ReadFile("../../testdata/format1/note.json")
	must(t, err)
	must(t, hasAll(got, want))
}

func TestARepositoryAndAnArchiveOfFormat1AreRead(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the samples hold POSIX paths")
	}
	params := harness.Params(t, "testdata/scripts", map[string]harness.Command{
		// has FILE checks that the last command's JSON has all that the sample has.
		"has": func(ts *testscript.TestScript, _ bool, args []string) {
			ts.Check(hasAll([]byte(ts.ReadFile("stdout")), []byte(ts.ReadFile(args[0]))))
		},
		"unzip": func(ts *testscript.TestScript, _ bool, args []string) {
			files, err := zip.OpenReader(ts.MkAbs(args[0]))
			ts.Check(err)
			defer files.Close()
			ts.Check(os.CopyFS(ts.MkAbs(args[1]), files))
		},
	})
	samples, err := filepath.Abs("../../testdata/format1")
	must(t, err)
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("SAMPLES", samples)
		return setup(env)
	}
	testscript.Run(t, params)
}

// hasAll compares JSON, and allows more members in any object.
func hasAll(gotText, wantText []byte) error {
	var got, want any
	if err := json.Unmarshal(gotText, &got); err != nil {
		return err
	}
	if err := json.Unmarshal(wantText, &want); err != nil {
		return err
	}
	return compare("", got, want)
}

func compare(path string, got, want any) error {
	members, isObject := got.(map[string]any)
	items, _ := got.([]any)
	if wanted, ok := want.(map[string]any); ok && isObject {
		for name := range wanted {
			if err := compare(path+"."+name, members[name], wanted[name]); err != nil {
				return err
			}
		}
	} else if wanted, ok := want.([]any); ok && len(items) == len(wanted) {
		for i := range wanted {
			if err := compare(fmt.Sprintf("%s[%d]", path, i), items[i], wanted[i]); err != nil {
				return err
			}
		}
	} else if !reflect.DeepEqual(got, want) {
		return fmt.Errorf("%s is %v, want %v", path, got, want)
	}
	return nil
}
