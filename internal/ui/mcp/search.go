package mcp

import (
	"cmp"
	"context"
	"strings"

	"github.com/git-ctx/ctx/internal/query/search"
)

const searchDescription = "Search past sessions' prompts, reasoning, commands and errors, best first. The text has no syntax: " +
	"paste an error to find the sessions that met a similar one. Open a hit with show."

type searchInput struct {
	Query string `json:"query" jsonschema:"words, or a pasted error"`
	Kind  string `json:"kind,omitempty" jsonschema:"only steps of one kind, such as prompt, reasoning, command or error"`
	Range string `json:"range,omitempty" jsonschema:"only the commits in a git range, such as main..HEAD"`
	Path  string `json:"path,omitempty" jsonschema:"only the commits that changed a file or folder: absolute, or relative to the folder in which the server was started"`
	Agent string `json:"agent,omitempty" jsonschema:"only one agent's steps, by the name that hits show"`
	Since string `json:"since,omitempty" jsonschema:"only steps from a date on, such as 2026-03-01, or an age such as 30d"`
	Until string `json:"until,omitempty" jsonschema:"only steps up to and including a date"`
	Limit int    `json:"limit,omitempty" jsonschema:"the most hits: 10 by default, and at most 25"`
}

func (s Server) search(ctx context.Context, in searchInput, r *reply) error {
	const defaultHits, maxHits = 10, 25
	options := search.Options{Text: in.Query, Limit: min(cmp.Or(max(in.Limit, 0), defaultHits), maxHits)}
	options.Filter = search.Filter{Revisions: strings.Fields(in.Range), Agents: strings.Fields(in.Agent), Since: in.Since, Until: in.Until}
	if in.Path != "" {
		options.Paths = []string{in.Path}
	}
	if in.Kind != "" {
		kind, err := search.ParseKind(in.Kind)
		if err != nil {
			return err
		}
		options.Kinds = []search.Kind{kind}
	}
	l, err := s.open(ctx)
	if err != nil {
		return err
	}
	result, err := search.New(l.repo, l.cfg).Search(ctx, options)
	if err != nil {
		return err
	}
	r.canvas().Search(result)
	r.report(result.Caveats...)
	return result.NothingFound()
}
