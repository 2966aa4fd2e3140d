package web

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/query/search"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// served is the addresses of the server.
type served struct{ key accessKey }

func (s served) Section(name string) string {
	return s.key.to("/" + strings.TrimPrefix(name, "history"))
}
func (s served) Asset(name string) string  { return s.key.to("/assets/" + name) }
func (s served) Commit(id string) string   { return s.key.to(CommitAddress(id)) }
func (s served) Pane(commit string) string { return s.key.to("/pane/" + commit) }
func (s served) Session(id string) string  { return s.key.to(SessionAddress(id)) }

func (s served) Blame(commit, path string, line int) string {
	return s.key.to(BlameAddress(commit, path, line))
}

// CommitAddress returns the server's address for a commit.
func CommitAddress(id string) string { return "/commit/" + id }

// SessionAddress returns the server's address for a session.
func SessionAddress(id string) string { return address("/session", "id", id) }

// HistoryAddress returns the server's address for the commits of a range, or within a path.
func HistoryAddress(revisions, path string) string {
	return address("/", "rev", revisions, "path", path)
}

// BlameAddress returns the server's address for a file, or unless line is 0 for a line.
func BlameAddress(commit, path string, line int) string {
	return address("/blame/"+path, "rev", commit) + lineAnchor(line)
}

func lineAnchor(line int) string {
	if line == 0 {
		return ""
	}
	return "#L" + strconv.Itoa(line)
}

// address takes parameters as names and values in turn, and leaves out the empty ones.
func address(path string, parameters ...string) string {
	values := url.Values{}
	for i := 0; i < len(parameters); i += 2 {
		if parameters[i+1] != "" {
			values.Set(parameters[i], parameters[i+1])
		}
	}
	return (&url.URL{Path: path, RawQuery: values.Encode()}).String()
}

func (s *server) notFound(r *http.Request) (page, error) {
	return page{}, hint.Wrap(fmt.Errorf("there is no page %s", strings.TrimPrefix(r.URL.Path, string(s.key))), "start from the history or the files")
}

// limitOf returns how many items a list is asked to have.
func limitOf(r *http.Request, usual int) int {
	const most = 100_000
	limit, _ := strconv.Atoi(r.FormValue("n")) // anything else is the usual number
	return min(max(limit, usual), most)
}

func checkPath(path string) error {
	if !fs.ValidPath(strings.ToValidUTF8(path, "?")) || strings.ContainsRune(path, 0) {
		return hint.Wrap(fmt.Errorf("%q is not a path in this repository", path), "choose one from the files")
	}
	return nil
}

func (s *server) history(r *http.Request) (page, error) {
	revisions, path := r.FormValue("rev"), r.FormValue("path")
	options := query.LogOptions{Revisions: strings.Fields(revisions), Limit: limitOf(r, RecentCommits)}
	if path != "" {
		path = filepath.ToSlash(filepath.Clean(path)) // as a shell completes a folder's name
		if err := checkPath(path); err != nil {
			return page{}, err
		}
		options.Paths = []string{path}
	}
	log, err := s.query.Log(r.Context(), options)
	if err != nil {
		return page{}, err
	}
	older := address(s.key.to("/"), "rev", revisions, "path", path, "n", strconv.Itoa(2*options.Limit)) + "#row-" + strconv.Itoa(options.Limit)
	return historyPage(log, strings.TrimSpace(revisions+" "+path), older), nil
}

func (s *server) files(r *http.Request) (page, error) {
	ctx := r.Context()
	recent, err := s.repo.Line(ctx, "rev-list", "--max-count="+strconv.Itoa(RecentCommits), "--ignore-missing", "HEAD", "--")
	if err != nil {
		return page{}, err
	}
	commits, err := s.query.Commits(ctx, strings.Fields(recent))
	if err != nil || len(commits) == 0 {
		return filesPage(nil, nil, "", 0), err
	}
	paths, err := s.repo.FilesAt(ctx, commits[0].ID)
	return filesPage(paths, commits, r.FormValue("filter"), maxFiles), err
}

type searchView struct {
	*search.Result
	Longer  string // the address of a longer list
	Script  string // in an export, the address of what the browser searches
	Kind    search.Kind
	Filters []searchFilter
}

type searchFilter struct {
	Kind    search.Kind
	Address string
}

func (s *server) search(r *http.Request) (page, error) {
	text, name := r.FormValue("q"), r.FormValue("kind")
	p := page{template: "search", Title: "Search", Query: text, View: searchView{}}
	if strings.TrimSpace(text) == "" {
		return p, nil
	}
	kinds, err := search.ParseKinds(name)
	if err != nil {
		return p, err
	}
	options := search.Options{Text: text, Limit: limitOf(r, search.DefaultLimit), Filter: search.Filter{Kinds: kinds}}
	result, err := s.index.Search(r.Context(), options)
	if err != nil {
		return p, err
	}
	view := searchView{Result: result, Kind: search.Kind(name), Longer: address(s.key.to("/search"), "q", text, "kind", name, "n", strconv.Itoa(4*options.Limit))}
	view.Longer += when(result.More, "#row-"+strconv.Itoa(len(result.Hits)))
	for _, kind := range append([]search.Kind{""}, search.Kinds...) {
		view.Filters = append(view.Filters, searchFilter{kind, address(s.key.to("/search"), "q", text, "kind", string(kind))})
	}
	p.Caveats, p.View = result.Caveats, view
	return p, nil
}

// position returns the file that a request names. Without a revision it is the
// work tree's, if there is one, so that lines have the numbers that an editor shows.
func (s *server) position(r *http.Request) (at query.Position, err error) {
	at.Path, at.Revision = r.PathValue("path"), r.FormValue("rev")
	if err := checkPath(at.Path); err != nil {
		return at, err
	}
	if at.Revision == "" {
		if _, err := os.Lstat(filepath.Join(s.repo.WorkTree, at.Path)); err == nil && s.repo.WorkTree != "" {
			return at, nil
		}
		at.Revision = "HEAD"
	}
	at.Revision, err = s.query.ResolveCommit(r.Context(), at.Revision)
	return at, err
}

func (s *server) blame(r *http.Request) (page, error) {
	at, err := s.position(r)
	if err != nil {
		return page{}, err
	}
	p, view, err := s.blamePage(r.Context(), at.Revision, at.Path)
	if err == nil {
		view.History, view.Earlier = s.key.to(HistoryAddress(at.Revision, at.Path)), address(s.key.to("/earlier/"+at.Path), "rev", at.Revision)
	}
	return p, err
}

func (s *server) earlier(r *http.Request) (page, error) {
	at, err := s.position(r)
	if err != nil {
		return page{}, err
	}
	at.Line, _ = strconv.Atoi(r.FormValue("line")) // Why refuses line 0
	return s.earlierPage(r.Context(), at)
}

func (s *server) commit(r *http.Request) (page, error) {
	commit, err := s.query.Commit(r.Context(), r.PathValue("rev"))
	if err != nil {
		return page{}, err
	}
	return s.commitPage(r.Context(), commit)
}

func (s *server) pane(r *http.Request) (page, error) {
	commit, err := s.query.Commit(r.Context(), r.PathValue("rev"))
	if err != nil {
		return page{}, err
	}
	return s.panePage(commit), nil
}

// session never reads this machine's logs, which are about other projects too.
func (s *server) session(r *http.Request) (page, error) {
	show, err := s.query.ShowNoted(r.Context(), r.FormValue("id"))
	if err != nil {
		return page{}, err
	}
	return s.sessionPage(show), nil
}
