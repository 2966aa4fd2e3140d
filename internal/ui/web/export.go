package web

import (
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/query/search"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// An export is the static pages of a range, and their addresses. It has no
// transcript from outside the range.
type export struct {
	*site
	out      *folder
	commits  []*query.Commit // newest first
	included map[string]bool // commits, by id
	sessions map[string]bool
	paths    map[string]bool
	lines    map[linePlace]int // where the exported version of a file has a commit's line
}

type linePlace struct {
	commit, path string
	number       int
}

func (*export) Section(name string) string {
	return when(name != "stats", strings.Replace(name, "history", "index", 1)+".html")
}
func (*export) Asset(name string) string  { return assetPrefix + name }
func (e *export) Commit(id string) string { return when(e.included[id], "commit-"+id+".html") }
func (e *export) Pane(id string) string   { return when(e.included[id], "pane-"+id+".js") }
func (e *export) Session(id string) string {
	return when(e.sessions[id], "session-"+digest(id)+".html")
}

func (e *export) Blame(commit, path string, line int) string {
	if line > 0 {
		line = e.lines[linePlace{commit, path, line}]
	}
	return when(e.paths[path], "file-"+digest(path)+".html"+lineAnchor(line))
}

func when(exists bool, address string) string {
	if !exists {
		return ""
	}
	return address
}

// Exported says what [Export] wrote.
type Exported struct {
	Index          string      // the path of the first page
	Level          notes.Level // of the notes in them
	Commits, Files int
	More           bool // older commits were left out
	Caveats        []error
}

// Export writes pages that need no server: the commits that the revisions select,
// or else the recent ones, their sessions, and blame of the files that they change.
func Export(ctx context.Context, q *query.Query, dir string, revisions []string) (Exported, error) {
	level, err := q.Config().ExportLevel()
	if err != nil {
		return Exported{}, err
	}
	e := &export{included: map[string]bool{}, sessions: map[string]bool{}, paths: map[string]bool{}, lines: map[linePlace]int{}}
	e.site = newSite(q.SharedAt(level), e)
	log, err := e.load(ctx, revisions)
	if err != nil {
		return Exported{}, err
	}
	if e.out, err = openFolder(dir); err != nil {
		return Exported{}, err
	}
	paths := slices.Sorted(maps.Keys(e.paths))
	// Blame goes first, because it finds the lines that steps link to.
	if err := e.writeBlames(ctx, paths); err != nil {
		return Exported{}, err
	}
	err = errors.Join(
		e.writeTranscripts(ctx), e.writeSearch(), e.out.copyAssets(),
		e.write(e.Section("files"), filesPage(paths, e.commits, "", len(paths))),
		e.write(e.Section("history"), historyPage(log, strings.Join(revisions, " "), "")),
	)
	return Exported{e.out.path(e.Section("history")), level, len(e.commits), len(paths), log.More, log.Caveats}, err
}

// load decides which pages there will be.
func (e *export) load(ctx context.Context, revisions []string) (*query.Log, error) {
	options := query.LogOptions{Revisions: revisions}
	if len(revisions) == 0 {
		options.Limit = RecentCommits
	}
	log, err := e.query.Log(ctx, options)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, entry := range log.Entries {
		ids, e.included[entry.ID] = append(ids, entry.ID), true
		for _, session := range entry.Sessions {
			e.sessions[session.ID] = true
		}
	}
	if e.commits, err = e.query.Commits(ctx, ids); err != nil {
		return nil, err
	}
	if len(e.commits) == 0 {
		return nil, hint.Wrap(errors.New("there are no commits to write pages for"), "give a range that has some, as in ctx web --out DIR main..HEAD")
	}
	changed := map[string]bool{}
	for _, commit := range e.commits {
		for _, file := range commit.Files {
			changed[file.Path] = true
		}
	}
	present, err := e.repo.FilesAt(ctx, e.commits[0].ID)
	for _, path := range present {
		if changed[path] {
			e.paths[path] = true
		}
	}
	return log, err
}

func (e *export) write(name string, p page) error {
	html, err := e.execute(p)
	if err != nil {
		return err
	}
	return e.out.write(name, []byte(html))
}

func (e *export) writeBlames(ctx context.Context, paths []string) error {
	var lines sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, path := range paths {
		group.Go(func() error {
			p, view, err := e.blamePage(ctx, e.commits[0].ID, path)
			if errors.Is(err, errNotText) {
				return e.write(e.Blame("", path, 0), errorPage(err))
			}
			if err != nil {
				return err
			}
			lines.Lock()
			for _, line := range view.blame.Lines {
				if at := line.Written; e.included[at.Commit.ID] && at.Path == path {
					e.lines[linePlace{at.Commit.ID, path, at.Number}] = line.Number
				}
			}
			lines.Unlock()
			return e.write(e.Blame("", path, 0), p)
		})
	}
	return group.Wait()
}

func (e *export) writeTranscripts(ctx context.Context) error {
	bySession := map[string][]*query.Commit{}
	for _, commit := range slices.Backward(e.commits) {
		whole, err := e.commitPage(ctx, commit)
		if err != nil {
			return err
		}
		pane, err := e.execute(e.panePage(commit))
		if err := errors.Join(err, ctx.Err(), e.out.writeScript(e.Pane(commit.ID), pane), e.write(e.Commit(commit.ID), whole)); err != nil {
			return err
		}
		for _, session := range commit.Sessions() {
			bySession[session.ID] = append(bySession[session.ID], commit)
		}
	}
	for id, commits := range bySession {
		if err := e.write(e.Session(id), e.sessionPage(query.ShowAcross(id, commits))); err != nil {
			return err
		}
	}
	return nil
}

// An entry is a step as search.js takes it.
type entry struct {
	Address string      `json:"address"`
	Subject string      `json:"subject"`
	Commit  string      `json:"commit"`
	Kind    search.Kind `json:"kind"`
	Step    int         `json:"step"`
	Text    string      `json:"text"`
}

// writeSearch gives each step once, on the oldest commit that has it.
func (e *export) writeSearch() error {
	const script = "search-data.js"
	entries, seen := []entry{}, map[[2]string]bool{}
	for _, commit := range slices.Backward(e.commits) {
		for _, hit := range search.Steps(commit) {
			if name := [2]string{hit.Session, hit.StepID}; !seen[name] {
				seen[name] = true
				entries = append(entries, entry{
					e.Commit(commit.ID) + "#step-" + strconv.Itoa(hit.Step), terminal.OneLine(commit.Subject()), git.Short(commit.ID), hit.Kind, hit.Step, terminal.OneLine(hit.Text),
				})
			}
		}
	}
	return errors.Join(e.out.writeScript(script, entries), e.write(e.Section("search"), page{template: "search", Title: "Search", View: searchView{Script: script}}))
}
