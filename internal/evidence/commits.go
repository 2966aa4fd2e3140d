package evidence

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/provenance"
)

// A CommitCall is a call in which a session ran git commit.
type CommitCall struct {
	provenance.SessionName
	Start time.Time
	End   time.Time // zero while it runs
	Named bool      // git printed the commit's id in it
	in    reference
}

// Spells reports whether the call's command has the words of a text, however it quotes them.
func (c CommitCall) Spells(text string) bool {
	words := func(text string) string {
		return " " + strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }), " ") + " "
	}
	return slices.ContainsFunc(c.in.load().Steps, func(step provenance.Step) bool {
		return step.Call != nil && millis(step.Time) == millis(c.Start) && strings.Contains(words(step.Call.Target), words(text))
	})
}

// longestCall allows for a wait for a person's consent, or for a test suite.
const longestCall = time.Hour

// CommitCalls returns the calls that may have made a commit between two times, in
// the logs written since its parent was. The id is empty for a commit that is yet
// to be made.
func (x *Index) CommitCalls(ctx context.Context, id string, parent, from, to time.Time) ([]CommitCall, error) {
	var calls []CommitCall
	for _, l := range x.mayHaveCommitted(parent, from) {
		if err := l.update(ctx); err != nil {
			return nil, err
		}
		last := l.lastBegunBy(to.Add(lateSlack))
		for i := max(0, min(l.search(from), last)); i <= last; i++ {
			for _, c := range l.at(i).Commits {
				call := CommitCall{SessionName: l.session(), Start: time.UnixMilli(c.Start), Named: c.ID != "" && strings.HasPrefix(id, c.ID), in: reference{l, i}}
				if c.End != 0 {
					call.End = time.UnixMilli(c.End)
				}
				if call.Named || c.ID == "" && c.spans(from, to) {
					calls = append(calls, call)
				}
			}
		}
	}
	return calls, nil
}

// CatchUp reads ahead what is new in the logs that [Index.CommitCalls] will need.
func (x *Index) CatchUp(ctx context.Context, parent, from time.Time) error {
	for _, l := range x.mayHaveCommitted(parent, from) {
		if err := l.update(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (x *Index) mayHaveCommitted(parent, from time.Time) []*logIndex {
	logs := x.writtenSince(parent)
	if old := slices.IndexFunc(logs, func(l *logIndex) bool { return l.Modified.Before(from.Add(-longestCall)) }); old >= 0 {
		return logs[:old]
	}
	return logs
}

func (c commitCall) spans(from, to time.Time) bool {
	return c.Start <= to.UnixMilli() && cmp.Or(c.End, c.Start+longestCall.Milliseconds()) >= from.UnixMilli()
}

// WorkedBefore reports whether a session changed the work tree before a time.
func (e *Edits) WorkedBefore(ctx context.Context, name provenance.SessionName, t time.Time) (bool, error) {
	logs, err := e.index.logsOf(ctx, name)
	anything := pathSet{hashPath(e.tree, anyPath)}
	for _, l := range logs {
		for i := l.lastBegunBy(t); i >= 0; i-- {
			if l.at(i).Paths.meets(anything) {
				return true, nil
			}
		}
	}
	return false, err
}

// Hinted returns the session that a hint names, if it has a log. In a subagent's
// shell, some agents name the subagent.
func (x *Index) Hinted(hint agent.Hint) (provenance.SessionName, bool) {
	i := slices.IndexFunc(x.logs, func(l *logIndex) bool {
		return l.Agent == hint.Agent && hint.Session != "" && (l.session().ID == hint.Session || l.Thread == hint.Session)
	})
	if i < 0 {
		return provenance.SessionName{}, false
	}
	return x.logs[i].session(), true
}
