// Package jsondoc has the JSON forms of commands' results. They are a promise to
// outside scripts, kept apart from the types that may change: within a version,
// fields are only added. Ids are full, times are RFC 3339, and lists are never null.
package jsondoc

import (
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
)

// Version is the version field of every document.
const Version = 1

// A Source is what produced a line. Only the origin is set unless it is credited.
type Source struct {
	Origin   provenance.Origin   `json:"origin"`
	Agent    string              `json:"agent"`
	Session  string              `json:"session"`
	Call     string              `json:"call"`
	Model    string              `json:"model,omitempty"`
	Evidence provenance.Evidence `json:"evidence,omitempty"`
}

// A Commit is a commit's header, and how its note was found.
type Commit struct {
	ID      string     `json:"commit"`
	Author  string     `json:"author"`
	Time    time.Time  `json:"time,omitzero"`
	Subject string     `json:"subject"`
	Link    query.Link `json:"link,omitempty"`
	Task    string     `json:"task,omitempty"`
}

func newCommit(commit *query.Commit) Commit {
	return newHeader(commit.Commit, commit.Link, commit.Task())
}

func newHeader(commit git.Commit, link query.Link, task string) Commit {
	return Commit{commit.ID, commit.Author.Name, printable(commit.Author.When), commit.Subject(), link, task}
}

// printable drops a time that RFC 3339 cannot express, which a commit may have.
func printable(t time.Time) time.Time {
	if _, err := t.MarshalJSON(); err != nil {
		return time.Time{}
	}
	return t
}

// A Tally counts lines by origin.
type Tally struct {
	Total      int `json:"total"`
	Agent      int `json:"agent"`
	Edited     int `json:"edited"`
	Command    int `json:"command"`
	Other      int `json:"other"`
	Unrecorded int `json:"unrecorded"`
	Percent    int `json:"agent_percent"`
}

func newTally(t query.Tally) Tally {
	return Tally{t.Total(), t.Agent, t.Edited, t.Command, t.Other, t.Unrecorded, t.Percent()}
}

// each converts a list, and never returns nil.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// list is never nil.
func list[T any](items []T) []T { return append([]T{}, items...) }
