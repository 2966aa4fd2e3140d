package review

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"strconv"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/environ"
)

// The remotes of a clone. They are two even when their URL is one, because each
// has its own filter.
const (
	codeRemote  = "origin"
	notesRemote = "notes"
)

// A clone is a bare, partial scratch repository. It starts with no trees and no
// blobs, and so costs what a request touches rather than what the history holds.
type clone struct {
	*git.Repo
	notes *notes.Store
	retry func(context.Context, func() error) error
}

type remote struct{ name, url, token, filter string }

// A notesError is a failure to fetch notes.
type notesError struct{ error }

func (e *notesError) Unwrap() error { return e.error }

// newClone returns a clone that has this repository's notes. Any commit's id
// tells it the repository's kind of hash.
func (j *Job) newClone(ctx context.Context, anyCommit string) (*clone, error) {
	code := remote{codeRemote, j.urlOf(j.Site.Repository), j.Site.Token, "tree:0"}
	source := remote{notesRemote, code.url, code.token, "blob:none"}
	if j.NotesRepository != "" {
		source.url, source.token = j.urlOf(j.NotesRepository), cmp.Or(j.NotesToken, code.token)
	}
	return j.initClone(ctx, anyCommit, code, source)
}

func (j *Job) urlOf(repository string) string { return j.Site.URL + "/" + repository + ".git" }

// initClone makes a clone, and fetches notesRemote's notes into it.
func (j *Job) initClone(ctx context.Context, anyCommit string, remotes ...remote) (*clone, error) {
	if !git.IsID(anyCommit) {
		return nil, fmt.Errorf("the server gave %q as a commit's id", anyCommit)
	}
	dir, err := os.MkdirTemp(j.TempDir, "ctx")
	if err != nil {
		return nil, err
	}
	j.scratch = append(j.scratch, dir)
	format := "sha1"
	if len(anyCommit) == 64 {
		format = "sha256"
	}
	repo := &git.Repo{Location: git.Location{GitDir: dir, CommonDir: dir, Env: j.gitEnv(dir, remotes)}}
	if _, err := repo.Run(ctx, "init", "--quiet", "--bare", "--template=", "--object-format="+format); err != nil {
		return nil, err
	}
	c := &clone{Repo: repo, notes: notes.In(repo), retry: j.Retry}
	if err := c.retry(ctx, func() error { return c.notes.Fetch(ctx, notes.Remote{Name: notesRemote, Unattended: true}) }); err != nil {
		return nil, &notesError{fmt.Errorf("cannot fetch the notes of %s: %w", remotes[len(remotes)-1].url, err)}
	}
	return c, nil
}

// gitEnv passes every setting through the environment, so that no token is on a
// command line or on disk. The runner's own settings stay, for its proxy and certificates.
func (j *Job) gitEnv(dir string, remotes []remote) []string {
	settings := [][2]string{
		{"core.hooksPath", os.DevNull}, {"credential.helper", ""}, {"gc.auto", "0"}, {"maintenance.auto", "false"},
		{"http.lowSpeedLimit", "1"}, {"http.lowSpeedTime", "120"},
	}
	for _, remote := range remotes {
		credentials := base64.StdEncoding.EncodeToString([]byte(j.Site.User + ":" + remote.token))
		j.Log.AddMask(credentials)
		key, header := "remote."+remote.name, "http."+remote.url+".extraHeader"
		settings = append(settings, [][2]string{
			{key + ".url", remote.url}, {key + ".promisor", "true"}, {key + ".partialCloneFilter", remote.filter},
			{header, ""}, {header, "Authorization: Basic " + credentials}, // an empty value clears earlier ones
		}...)
	}
	name, email := j.Site.BotName, j.Site.BotEmail
	env := append(environ.Without(git.WithoutRepository(j.Env), "GIT_ASKPASS", "GIT_NO_LAZY_FETCH"),
		"GIT_DIR="+dir, "GIT_TERMINAL_PROMPT=0", "GIT_TRACE_REDACT=1",
		"GIT_AUTHOR_NAME="+name, "GIT_AUTHOR_EMAIL="+email, "GIT_COMMITTER_NAME="+name, "GIT_COMMITTER_EMAIL="+email)
	count, _ := strconv.Atoi(environ.Get(env, "GIT_CONFIG_COUNT")) // unset means none
	for _, setting := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, setting[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, setting[1]))
		count++
	}
	return append(env, "GIT_CONFIG_COUNT="+strconv.Itoa(count))
}
