package notes_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/slim"
	"github.com/git-ctx/ctx/internal/store/notes"
)

func turnTime(turn int) time.Time { return time.Date(2026, 3, 1, 9, turn, 0, 0, time.UTC) }

// chat has one response a turn, by two models. Some turns write a file.
func chat(turns int, writing ...int) provenance.Session {
	session := provenance.Session{Agent: "demo", ID: "s", Dir: "/w"}
	for turn := range turns {
		at := turnTime(turn).Add(time.Second)
		reply := provenance.Step{ID: fmt.Sprint("reply", turn), Kind: provenance.Message, Time: at, Text: "It is a fine one."}
		prompt := provenance.Step{ID: fmt.Sprint("prompt", turn), Kind: provenance.Prompt, Time: turnTime(turn), Text: "What is the weather like on Mars?"}
		if slices.Contains(writing, turn) {
			path := fmt.Sprintf("/w/cart%d.py", turn)
			prompt.Text, reply.Kind, reply.Text = "Add a module for the shopping cart, with a function that totals it", provenance.ToolCall, ""
			reply.Call = &provenance.Call{Action: provenance.ActionEdit, Target: path, Outcome: provenance.Succeeded, Edits: []provenance.Edit{{Op: provenance.OpWrite, Path: path}}}
		}
		session.Steps = append(session.Steps, prompt, reply)
		session.Usage = append(session.Usage, provenance.Usage{
			ID: fmt.Sprint("response-number-", turn), Time: at, Model: []string{"small", "large"}[min(turn%3, 1)],
			Tokens: provenance.Tokens{Input: int64(turn), Output: 1}, HourWrite: 2, USD: 0.25,
		})
	}
	return session
}

// noteOf is the note of a commit whose window is some turns, and whose lines are from one.
func noteOf(session provenance.Session, from, until, wrote int) *notes.Note {
	var note notes.Note
	note.AddSession(slim.Session(session, slim.Options{
		Roots: []string{"/w"}, Budget: 4000, Since: turnTime(from), Until: turnTime(until).Add(-time.Second), Keep: map[string]bool{fmt.Sprint("reply", wrote): true},
	}))
	return notes.Parse(note.Bytes())
}

func spent(usage []provenance.Usage) (sum provenance.Usage) {
	for _, u := range usage {
		sum.Tokens, sum.HourWrite, sum.USD = sum.Add(u.Tokens), sum.HourWrite+u.HourWrite, sum.USD+u.USD
		sum.Understated = sum.Understated || u.Understated
	}
	return sum
}

func TestANoteDoesNotGrowWithTheTurnsThatItLeavesOut(t *testing.T) {
	short, long := noteOf(chat(100, 50), 0, 100, 50), noteOf(chat(2500, 50), 0, 2500, 50)
	if short.Len() != long.Len() || len(long.Bytes()) > 4000 {
		t.Errorf("%d records for 100 turns, and %d in %d bytes for 2,500", short.Len(), long.Len(), len(long.Bytes()))
	}
	if got, want := spent(long.Sessions()[0].Usage), spent(chat(2500).Usage); got != want {
		t.Errorf("the note has %+v of %+v", got, want)
	}
	if !slices.ContainsFunc(long.Sessions()[0].Usage, func(u provenance.Usage) bool { return u.LongestPrompt == 2499 }) {
		t.Error("no sum has the longest prompt")
	}
}

// Notes of one session are joined in a squash, or side by side in a range.
func TestAResponseCountsOnceWhereverNotesCutASession(t *testing.T) {
	const turns = 120
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 300 {
		wrote := []int{random.IntN(turns), random.IntN(turns), random.IntN(turns)}
		session, cut := chat(turns, wrote...), 1+random.IntN(turns-1)
		// The third window starts with the first, or in every other round anywhere.
		windows := [][2]int{{0, cut}, {cut, turns}, {round % 2 * random.IntN(turns), turns}}
		if round%4 == 1 {
			windows = [][2]int{{0, cut}, {random.IntN(cut), turns}}
		}
		var each []*notes.Note
		var parts []provenance.Session
		for i, window := range windows {
			each = append(each, noteOf(session, window[0], window[1], wrote[i]))
			parts = append(parts, each[i].Sessions()...)
		}
		want := spent(session.Usage)
		for name, usage := range map[string][]provenance.Usage{"squash": notes.Merge(each...).Sessions()[0].Usage, "range": provenance.Merge(parts...).Usage} {
			got := spent(usage)
			if mayFallShort := round%2 == 1; got != want && (!mayFallShort || got.Output >= want.Output || !got.Understated) {
				t.Fatalf("%s of %v, written in %v: got %+v, want %+v", name, windows, wrote, got, want)
			}
		}
	}
}

func TestSumsDoNotRepeatRecordsThatHaveNoTimes(t *testing.T) {
	session := chat(100, 50)
	undated := provenance.Session{Agent: session.Agent, ID: session.ID}
	for _, u := range session.Usage {
		undated.Usage = append(undated.Usage, provenance.Usage{ID: slim.ShortID(u.ID), Model: u.Model, Tokens: u.Tokens})
	}
	var earlier notes.Note
	earlier.AddSession(undated)
	if got, want := spent(notes.Merge(&earlier, noteOf(session, 0, 100, 50)).Sessions()[0].Usage), spent(session.Usage); got.Tokens != want.Tokens {
		t.Errorf("got %+v, want %+v", got.Tokens, want.Tokens)
	}
}

func TestCacheWritesOfUnknownLengthAreUnderstated(t *testing.T) {
	var note notes.Note
	note.AddSession(provenance.Session{Agent: "demo", ID: "s", Usage: []provenance.Usage{
		{ID: "plain", Tokens: provenance.Tokens{Output: 1}}, {ID: "cached", Tokens: provenance.Tokens{Output: 2, CacheWrite: 5}},
		{ID: "total:m", Model: "m", Time: turnTime(0), Tokens: provenance.Tokens{Output: 3, CacheWrite: 5}},
	}})
	var got string
	for _, u := range note.Sessions()[0].Usage {
		got += fmt.Sprintln(u.ID, u.Understated)
	}
	if want := "plain false\ncached true\ntotal:m false\n"; got != want {
		t.Errorf("got\n%s", got)
	}
}
