package export

import (
	"net/url"
	"time"

	"github.com/google/uuid"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/store/gitai"
)

// A Trace is a record of Agent Trace 0.1.0.
type Trace struct {
	Version   string            `json:"version"`
	ID        uuid.UUID         `json:"id"`
	Timestamp string            `json:"timestamp"`
	VCS       map[string]string `json:"vcs"`
	Files     []traceFile       `json:"files"`
}

type traceFile struct {
	Path          string         `json:"path"`
	Conversations []conversation `json:"conversations"`
}

type conversation struct {
	URL         string       `json:"url"`
	Contributor contributor  `json:"contributor"`
	Ranges      []traceRange `json:"ranges"`
	Related     []related    `json:"related"`
}

type contributor struct {
	Type  string `json:"type"`
	Model string `json:"model_id,omitempty"`
}

type traceRange struct {
	Start int `json:"start_line"`
	End   int `json:"end_line"`
}

type related struct {
	Type string `json:"type"`
	URL  string `json:"url"`
}

// AgentTrace returns a commit's record, which has no files if no line is credited.
// The same commit gives the same id, so a collector can drop repeats.
func AgentTrace(commit *query.Commit) Trace {
	trace := Trace{
		Version: "0.1.0", ID: uuid.NewSHA1(uuid.NameSpaceURL, []byte("ctx:commit/"+commit.ID)),
		Timestamp: commit.Committer.When.UTC().Format(time.RFC3339),
		VCS:       map[string]string{"type": "git", "revision": commit.ID},
	}
	for _, file := range commit.Files {
		var conversations []conversation
		for _, entry := range creditedLines(file) {
			conversations = append(conversations, newConversation(entry))
		}
		if conversations != nil {
			trace.Files = append(trace.Files, traceFile{file.Path, conversations})
		}
	}
	return trace
}

// newConversation makes one for each call, since the format has no field for calls.
func newConversation(entry gitai.Entry) conversation {
	const maxModel = 250 // the format's limit
	session := "ctx:session/" + url.PathEscape(entry.Agent) + "/" + url.PathEscape(entry.Session)
	c := conversation{
		URL: session, Contributor: contributor{Type: contributorType(entry.Origin)},
		Related: []related{{"tool_call", session + "/call/" + url.PathEscape(entry.Call)}},
	}
	if model := agent.QualifiedModel(entry.Model); len(model) <= maxModel {
		c.Contributor.Model = model
	}
	for _, r := range entry.Ranges {
		c.Ranges = append(c.Ranges, traceRange{r.First, r.Last})
	}
	return c
}

func contributorType(origin provenance.Origin) string {
	switch origin {
	case provenance.Agent:
		return "ai"
	case provenance.Edited:
		return "mixed"
	}
	return "unknown" // a command's output: the agent ran it, but a generator may have written it
}
