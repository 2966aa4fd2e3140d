package summary

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

const pullURL = "https://github.example/acme/shop/pull/7"

// A scenario is a branch whose notes a test dictates.
type scenario struct {
	*testrepo.Repo
	t        *testing.T
	cfg      config.Config
	clock    time.Time
	sessions []*provenance.Session // the last one acts
	claims   []provenance.Claim
}

func newScenario(t *testing.T) *scenario {
	s := &scenario{Repo: testrepo.New(t), t: t, clock: time.Unix(1e9, 0)}
	s.CommitAll("Start")
	s.Git("switch", "--quiet", "--create", "feature")
	return s.as("s1")
}

func (s *scenario) as(session string) *scenario {
	s.sessions = append(s.sessions, &provenance.Session{Agent: "some-agent", ID: session})
	return s
}

func (s *scenario) step(kind provenance.StepKind, text string, call *provenance.Call) provenance.Source {
	s.clock = s.clock.Add(time.Second)
	session := s.sessions[len(s.sessions)-1]
	step := provenance.Step{ID: fmt.Sprint(s.clock.Unix()), Kind: kind, Time: s.clock, Model: "some-model", Text: text, Call: call}
	session.Steps = append(session.Steps, step)
	return provenance.Source{Agent: session.Agent, Session: session.ID, Call: step.ID, Model: step.Model}
}

func (s *scenario) prompt(text string) { s.step(provenance.Prompt, text, nil) }
func (s *scenario) report(text string) { s.step(provenance.Closing, text, nil) }

func (s *scenario) run(command string, outcome provenance.Outcome, output string) {
	call := &provenance.Call{Tool: "Bash", Action: provenance.ActionCommand, Target: command, Outcome: outcome, Output: output}
	if outcome == provenance.Failed {
		call.ExitCode = 1
	}
	s.step(provenance.ToolCall, "", call)
}

func (s *scenario) edit(path string, outcome provenance.Outcome) provenance.Source {
	return s.step(provenance.ToolCall, "", &provenance.Call{Tool: "Edit", Action: provenance.ActionEdit, Target: path, Outcome: outcome})
}

// write adds a line to a file for each letter of origins: agent, edited, command or other.
func (s *scenario) write(path, origins string) {
	source := s.edit(path, provenance.Succeeded)
	data, _ := os.ReadFile(s.Path(path))
	text, claim := string(data), provenance.Claim{Path: path}
	for _, letter := range origins {
		number := strings.Count(text, "\n") + 1
		line := fmt.Sprintf("line %d of call %s", number, source.Call)
		text += line + "\n"
		source.Origin = map[rune]provenance.Origin{'a': provenance.Agent, 'e': provenance.Edited, 'c': provenance.Command}[letter]
		if source.Origin != "" {
			claim.Runs = append(claim.Runs, provenance.Run{Line: number, Prints: []provenance.Fingerprint{provenance.FingerprintOf(line)}, Source: source})
		}
	}
	s.Write(path, text)
	claim.Blob = s.Git("hash-object", "--", path)
	s.claims = append(s.claims, claim)
}

// commit commits the work tree, with a note of what happened since the last time.
func (s *scenario) commit() { s.commitAs("Work") }

func (s *scenario) commitAs(subject string) {
	note := &notes.Note{}
	for _, session := range s.sessions {
		if len(session.Steps) > 0 {
			note.AddSession(*session)
		}
	}
	for _, claim := range s.claims {
		note.AddFile(claim)
	}
	if err := notes.In(s.Repo.Repo).Add(s.t.Context(), map[string]*notes.Note{s.CommitAll(subject): note}); err != nil {
		s.t.Fatal(err)
	}
	last := s.sessions[len(s.sessions)-1].ID
	s.sessions, s.claims = nil, nil
	s.as(last)
}

func (s *scenario) build(level notes.Level) *Report {
	s.t.Helper()
	report, err := Build(s.t.Context(), query.New(s.Repo.Repo, s.cfg), Options{Base: "main", Head: "HEAD", Level: level})
	if err != nil {
		s.t.Fatal(err)
	}
	return report
}

func expectText(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%.3000s", want, text)
		}
	}
}
