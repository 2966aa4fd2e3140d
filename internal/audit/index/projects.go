package index

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/audit/facts"
	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance/cost"
	"github.com/git-ctx/ctx/internal/redact"
	"github.com/git-ctx/ctx/internal/redact/withhold"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/environ"
)

// A project is a repository, or else the user's settings for all other folders.
// Its own settings decide what is hidden of its sessions, wherever ctx is run.
type project struct {
	repo     *git.Repo // nil if there is none, or git refuses it
	cfg      config.Config
	paths    *withhold.Paths  // nil if the settings are bad
	redactor *redact.Redactor // nil if the settings are bad: no text is kept then
	prices   *cost.Prices
	stamp    int64 // of the settings that hide text or set prices
	problem  error
}

// projects opens each repository once, when it is needed. It is safe for concurrent use.
type projects struct {
	*locator
	env       []string
	anywhere  *project
	forgotten []string // sorted session keys
	opened    sync.Map // root to func() *project
}

// newProjects reads the user's settings from outside, a folder in no repository.
func newProjects(ctx context.Context, env []string, outside string) (*projects, error) {
	p := &projects{locator: newLocator(env), env: git.WithoutRepository(env)}
	ceiling := append(slices.Clone(p.env), "GIT_CEILING_DIRECTORIES="+filepath.Dir(outside))
	p.anywhere = p.load(ctx, &git.Repo{Location: git.Location{WorkTree: outside, Env: ceiling}})
	if p.anywhere.repo = nil; p.anywhere.problem != nil {
		return nil, p.anywhere.problem
	}
	var err error
	p.forgotten, err = readForgotten(env)
	return p, err
}

func (p *projects) open(ctx context.Context, at place) *project {
	if at.commonDir == "" {
		return p.anywhere
	}
	open, _ := p.opened.LoadOrStore(at.root, sync.OnceValue(func() *project {
		repo, err := git.Open(ctx, filepath.FromSlash(at.root), p.env)
		if err != nil {
			return p.anywhere
		}
		loaded := p.load(ctx, repo)
		loaded.prices = cmp.Or(loaded.prices, p.anywhere.prices)
		return loaded
	}))
	return open.(func() *project)()
}

func (p *projects) load(ctx context.Context, repo *git.Repo) *project {
	cfg, err := config.Load(ctx, repo)
	prices, priceErr := cfg.Prices()
	if err = cmp.Or(err, cfg.Policy.Broken, priceErr); err != nil {
		return &project{problem: err}
	}
	home := environ.Home(p.env)
	redactor, err := cfg.Redactor(home)
	stamp := facts.Hash(fmt.Sprintf("%q", []any{home, cfg.RedactPatterns, cfg.RedactNames, cfg.Exclude, cfg.Ignore, cfg.Git.Get("core.ignoreCase"), cfg.Git.All("ctx.price")}))
	return &project{repo: repo, cfg: cfg, paths: withhold.Open(repo, cfg.Git), redactor: redactor, prices: prices, stamp: stamp, problem: err}
}

func (p *projects) isForgotten(session facts.Name) bool {
	_, found := slices.BinarySearch(p.forgotten, notes.SessionKey(session.Agent, session.ID))
	return found
}

func (p *project) excludes(file string) bool { return p.paths != nil && p.paths.Excluded(file) }

// cleaner returns a function that redacts short texts, and remembers them, since
// they recur. It is for one goroutine.
func (p *project) cleaner() func(string) string {
	const longest = 200
	cleaned := map[string]string{"": ""}
	return func(text string) string {
		clean, seen := cleaned[text]
		if !seen {
			if clean = redact.Marker; p.redactor != nil {
				clean = p.redactor.Text(text)
			}
			clean = strings.ToValidUTF8(clean[:min(len(clean), longest)], "")
			cleaned[text] = clean
		}
		return clean
	}
}

// activity changes whenever a repository's settings, branches or notes are likely to have.
func activity(commonDir string) int64 {
	var signs []string
	for _, name := range []string{"config", "packed-refs", "FETCH_HEAD", "logs/HEAD", "refs/heads", notes.Ref, "reftable/tables.list"} {
		if info, err := os.Stat(filepath.Join(commonDir, name)); err == nil {
			signs = append(signs, fmt.Sprint(name, info.Size(), info.ModTime().UnixNano()))
		}
	}
	return facts.Hash(signs...)
}
