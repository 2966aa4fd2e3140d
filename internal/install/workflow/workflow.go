// Package workflow writes the files that make GitHub or GitLab run ctx-action.
package workflow

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/git-ctx/ctx/internal/system/hint"
)

var (
	//go:embed ctx.yml
	gitHubTemplate string
	//go:embed gitlab.yml
	gitLabTemplate string
)

// A Kind is the workflow of one forge.
type Kind struct {
	file     string // from the root of the work tree
	template string
	form     string // of a location
	pattern  string // of a location in the file, with what comes before and after it
}

// The kinds of workflow.
var (
	GitHub = Kind{".github/workflows/ctx.yml", gitHubTemplate, "OWNER/REPO@REF", `(uses: )\S+( # ctx\b)`}
	GitLab = Kind{".gitlab/ctx.yml", gitLabTemplate, "PROJECT@REF", `(CTX_SOURCE: )\S+( # ctx\b)`}
)

const locationPattern = `^\w[\w.-]*(/[\w.-]+)+@\w[\w./+-]*$`

// Check returns an error unless location is a repository's path, "@" and a ref.
func (k Kind) Check(location string) error {
	if !regexp.MustCompile(locationPattern).MatchString(location) || strings.Contains(location, "..") {
		return hint.Wrap(fmt.Errorf("%q is not of the form %s", location, k.form),
			"give the whole path of the repository that holds ctx's source, and a tag or commit of it")
	}
	return nil
}

// Write writes the workflow for ctx's source at location, and returns its path
// from the root of the work tree. In a workflow that it wrote before, it changes
// only the location. It refuses to replace any other file.
func (k Kind) Write(workTree, location string) (name string, err error) {
	if err := k.Check(location); err != nil {
		return "", err
	}
	// A committed symbolic link must not lead the write out of the work tree.
	root, err := os.OpenRoot(workTree)
	if err != nil {
		return "", fmt.Errorf("the workflow needs a work tree: %w", err)
	}
	defer root.Close()

	place, text := regexp.MustCompile(k.pattern), k.template
	switch existing, err := root.ReadFile(filepath.FromSlash(k.file)); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return "", fmt.Errorf("cannot read %s: %w", k.file, err)
	case !place.Match(existing):
		return "", hint.Wrap(fmt.Errorf("%s exists, and ctx did not write it", k.file), "rename that file, then run this again")
	default:
		text = string(existing)
	}
	if err := save(root, k.file, place.ReplaceAllString(text, "${1}"+location+"${2}")); err != nil {
		return "", fmt.Errorf("cannot write %s: %w", k.file, err)
	}
	return k.file, nil
}

// Pipeline is the file from which GitLab reads a project's jobs.
const Pipeline = ".gitlab-ci.yml"

// IncludeInPipeline gives a project that has no pipeline one that includes the
// GitLab workflow. It edits no other, and reports whether that names the workflow.
func IncludeInPipeline(workTree string) (included bool, err error) {
	root, err := os.OpenRoot(workTree)
	if err != nil {
		return false, err
	}
	defer root.Close()
	existing, err := root.ReadFile(Pipeline)
	if errors.Is(err, fs.ErrNotExist) {
		return true, save(root, Pipeline, "include:\n  - local: "+GitLab.file+"\n")
	}
	return strings.Contains(string(existing), GitLab.file), err
}

func save(root *os.Root, file, text string) error {
	if err := root.MkdirAll(filepath.FromSlash(path.Dir(file)), 0o755); err != nil {
		return err
	}
	return root.WriteFile(filepath.FromSlash(file), []byte(text), 0o644)
}
