// Package layers_test holds the source to the rules in docs/architecture.md.
package layers_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/testkit/harness"
)

const module = "github.com/git-ctx/ctx/"

// A package may import those of its own layer and of later ones. It is in the
// layer that names it, or the nearest folder above it.
var layers = [][]string{
	{"cmd", "tools"},
	{"ui"},
	{"ui/demo", "ui/jsondoc", "ui/render", "review", "query/health", "query/search", "query/export", "privacy/forget"},
	{"capture", "query", "audit", "install", "privacy"},
	{"evidence", "rewrite", "store/archive", "store/gitai", "store/transcripts", "store/state", "store/outcome", "/notes", "/provenance"},
	{"config", "ui/terminal"},
	{"store/notes", "agent", "redact"},
	{"store", "slim"},
	{"intent"},
	{"provenance", "git"},
	{"shell"},
	{"system"},
}

var testSupport = []string{"testkit", "e2e", "bench"}

type source struct {
	path, text string
	imports    []string
}

func topPackage(file string) string {
	top, _, _ := strings.Cut(strings.TrimPrefix(file, "internal/"), "/")
	return top
}

func layerOf(file string) int {
	name, internal := strings.CutPrefix(file, "internal/")
	if top := topPackage(file); !internal && (top == "notes" || top == "provenance") {
		name = "/" + top
	}
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if layer := slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, name) }); layer >= 0 {
			return layer
		}
	}
	return -1
}

func productSources(t *testing.T) []source {
	var sources []source
	root := harness.Root(t)
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		forTests := slices.Contains(testSupport, topPackage(name)) || strings.HasSuffix(name, "test") || entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), "fake")
		if entry.IsDir() && name != "." && (forTests || strings.HasPrefix(name, ".") || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		text, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
		if err != nil {
			return err
		}
		s := source{path: name, text: string(text)}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			s.imports = append(s.imports, imported)
		}
		sources = append(sources, s)
		return nil
	})
	if err != nil || len(sources) == 0 {
		t.Fatalf("found %d files: %v", len(sources), err)
	}
	return sources
}

func TestImportsPointOneWay(t *testing.T) {
	for _, s := range productSources(t) {
		if layerOf(s.path) < 0 {
			t.Errorf("%s is in no layer", s.path)
		}
		for _, imported := range s.imports {
			if own, found := strings.CutPrefix(imported, module); found && layerOf(own) < layerOf(s.path) {
				t.Errorf("%s imports %s, which is above it", s.path, own)
			}
		}
	}
}

func TestEachConcernStaysInItsPackages(t *testing.T) {
	for _, rule := range []struct {
		what    string
		pattern string
		allowed []string
	}{
		{"starts git", `exec\.Command(Context)?\((ctx, )?"git"`, []string{"internal/git/"}},
		{"parses a shell command", `syntax\.NewParser\(`, []string{"internal/shell/shellsyntax/"}},
		{"uses a forge's API", `go-github/v|gitlab-org/api/`, []string{"internal/review/github/", "internal/review/gitlab/"}},
		{"links a forge's client", `internal/review/git(hub|lab)"`, []string{"cmd/ctx-action/"}},
		{"names an agent", `(?i)claude|codex|gemini|opencode|copilot|qwen|workbuddy|codebuddy|\bkilo\b|\bcline\b|\bdroid\b`, []string{"internal/agent/", "internal/install/", "internal/provenance/cost/list.go"}},
		{"reads the process's environment", `os\.(Getenv|LookupEnv|Environ|UserHomeDir)\(`, []string{"cmd/", "internal/store/notes/"}},
		{"uses the standard streams", `os\.Std(in|out|err)\b|fmt\.Print`, []string{"cmd/", "tools/packaging/", "internal/redact/gen"}},
	} {
		pattern := regexp.MustCompile(rule.pattern)
		for _, s := range productSources(t) {
			allowed := slices.ContainsFunc(rule.allowed, func(prefix string) bool { return strings.HasPrefix(s.path, prefix) })
			if found := pattern.FindString(s.text); found != "" && !allowed {
				t.Errorf("%s %s: %s", s.path, rule.what, found)
			}
		}
	}
}

func TestProvenanceDoesNoIO(t *testing.T) {
	for _, s := range productSources(t) {
		for _, imported := range s.imports {
			if topPackage(s.path) == "provenance" && (slices.Contains([]string{"os", "os/exec", "net", "net/http"}, imported) || imported == module+"internal/git") {
				t.Errorf("%s imports %s", s.path, imported)
			}
		}
	}
}

func TestLookUpReachesNoneOfTheRecorder(t *testing.T) {
	imports := map[string][]string{}
	for _, s := range productSources(t) {
		imports[module+path.Dir(s.path)] = append(imports[module+path.Dir(s.path)], s.imports...)
	}
	reached := []string{module + "internal/query"}
	for i := 0; i < len(reached); i++ {
		for _, imported := range imports[reached[i]] {
			if slices.Contains([]string{"capture", "evidence", "rewrite", "store/state"}, strings.TrimPrefix(imported, module+"internal/")) {
				t.Fatalf("%s imports %s", reached[i], imported)
			} else if !slices.Contains(reached, imported) {
				reached = append(reached, imported)
			}
		}
	}
}
