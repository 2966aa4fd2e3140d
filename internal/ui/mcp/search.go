package mcp

import (
	"cmp"
	"context"

	"github.com/git-ctx/ctx/internal/query/search"
)

const searchDescription = "Search past sessions' prompts, reasoning, commands and errors, best first. The text has no syntax: " +
	"paste an error to find the sessions that met a similar one. Open a hit with show."

type searchInput struct {
	Query string `json:"query" jsonschema:"words, or a pasted error"`
	Kind  string `json:"kind,omitempty" jsonschema:"only steps of one kind, such as prompt, reasoning, command or error"`
	Limit int    `json:"limit,omitempty" jsonschema:"the most hits: 10 by default, and at most 25"`
}

func (s Server) search(ctx context.Context, in searchInput, r *reply) error {
	const defaultHits, maxHits = 10, 25
	options := search.Options{Text: in.Query, Limit: min(cmp.Or(max(in.Limit, 0), defaultHits), maxHits)}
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
