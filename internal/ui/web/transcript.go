package web

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/ui/render"
)

// maxWritten is the most committed lines of a file that a step shows. Blame has the rest.
const maxWritten = 200

type showView struct {
	Commits     []*query.Commit
	Body        string // of a commit's message
	Transcripts []transcriptView
	Review      reviewView
}

type transcriptView struct {
	query.Transcript
	Counts   string
	Whole    string // the address of the session's page, unless this is it
	Asked    string // the address of the prompt that the task is from
	Steps    []stepView
	Timeline timeline
}

type stepView struct {
	query.Step
	render.Caption
	Lane    lane
	Anchor  string
	Address string
	Clock   string
	Written []writtenView
}

type writtenView struct {
	query.Written
	Address string
	More    int
}

func (s *site) commitPage(ctx context.Context, commit *query.Commit) (_ page, err error) {
	view, caveats := s.showView(commit.Show(), true, ""), s.query.Caveats(ctx, []*query.Commit{commit})
	if len(view.Transcripts) == 0 {
		caveats = []error{s.query.WhyNoTranscript(ctx, commit)}
	}
	_, body, _ := strings.Cut(commit.Message, "\n")
	view.Body = strings.TrimSpace(body)
	view.Review, err = s.review(ctx, commit, view.Transcripts)
	return page{template: "commit", Title: git.Short(commit.ID) + " " + commit.Subject(), Section: "history", Caveats: caveats, View: view}, err
}

func (s *site) panePage(commit *query.Commit) page {
	return page{template: "pane", View: s.showView(commit.Show(), true, s.to.Commit(commit.ID))}
}

func (s *site) sessionPage(show *query.Show) page {
	return page{template: "session", Title: cmp.Or(clip(100, show.Transcripts[0].Task), "Session"), Section: "history", View: s.showView(show, false, "")}
}

// showView links steps to the page at home, which is empty for the page that it is on.
func (s *site) showView(show *query.Show, partOfSession bool, home string) *showView {
	view := &showView{Commits: show.Commits}
	for _, transcript := range show.Transcripts {
		t := transcriptView{Transcript: transcript}
		// A Markdown transcript is in no note, where sessions are looked up.
		if partOfSession && show.Commits[0].Link == query.LinkNote {
			t.Whole = s.to.Session(transcript.Session.ID)
		}
		for _, step := range transcript.Steps {
			t.Steps = append(t.Steps, s.stepView(show, transcript.Session.ID, step, home))
		}
		t.Asked = t.mainPrompt(show.Commits)
		if len(t.Steps) > 0 {
			t.Counts, t.Timeline = render.StepCounts(transcript), newTimeline(t.Steps)
		}
		view.Transcripts = append(view.Transcripts, t)
	}
	return view
}

// mainPrompt returns the address of the prompt behind the work, or else of the first.
func (t transcriptView) mainPrompt(commits []*query.Commit) (address string) {
	main := query.MainPrompt(t.Session, commits)
	for _, step := range t.Steps {
		if step.Lane == promptLane && (address == "" || step.ID == main) {
			address = step.Address
		}
	}
	return address
}

func (s *site) stepView(show *query.Show, session string, step query.Step, home string) stepView {
	view := stepView{Step: step, Caption: render.NewCaption(show, step), Lane: laneOf(step)}
	if !step.Time.IsZero() {
		view.Clock = step.Time.In(show.Commits[0].Author.When.Location()).Format("Jan 2 15:04")
	}
	view.Anchor, view.Address = callAnchor(session, step.ID), home+"#step-"+strconv.Itoa(step.Number)
	for _, written := range step.Wrote {
		w := writtenView{Written: written, More: max(len(written.Lines)-maxWritten, 0)}
		if w.Lines = w.Lines[:len(w.Lines)-w.More]; len(w.Lines) > 0 {
			w.Address = s.to.Blame(w.Commit, w.Path, w.Lines[0].Number)
		}
		view.Written = append(view.Written, w)
	}
	return view
}
