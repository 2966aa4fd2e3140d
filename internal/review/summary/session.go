package summary

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// work is the sessions behind a range.
type work struct {
	sessions []*session // earliest first
	byName   map[provenance.SessionName]*session
	steps    []provenance.Step // of them all, in order
	tests    query.TestState
}

// A session is the union of its parts in the range's notes, with what it is
// credited with in the net diff.
type session struct {
	provenance.Session
	number    int
	commits   []string
	steps     map[string]provenance.Step // by id
	tests     query.TestState
	taskNames map[*intent.Request]string
	talk      *intent.Conversation
	commitOf  map[string]heading // the first whose note has each step

	lines   query.Tally
	byCall  map[string]int // lines; a call that only removed some has 0
	byModel map[string]int
	changes map[string]intent.Change
}

// A heading is a commit's id and subject.
type heading struct{ id, subject string }

func gatherWork(commits []*query.Commit, level notes.Level) *work {
	w := &work{byName: map[provenance.SessionName]*session{}}
	parts := map[*session][]provenance.Session{}
	for _, commit := range commits {
		for _, part := range sharedSessions(commit, level) {
			name := provenance.SessionName{Agent: part.Agent, ID: part.ID}
			if w.byName[name] == nil {
				w.byName[name] = &session{
					steps: map[string]provenance.Step{}, commitOf: map[string]heading{}, taskNames: map[*intent.Request]string{},
					byCall: map[string]int{}, byModel: map[string]int{},
				}
				w.sessions = append(w.sessions, w.byName[name])
			}
			s := w.byName[name]
			parts[s], s.commits = append(parts[s], part), append(s.commits, commit.ID)
			for _, step := range part.Steps {
				s.commitOf[step.ID] = cmp.Or(s.commitOf[step.ID], heading{commit.ID, commit.Subject()})
			}
		}
	}
	for _, s := range w.sessions {
		s.Session = provenance.Merge(parts[s]...)
		for _, step := range s.Steps {
			s.steps[step.ID] = step
		}
		s.tests, s.talk = query.TestStateOf(s.Steps), intent.Read(s.Steps)
		w.steps = append(w.steps, s.Steps...)
	}
	slices.SortStableFunc(w.sessions, func(a, b *session) int { return a.start().Compare(b.start()) })
	for i, s := range w.sessions {
		s.number = i + 1
	}
	slices.SortStableFunc(w.steps, provenance.CompareSteps)
	w.tests = query.TestStateOf(w.steps)
	return w
}

// sharedSessions returns a commit's sessions with only what a level shares.
func sharedSessions(commit *query.Commit, level notes.Level) []provenance.Session {
	if !isRecorded(commit) {
		return nil
	}
	if level == notes.Full {
		return commit.Sessions()
	}
	return slices.DeleteFunc(commit.Note.Shared(level).Sessions(), func(s provenance.Session) bool {
		_, belongs := commit.Session(provenance.Source{Agent: s.Agent, Session: s.ID})
		return !belongs
	})
}

// find returns the session that a source credits, or nil.
func (w *work) find(source provenance.Source) *session {
	if !source.Origin.Credited() {
		return nil
	}
	return w.byName[provenance.SessionName{Agent: source.Agent, ID: source.Session}]
}

// owner returns the session of a call.
func (w *work) owner(step provenance.Step) *session {
	return w.sessions[slices.IndexFunc(w.sessions, func(s *session) bool { return s.steps[step.ID].Call == step.Call })]
}

func (s *session) start() time.Time {
	if len(s.Steps) == 0 {
		return time.Time{}
	}
	return s.Steps[0].Time
}

func (s *session) credit(source provenance.Source, lines int) {
	for range lines {
		s.lines.Count(source.Origin)
	}
	s.byCall[source.Call] += lines
	s.byModel[source.Model] += lines
}

func (s *session) describe() Session {
	described := Session{
		Number: s.number, Agent: s.Agent, ID: s.ID, Models: s.models(), Title: s.Title, Commits: s.commits,
		Lines: s.lines, Steps: []Step{}, Open: append([]string{}, s.talk.Open()...),
	}
	described.Tasks, described.Report = s.tasks()
	for _, step := range s.Steps {
		if step.Call != nil || step.Thread == "" && (step.Kind == provenance.Prompt || step.Kind == provenance.Closing) {
			described.Steps = append(described.Steps, describeStep(step))
		}
	}
	for _, omission := range s.Omitted {
		described.Omitted += max(omission.Steps, 0)
	}
	for _, usage := range s.Usage {
		described.Tokens = described.Tokens.Add(usage.Tokens)
	}
	if last := s.tests.Last(); last != nil {
		described.LastTest = &TestRun{Command: last.Call.Target, Result: last.Result, Later: last.ID != s.tests.Runs[len(s.tests.Runs)-1].ID}
		if last.Result == query.TestFailed {
			described.LastTest.Output = last.Call.Output
		}
	}
	return described
}

func describeStep(step provenance.Step) Step {
	described := Step{Time: step.Time, Kind: string(step.Kind), Text: step.Text}
	if call := step.Call; call != nil {
		described.Tool, described.Text = call.Tool, cmp.Or(call.Target, step.Text)
		if call.Failed() {
			described.Failed, described.Error = true, call.Output
		}
	}
	return described
}

// models returns the session's models, the one that wrote the most lines first.
func (s *session) models() []string {
	lines := maps.Clone(s.byModel)
	for _, step := range s.Steps {
		lines[step.Model] += 0
	}
	delete(lines, "")
	models := slices.AppendSeq([]string{}, maps.Keys(lines))
	slices.SortFunc(models, func(a, b string) int { return cmp.Or(lines[b]-lines[a], cmp.Compare(a, b)) })
	return models
}
