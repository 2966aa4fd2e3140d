package web

import (
	"cmp"
	"context"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/ui/render"
)

// maxWritten is the most committed lines of a file that a step shows. Blame has the rest.
const maxWritten = 200

type showView struct {
	Commits     []*query.Commit
	Body        string // of a commit's message
	Transcripts []transcriptView
}

type transcriptView struct {
	query.Transcript
	Counts   string
	Whole    string // the address of the session's page, unless this is it
	Steps    []stepView
	Timeline timeline
}

type stepView struct {
	query.Step
	render.Caption
	Lane    lane
	Anchor  string // of a call
	Clock   string
	Written []writtenView
}

type writtenView struct {
	query.Written
	Address string
	Lines   []query.Line
	More    int
}

func (s *site) commitPage(ctx context.Context, commit *query.Commit) page {
	view, caveats := s.showView(commit.Show(), true), s.query.Caveats(ctx, []*query.Commit{commit})
	if len(view.Transcripts) == 0 {
		caveats = []error{s.query.WhyNoTranscript(ctx, commit)}
	}
	_, body, _ := strings.Cut(commit.Message, "\n")
	view.Body = strings.TrimSpace(body)
	return page{template: "commit", Title: git.Short(commit.ID) + " " + commit.Subject(), Section: "history", Caveats: caveats, View: view}
}

func (s *site) panePage(commit *query.Commit) page {
	return page{template: "pane", View: s.showView(commit.Show(), true)}
}

func (s *site) sessionPage(show *query.Show) page {
	return page{template: "session", Title: cmp.Or(clip(100, show.Transcripts[0].Task), "Session"), Section: "history", View: s.showView(show, false)}
}

func (s *site) showView(show *query.Show, partOfSession bool) *showView {
	view := &showView{Commits: show.Commits}
	for _, transcript := range show.Transcripts {
		t := transcriptView{Transcript: transcript}
		// A Markdown transcript is in no note, where sessions are looked up.
		if partOfSession && show.Commits[0].Link == query.LinkNote {
			t.Whole = s.to.Session(transcript.Session.ID)
		}
		for _, step := range transcript.Steps {
			t.Steps = append(t.Steps, s.stepView(show, transcript.Session.ID, step))
		}
		if len(t.Steps) > 0 {
			t.Counts, t.Timeline = render.StepCounts(transcript), newTimeline(t.Steps)
		}
		view.Transcripts = append(view.Transcripts, t)
	}
	return view
}

func (s *site) stepView(show *query.Show, session string, step query.Step) stepView {
	view := stepView{Step: step, Caption: render.NewCaption(show, step), Lane: laneOf(step)}
	if !step.Time.IsZero() {
		view.Clock = step.Time.In(show.Commits[0].Author.When.Location()).Format("Jan 2 15:04")
	}
	if step.Kind == provenance.ToolCall {
		view.Anchor = callAnchor(session, step.ID)
	}
	for _, written := range step.Wrote {
		shown, first := written.Lines[:min(len(written.Lines), maxWritten)], 0
		if len(shown) > 0 {
			first = shown[0].Number
		}
		w := writtenView{Written: written, Lines: make([]query.Line, len(shown)), More: len(written.Lines) - len(shown)}
		for i, line := range shown {
			line.Text = strings.TrimSuffix(line.Text, "\r")
			w.Lines[i] = line
		}
		if first > 0 {
			w.Address = s.to.Blame(written.Commit, written.Path, first)
		}
		view.Written = append(view.Written, w)
	}
	return view
}
