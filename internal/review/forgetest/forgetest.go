// Package forgetest has what the fake GitHub and the fake GitLab share.
package forgetest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strconv"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/environ"
)

// An Object is one in JSON.
type Object = map[string]any

// A Git runs git as a forge's own user, until a command fails.
type Git struct {
	Err  error
	repo git.Repo
}

// GitIn returns a Git that works in dir.
func GitIn(home, dir string) *Git {
	env := append(environ.Isolated(home, os.Getenv("PATH")),
		"GIT_AUTHOR_NAME=Dev", "GIT_AUTHOR_EMAIL=dev@example.com", "GIT_COMMITTER_NAME=Forge", "GIT_COMMITTER_EMAIL=noreply@example.com")
	return &Git{repo: git.Repo{Location: git.Location{WorkTree: dir, Env: env}}}
}

// Clone returns a Git in a new clone below home, which is on a branch.
func Clone(home, repository, branch string) *Git {
	dir, err := os.MkdirTemp(home, "clone")
	g := GitIn(home, dir)
	g.Err = err
	g.Run("clone", "--quiet", "--shared", "--branch", branch, repository, ".")
	return g
}

// Run returns a command's output.
func (g *Git) Run(args ...string) (output string) {
	if g.Err == nil {
		output, g.Err = g.repo.Line(context.Background(), append([]string{"-c", "maintenance.auto=false"}, args...)...)
	}
	return output
}

// AnswerPage sends the page of items that was asked for, with 100 at most.
func AnswerPage(w http.ResponseWriter, r *http.Request, defaultSize int, items []Object) {
	query := r.URL.Query()
	page, _ := strconv.Atoi(query.Get("page"))
	size, _ := strconv.Atoi(query.Get("per_page"))
	page, size = max(page, 1), min(cmp.Or(size, defaultSize), 100)
	if page*size < len(items) {
		query.Set("page", strconv.Itoa(page+1))
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, r.Host, r.URL.Path, query.Encode()))
		w.Header().Set("X-Next-Page", query.Get("page"))
	}
	Answer(w, http.StatusOK, append([]Object{}, items[min((page-1)*size, len(items)):min(page*size, len(items))]...))
}

// Answer sends JSON.
func Answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client may have gone
}

// Refuse sends an error, with the status's own text if the message is empty.
func Refuse(w http.ResponseWriter, status int, message string) {
	Answer(w, status, Object{"message": cmp.Or(message, http.StatusText(status))})
}
