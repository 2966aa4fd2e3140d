// Package web shows look-up's answers as pages: served on loopback, or written to
// a folder. Both come from the same templates, and differ only in their addresses.
//
// A note is untrusted. The templates escape its markup, [execute] makes its control
// characters visible, and the content security policy runs no script but ours.
package web

import (
	"cmp"
	"embed"
	"html/template"
	"path/filepath"
	"strings"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/render"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

//go:embed assets templates
var embedded embed.FS

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'"

// addresses says where pages are. An empty address means that there is no such page.
type addresses interface {
	Section(name string) string // history, files, stats or search
	Asset(name string) string
	Commit(id string) string
	Pane(commit string) string // the commit's transcripts alone, for a script to load
	Session(id string) string
	// Blame leads to a line of a file as a commit has it. Line 0 is the whole
	// file, and no commit is the latest version.
	Blame(commit, path string, line int) string
}

// A site makes the pages of one repository.
type site struct {
	repo      *git.Repo
	query     *query.Query
	to        addresses
	templates *template.Template
}

func newSite(q *query.Query, to addresses) *site {
	s := &site{repo: q.Repo(), query: q, to: to}
	s.templates = template.Must(template.New("").Funcs(template.FuncMap{
		"to":           func() addresses { return to },
		"policy":       func() string { return policy },
		"repo":         s.name,
		"short":        git.Short,
		"agent":        agent.DisplayName,
		"count":        wording.Count,
		"number":       wording.Number[int],
		"patch":        patchAnchor,
		"hint":         hint.Of,
		"share":        render.Share,
		"legend":       newLegend,
		"clip":         clip,
		"prose":        parseProse,
		"code":         code,
		"lineKind":     lineKind,
		"originOf":     originOfReason,
		"hunkLines":    render.HunkLines,
		"promptAnchor": promptAnchor,
		"stepAnchor":   stepAnchor,
	}).ParseFS(embedded, "templates/*.html"))
	return s
}

func (s *site) name() string {
	dir := cmp.Or(s.repo.WorkTree, strings.TrimSuffix(filepath.Clean(s.repo.CommonDir), string(filepath.Separator)+".git"))
	return strings.TrimSuffix(filepath.Base(dir), ".git")
}

// A page is what a template is given.
type page struct {
	template string
	Title    string
	Section  string // which of the header's links is current
	Query    string // in the header's search box
	Caveats  []error
	View     any
}

func (s *site) execute(p page) (string, error) {
	var html strings.Builder
	err := s.templates.ExecuteTemplate(&html, p.template, p)
	return terminal.Escape(html.String()), err
}

func errorPage(err error) page { return page{template: "error", Title: "Cannot show this", View: err} }
