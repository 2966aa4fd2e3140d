// Package workflow writes the GitHub workflow that runs ctx's Action.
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

// file is where the workflow goes, from the root of the work tree.
const file = ".github/workflows/ctx.yml"

//go:embed ctx.yml
var template string

const (
	locationPattern = `^\w[\w.-]*(/[\w.-]+)+@\w[\w./+-]*$`
	usesPattern     = `(uses: )\S+( # ctx\b)`
)

// Check returns an error unless location has the form OWNER/REPO@REF, perhaps
// with a folder after REPO.
func Check(location string) error {
	if !regexp.MustCompile(locationPattern).MatchString(location) || strings.Contains(location, "..") {
		return hint.Wrap(fmt.Errorf("%q is not of the form OWNER/REPO@REF", location),
			"name the GitHub repository that holds ctx's source, and a tag or commit of it")
	}
	return nil
}

// Write writes the workflow for the Action hosted at location, and returns its
// path from the root of the work tree. In a workflow that it wrote before, it
// changes only the location. It refuses to replace any other file.
func Write(workTree, location string) (name string, changed bool, err error) {
	if err := Check(location); err != nil {
		return "", false, err
	}
	// A committed symbolic link must not lead the write out of the work tree.
	root, err := os.OpenRoot(workTree)
	if err != nil {
		return "", false, fmt.Errorf("the workflow needs a work tree: %w", err)
	}
	defer root.Close()

	uses, text := regexp.MustCompile(usesPattern), template
	switch existing, err := root.ReadFile(filepath.FromSlash(file)); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return "", false, fmt.Errorf("cannot read %s: %w", file, err)
	case !uses.Match(existing):
		return "", false, hint.Wrap(fmt.Errorf("%s exists, and ctx did not write it", file), "rename that file, then run this again")
	default:
		text = string(existing)
	}
	updated := uses.ReplaceAllString(text, "${1}"+location+"${2}")
	if updated == text && text != template {
		return file, false, nil
	}
	if err := save(root, updated); err != nil {
		return "", false, fmt.Errorf("cannot write %s: %w", file, err)
	}
	return file, true, nil
}

func save(root *os.Root, text string) error {
	if err := root.MkdirAll(filepath.FromSlash(path.Dir(file)), 0o755); err != nil {
		return err
	}
	return root.WriteFile(filepath.FromSlash(file), []byte(text), 0o644)
}
