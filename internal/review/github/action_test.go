package github

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/review/github/fakehub"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

const testToken = "a-token-that-must-not-leak"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A site is a GitHub with one pull request, in which an agent wrote every file.
type site struct {
	*fakehub.Server
	t    *testing.T
	home string
	env  []string
}

func newSite(t *testing.T, commits, files int, initOptions ...string) *site {
	repo := testrepo.New(t, initOptions...)
	repo.CommitAll("Start")
	noteEveryFile(t, repo, importBranch(t, repo, commits, files))
	server, err := fakehub.New(t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, server.Close()) })
	repo.Git("clone", "--quiet", "--mirror", ".", server.Dir(fakehub.Repository))
	server.MakePrivate(fakehub.Repository)
	server.Allow(testToken, fakehub.Grant{Login: fakehub.Bot, Contents: fakehub.Write, PullRequests: fakehub.Write})
	_, err = server.Sync(fakehub.Pull{BaseBranch: "main", HeadRepository: fakehub.Repository, HeadBranch: "feature"})
	must(t, err)
	home, env := testrepo.NewHome(t)
	testrepo.WriteFile(t, filepath.Join(home, "event"), "{}")
	return &site{server, t, home, append(env,
		"RUNNER_TEMP="+home, "GITHUB_STEP_SUMMARY="+filepath.Join(home, "summary"), "GIT_TRACE="+filepath.Join(home, "trace"),
		"GITHUB_SERVER_URL="+server.URL, "GITHUB_API_URL="+server.APIURL, "GITHUB_REPOSITORY="+fakehub.Repository,
		"GITHUB_EVENT_NAME=workflow_dispatch", "GITHUB_EVENT_PATH="+filepath.Join(home, "event"), "INPUT_PULL_REQUEST=1", "INPUT_TOKEN="+testToken)}
}

func importBranch(t *testing.T, repo *testrepo.Repo, commits, files int) []string {
	var stream strings.Builder
	stream.WriteString("reset refs/heads/feature\nfrom refs/heads/main\n")
	for commit := range commits {
		fmt.Fprintf(&stream, "commit refs/heads/feature\ncommitter Dev <dev@example.com> %d +0000\ndata 4\nWork\n", 1_000_000_000+commit)
		for file := commit * files / commits; file < (commit+1)*files/commits; file++ {
			fmt.Fprintf(&stream, "M 644 inline pkg%d/file%d.py\ndata <<END\nVALUE_OF_FILE = %d\nEND\n", commit, file, file)
		}
	}
	_, err := repo.Command(t.Context(), "fast-import", "--quiet").Input(strings.NewReader(stream.String())).Output()
	must(t, err)
	return strings.Fields(repo.Git("rev-list", "main..feature"))
}

func noteEveryFile(t *testing.T, repo *testrepo.Repo, commits []string) {
	written := map[string]*notes.Note{}
	must(t, repo.Changes(t.Context(), commits, nil, func(commit string, changes []git.Change) error {
		note, source := &notes.Note{}, provenance.Source{Origin: provenance.Agent, Agent: "some-agent", Session: commit[:8], Call: "call"}
		note.AddSession(provenance.Session{Agent: source.Agent, ID: source.Session, Steps: []provenance.Step{
			{ID: "prompt", Kind: provenance.Prompt, Text: strings.Repeat("Write these files. ", 30)},
		}})
		for _, change := range changes {
			run := provenance.Run{Line: 1, Prints: []provenance.Fingerprint{provenance.FingerprintOf(change.New[0])}, Source: source}
			note.AddFile(provenance.Claim{Path: change.Path, Blob: change.Blob, Runs: []provenance.Run{run}})
		}
		written[commit] = note
		return nil
	}))
	must(t, notes.In(repo.Repo).Add(t.Context(), written))
}

// run returns the log, and the number of requests that git made.
func (s *site) run(mode string) (log string, gitRequests int) {
	s.t.Helper()
	s.TakeRequests()
	var out strings.Builder
	if code := Run(s.t.Context(), append(s.env, "INPUT_MODE="+mode), &out); code != 0 {
		s.t.Fatalf("exit code %d:\n%s", code, &out)
	}
	return out.String(), strings.Count(strings.Join(s.TakeRequests(), "\n"), ".git/")
}

func TestLargePullRequestFitsAndCostsNoMoreRequests(t *testing.T) {
	small, large := newSite(t, 3, 6), newSite(t, 300, 3500)
	for _, mode := range []string{"comment", "carry"} {
		if mode == "carry" {
			must(t, errors.Join(small.Merge(1, "squash"), large.Merge(1, "squash")))
		}
		_, few := small.run(mode)
		if _, many := large.run(mode); many > few+2 { // a long negotiation can take another round
			t.Errorf("to %s, git made %d requests for the small one and %d for the large", mode, few, many)
		}
	}
	comment := large.Comments(1)[0].Body
	for _, want := range []string{"**3,500 of 3,500 added lines**", "files left out for lack of room", "sessions left out for lack of room", "300 commits"} {
		if !strings.Contains(comment, want) {
			t.Errorf("the comment lacks %q", want)
		}
	}
	if summary, _ := os.ReadFile(filepath.Join(large.home, "summary")); len(summary) > 1<<20 || !bytes.Contains(summary, []byte("file3499.py")) {
		t.Errorf("the step summary has %d bytes, or lacks a file", len(summary))
	}
}

func TestTokenIsNotInTheLogOnACommandLineOrOnDisk(t *testing.T) {
	s := newSite(t, 1, 1)
	encoded := base64.StdEncoding.EncodeToString([]byte("x-access-token:" + testToken))
	searched := map[string]bool{}
	search := func() { // the trace, which has git's command lines, is among the files
		_ = filepath.WalkDir(s.home, func(path string, entry fs.DirEntry, _ error) error {
			searched[entry.Name()] = true
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(testToken)) || bytes.Contains(data, []byte(encoded)) {
				t.Errorf("%s holds the token", path)
			}
			return nil
		})
	}
	s.Inject(fakehub.Fault{Request: "POST /repos", Times: 1, Before: search})
	log, _ := s.run("comment")
	if !searched["config"] || !searched["trace"] {
		t.Errorf("the clone was not searched: %v", searched)
	}
	if log = strings.ReplaceAll(log, "::add-mask::"+encoded+"\n", ""); strings.Contains(log, testToken) || strings.Contains(log, encoded) {
		t.Errorf("the log holds the token:\n%s", log)
	}
	if left, _ := filepath.Glob(filepath.Join(s.home, "ctx*", "*")); left != nil {
		t.Errorf("the clone is left behind: %v", left)
	}
}

func TestSHA256Repository(t *testing.T) {
	s := newSite(t, 2, 2, "--object-format=sha256")
	must(t, s.Merge(1, "rebase"))
	if log, _ := s.run("carry"); !strings.Contains(log, "landed by a rebase; commits with notes: 2") {
		t.Errorf("the log says:\n%s", log)
	}
}
