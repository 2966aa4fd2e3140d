package readertest

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/source"
)

// Export writes a log to a temporary file, and returns its path.
func Export(t testing.TB, reader source.Reader, log source.Log) string {
	t.Helper()
	var exported bytes.Buffer
	must(t, reader.Export(log, &exported))
	path := filepath.Join(t.TempDir(), "session.jsonl")
	must(t, os.WriteFile(path, exported.Bytes(), 0o600))
	return path
}

// RunExported checks that each log in a home reads the same once exported, and
// puts the first export through the tests of damage.
func RunExported(t *testing.T, reader source.Reader, home string) {
	t.Helper()
	_, logs := suite{reader, Sample{Home: home}}.logs(t)
	for i, log := range logs {
		path := Export(t, reader, log)
		opened, err := reader.Open(path)
		if err != nil || len(opened) != 1 {
			t.Fatalf("the export of %s opens as %+v, error %v", log.Session, opened, err)
		}
		want, _ := Read(t, reader, log)
		got, _ := Read(t, reader, opened[0])
		same(t, "the exported session", want, got)
		if i == 0 {
			suite{reader, fileSample(path)}.runDamage(t)
		}
	}
}

// FuzzExported is [Fuzz] on the export of the first log in a home.
func FuzzExported(f *testing.F, reader source.Reader, home string) {
	_, logs := suite{reader, Sample{Home: home}}.logs(f)
	Fuzz(f, reader, fileSample(Export(f, reader, logs[0])))
}

func fileSample(path string) Sample {
	return Sample{Home: filepath.Dir(path), File: filepath.Base(path)}
}
