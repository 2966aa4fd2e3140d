package notes_test

import (
	"bytes"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
)

func second(n int) time.Time { return time.Date(2026, 3, 1, 9, 0, n, 0, time.UTC) }

// everyField is a session that uses each field that a note stores.
func everyField() provenance.Session {
	return provenance.Session{
		Agent: "demo", ID: "s1", Version: "1.2", Title: "Add a discount", Headless: true,
		Steps: []provenance.Step{
			{ID: "p1", Kind: provenance.Prompt, Time: second(1), Seq: 9, Text: "Add a <10%> discount\n给购物车打折"},
			{ID: "r1", Kind: provenance.Reasoning, Time: second(1), Seq: 10, Model: "m", Text: "total() is the place"},
			{ID: "c/1", Kind: provenance.ToolCall, Time: second(3), Seq: 11, Thread: "sub", Model: "m", Text: "Try it", Call: &provenance.Call{
				Tool: "Edit", Action: provenance.ActionEdit, Target: "cart.py", Dir: "src", Outcome: provenance.Failed, Ended: second(4),
				ExitCode: 2, Output: "not found", Commit: "abc1234", Excerpts: []provenance.Excerpt{{Path: "cart.py", Text: "x = 1"}},
			}},
			{ID: "m1", Kind: provenance.Message, Time: second(5), Seq: 12, Model: "m", Text: "Trying again"},
			{ID: "c2", Kind: provenance.ToolCall, Time: second(6), Seq: 13, Call: &provenance.Call{
				Tool: "Bash", Action: provenance.ActionCommand, Target: "git commit", Outcome: provenance.Pending,
			}},
			{ID: "m2", Kind: provenance.Closing, Time: second(7), Seq: 14, Model: "m", Text: "Done"},
		},
		Usage: []provenance.Usage{{
			ID: "u1", Time: second(2), Thread: "sub", Model: "m", Requested: "auto", Trace: "t",
			Tokens: provenance.Tokens{Input: 1, Output: 2, CacheRead: 3, CacheWrite: 4},
		}},
		Omitted: []provenance.Omission{{Steps: 3, Reason: "over budget"}},
	}
}

func cartClaim(call string) provenance.Claim {
	source := provenance.Source{Origin: provenance.Agent, Agent: "demo", Session: "s1", Call: call, Model: "m", Evidence: provenance.EvidenceExact}
	return provenance.Claim{
		Path: "cart.py", Blob: strings.Repeat("a", 40),
		Runs: []provenance.Run{
			{Line: 1, Prints: []provenance.Fingerprint{7}, Source: provenance.Source{Origin: provenance.Context}},
			{Line: 2, Prints: []provenance.Fingerprint{0, 0xffffffff}, Source: source},
		},
		Deleted: []provenance.Deletion{{Lines: 4, Source: source}},
	}
}

func fullNote() *notes.Note {
	var note notes.Note
	note.AddSession(everyField())
	note.AddFile(cartClaim("c2"))
	note.AddCommitter(notes.Committer{Agent: "demo", Session: "s2", Time: second(8)})
	return &note
}

func kindsOf(note *notes.Note) string {
	var kinds []string
	for _, record := range note.Records() {
		kinds = append(kinds, string(record.Kind))
	}
	return strings.Join(kinds, " ")
}

func expectEqual(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestANoteGivesBackWhatWasAdded(t *testing.T) {
	note := notes.Parse(fullNote().Bytes())
	expectEqual(t, []provenance.Session{everyField()}, note.Sessions())
	expectEqual(t, []provenance.Claim{cartClaim("c2")}, note.Files())
	expectEqual(t, []notes.Committer{{Agent: "demo", Session: "s2", Time: second(8)}}, note.Committers())
}

func TestALongSessionKeepsEveryStep(t *testing.T) {
	session := provenance.Session{Agent: "demo", ID: "s1"}
	for i := range 2001 {
		id := strconv.Itoa(i)
		session.Steps = append(session.Steps, provenance.Step{ID: id, Kind: provenance.Prompt, Time: second(i), Text: "Step\n" + id})
	}
	var note notes.Note
	note.AddSession(session)
	expectEqual(t, []provenance.Session{session}, note.Sessions())
}

func TestAnOutlineKeepsPromptsWholeAndLittleElse(t *testing.T) {
	long, session := strings.Repeat("word ", 1000), everyField()
	session.Steps = append(session.Steps,
		provenance.Step{ID: "ask", Kind: provenance.Prompt, Time: second(50), Text: long},
		provenance.Step{ID: "say", Kind: provenance.Message, Time: second(51), Text: long})
	var note notes.Note
	note.AddSession(session)
	session.Steps[len(session.Steps)-1].Text = long[:640] + "..."
	for _, step := range session.Steps {
		if step.Call != nil {
			step.Call.Output = ""
		}
	}
	expectEqual(t, []provenance.Session{session}, note.Outline())
}

func TestAnOutlineCutsOnlyTheClosingMessagesThatAreFarFromWork(t *testing.T) {
	long, session := strings.Repeat("word ", 1000), provenance.Session{Agent: "demo", ID: "s1"}
	for i := range 201 {
		session.Steps = append(session.Steps, provenance.Step{ID: strconv.Itoa(i), Kind: provenance.Closing, Time: second(i), Text: long})
	}
	session.Steps[100].Kind, session.Steps[100].Call = provenance.ToolCall, &provenance.Call{Tool: "Edit", Outcome: provenance.Succeeded}
	var note notes.Note
	note.AddSession(session)
	steps := note.Outline()[0].Steps
	for i, whole := range map[int]bool{0: true, 30: true, 50: false, 70: true, 99: true, 101: true, 130: true, 150: false} {
		if (steps[i].Text == long) != whole {
			t.Errorf("step %d has %d bytes", i, len(steps[i].Text))
		}
	}
}

func TestSortedLinesReadInOrder(t *testing.T) {
	var note notes.Note
	note.AddFile(cartClaim("c2"))
	note.AddSession(everyField())
	expectEqual(t, "session title prompt reasoning call excerpt message started closing omitted file usage", kindsOf(&note))
}

func TestASessionThatWroteLinesIsNoMereCommitter(t *testing.T) {
	note := fullNote()
	note.AddSession(provenance.Session{Agent: "demo", ID: "s2"})
	expectEqual(t, 0, len(note.Committers()))
}

func TestLateFactsCompleteAStepWithoutRepeatingIt(t *testing.T) {
	note, later := fullNote(), everyField()
	later.Steps[3].Kind = provenance.Closing
	later.Steps[4].Call.Outcome = provenance.Succeeded
	later.Usage[0].Output = 10 // sorts before 2 as text
	note.AddSession(later)
	expectEqual(t, []provenance.Session{later}, notes.Merge(note, fullNote()).Sessions())
}

func TestDamagedLinesLoseOnlyThemselves(t *testing.T) {
	damage := []string{
		`{"v":1,"ord":"1/x","id":"prompt/x/1","kind":"pro`, "\x00\x00\x00", "plain text", `[1]`, `{"v":0}`,
		`{"v":1,"id":"file/-/1","kind":"prompt"}`, "{\"v\":1,\"id\":\"prompt/x/2\",\"kind\":\"prompt\",\"text\":\"\xff\"}",
		`{"v":1,"id":"prompt/x/3","kind":"prompt","a":` + strings.Repeat("[", 5<<20),
	}
	good := strings.ReplaceAll(string(fullNote().Bytes()), "\n", "\r\n\n")
	note := notes.Parse([]byte("\ufeff" + good + strings.Join(damage, "\n")))
	expectEqual(t, len(damage), note.Damaged())
	expectEqual(t, string(fullNote().Bytes()), string(note.Bytes()))
}

func TestUnknownAndNewerRecordsAreKeptButSharedOnlyInFull(t *testing.T) {
	strange := `{"v":1,"ord":"5/","id":"review/-/1","kind":"review","text":"x"}` + "\n" + `{"v":2,"kind":"file","path":"new"}` + "\n"
	note := notes.Merge(notes.Parse([]byte(strange)), fullNote())
	if !bytes.HasSuffix(note.Shared(notes.Full).Bytes(), []byte(strange)) {
		t.Errorf("lost records:\n%s", note.Bytes())
	}
	expectEqual(t, 1, note.Newer())
	expectEqual(t, fullNote().Files(), note.Files())
	expectEqual(t, kindsOf(fullNote().Shared(notes.Prompts)), kindsOf(note.Shared(notes.Prompts)))
}

func TestAChoiceIsSharedWithWhatItChose(t *testing.T) {
	var note notes.Note
	note.AddSession(provenance.Session{Agent: "demo", ID: "s1", Steps: []provenance.Step{
		{ID: "p", Kind: provenance.Prompt, Seq: 1, Text: "2"}, {ID: "o", Kind: provenance.Offer, Seq: 2, Text: "Expire coupons"},
		{ID: "l", Kind: provenance.Plan, Seq: 3, Text: "# Coupons"},
	}})
	expectEqual(t, "session prompt offer", kindsOf(note.Shared(notes.Prompts)))
}

func TestSharingLevels(t *testing.T) {
	var note notes.Note
	note.AddSession(everyField())
	note.AddFile(cartClaim("c2"))
	note.AddTombstone(notes.Tombstone{Agent: "demo", Session: "another"})
	for level, want := range map[notes.Level]string{
		"":            "tombstone",
		notes.Lines:   "session file tombstone",
		notes.Prompts: "session title prompt closing file tombstone",
		notes.Full:    kindsOf(&note),
	} {
		expectEqual(t, want, kindsOf(note.Shared(level)))
	}
}

func TestTombstonesDropProseAndKeepAttribution(t *testing.T) {
	prompt := fullNote().Filter(func(r notes.Record) bool { return r.Kind == notes.KindPrompt || r.Kind == notes.KindFile }).Records()
	for want, tombstone := range map[string]notes.Tombstone{
		"file usage tombstone":                 {Agent: "demo", Session: "s1"},
		"started closing file usage tombstone": {Agent: "demo", Session: "s1", Before: second(6)},
		"title reasoning call excerpt message started closing omitted file usage tombstone": {Records: []string{prompt[0].ID, prompt[1].ID}},
	} {
		var grave notes.Note
		grave.AddTombstone(tombstone)
		joined := notes.Parse(append(fullNote().Bytes(), grave.Bytes()...))
		joined.AddSession(everyField()) // as a backfill would
		rest := joined.Filter(func(r notes.Record) bool { return r.Kind != notes.KindSession && r.Kind != notes.KindCommitter })
		expectEqual(t, want, kindsOf(rest))
	}
}

func TestAReplacedClaimStaysWithdrawn(t *testing.T) {
	note := fullNote()
	note.ReplaceFile(cartClaim("c2"))
	expectEqual(t, string(fullNote().Bytes()), string(note.Bytes()))
	for _, call := range []string{"c3", "c2", "c4"} {
		note.ReplaceFile(cartClaim(call))
		expectEqual(t, []provenance.Claim{cartClaim(call)}, notes.Merge(fullNote(), note).Files())
	}
}

func TestSenselessRunsAreLeftOut(t *testing.T) {
	note := notes.Parse([]byte(`{"v":1,"id":"file/-/1","kind":"file","path":"a","sources":[{"origin":"human","agent":"x"}],"runs":[` +
		`{"line":0,"prints":"AAAAAQ=="},{"line":1,"source":7,"prints":"AAAAAQ=="},{"line":2,"prints":"AA=="},` +
		`{"line":3,"prints":"AAAAAQ=="},{"line":3,"prints":"AAAAAg=="}],"deleted":[{"lines":-1}]}`))
	other := provenance.Run{Line: 3, Prints: []provenance.Fingerprint{1}, Source: provenance.Source{Origin: provenance.Other}}
	expectEqual(t, []provenance.Claim{{Path: "a", Runs: []provenance.Run{other}}}, note.Files())
}

func TestAClaimOfTheWrongShapeCountsAsDamagedOnceAndIsKept(t *testing.T) {
	for _, members := range []string{`"path":7`, `"path":"a","runs":{}`, `"path":"a","runs":[{"line":1,"source":"0"}]`} {
		line := `{"v":1,"id":"file/-/1","kind":"file",` + members + "}\n"
		note := notes.Merge(notes.Parse([]byte(line)), notes.Parse([]byte(line)), nil).Filter(func(notes.Record) bool { return true })
		expectEqual(t, []any{1, 0, line}, []any{note.Damaged(), len(note.Files()), string(note.Bytes())})
	}
}

func FuzzParse(f *testing.F) {
	f.Add(fullNote().Bytes())
	f.Add([]byte(`{"v":1,"id":"tombstone/","kind":"tombstone","records":["call/"]}` + "\n" + `{"v":1,"id":"call/","kind":"call","ms":1e99}`))
	f.Add([]byte(`{"v":1,"id":"file/","kind":"file","runs":[{"prints":0}]}`))
	f.Add([]byte(`{"v":3}` + "\n{"))
	f.Fuzz(func(t *testing.T, data []byte) {
		note := notes.Parse(data)
		again := notes.Parse(note.Bytes())
		// A claim of the wrong shape stays in the note, and so stays damaged.
		if again.Filter(func(r notes.Record) bool { return r.Kind != notes.KindFile }).Damaged() != 0 || !again.Equal(note) {
			t.Fatalf("a stored note reads differently:\n%s", note.Bytes())
		}
		expectEqual(t, note.Sessions(), again.Sessions())
		expectEqual(t, note.Files(), again.Files())
		expectEqual(t, len(note.Sessions()), len(note.Outline()))
	})
}
