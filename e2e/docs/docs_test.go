// Package docs_test holds the manual to the tree that it describes.
package docs_test

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/git-ctx/ctx/internal/testkit/harness"
)

type page struct{ links, anchors []string }

// GitHub leaves these out of a heading's anchor.
var punctuation = regexp.MustCompile(`[^\pL\pN _-]`)

func parse(source []byte) (p page) {
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, _ bool) (ast.WalkStatus, error) { // it fails only if this function does
		switch node := node.(type) {
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			title := punctuation.ReplaceAllString(string(node.Lines().Value(source)), "")
			p.anchors = append(p.anchors, strings.ReplaceAll(strings.ToLower(title), " ", "-"))
		}
		return ast.WalkContinue, nil
	})
	p.links = slices.Compact(p.links) // each node is visited twice
	return p
}

// read returns the content of the files that match, by their paths from the root.
func read(t *testing.T, patterns ...string) map[string][]byte {
	tree, files := os.DirFS(harness.Root(t)), map[string][]byte{}
	for _, pattern := range patterns {
		names, err := fs.Glob(tree, pattern)
		if len(names) == 0 {
			t.Fatalf("nothing matches %s: %v", pattern, err)
		}
		for _, name := range names {
			if files[name], err = fs.ReadFile(tree, name); err != nil {
				t.Fatal(err)
			}
		}
	}
	return files
}

func TestRelativeLinksResolve(t *testing.T) {
	tree, pages := os.DirFS(harness.Root(t)), map[string]page{}
	for name, source := range read(t, "README.md", "docs/*.md", "docs/*/*.md") {
		pages[name] = parse(source)
	}
	for name, p := range pages {
		for _, link := range p.links {
			address, err := url.Parse(link)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			if address.IsAbs() {
				continue
			}
			target := name
			if address.Path != "" {
				target = path.Join(path.Dir(name), address.Path)
			}
			if _, err := fs.Stat(tree, target); err != nil {
				t.Errorf("%s links to %s: %v", name, link, err)
			} else if address.Fragment != "" && !slices.Contains(pages[target].anchors, address.Fragment) {
				t.Errorf("%s links to %s, which is no heading", name, link)
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	readme := parse(read(t, "README.md")["README.md"])
	for name := range read(t, "docs/*.md", "docs/*/*.md") {
		if !slices.Contains(readme.links, name) {
			t.Errorf("README.md has no link to %s", name)
		}
	}
}

func TestEverySettingIsDescribed(t *testing.T) {
	const reference = "docs/reference/configuration.md"
	described := string(read(t, reference)[reference])
	for name, source := range read(t, "internal/config/config.go", "internal/install/settings.go") {
		for _, match := range regexp.MustCompile(`"(ctx\.\w+)"`).FindAllSubmatch(source, -1) {
			if key := string(match[1]); !strings.Contains(described, "`"+key+"`") {
				t.Errorf("%s lacks %s, which %s names", reference, key, name)
			}
		}
	}
}

func TestTheManualStaysShort(t *testing.T) {
	const limit = 21_000
	words := 0
	for _, source := range read(t, "README.md", "docs/*.md", "docs/*/*.md") {
		words += len(strings.Fields(string(source)))
	}
	if words > limit {
		t.Errorf("the manual has %d words, and may have %d", words, limit)
	}
}
