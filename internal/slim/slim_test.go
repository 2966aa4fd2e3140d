package slim_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/slim"
)

const root = "/home/dev/shop"

var epoch = time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)

func say(kind provenance.StepKind, text string) provenance.Step {
	return provenance.Step{Kind: kind, Text: text}
}

func do(action provenance.Action, target string, edits ...provenance.Edit) provenance.Step {
	call := &provenance.Call{Action: action, Target: target, Dir: root, Outcome: provenance.Succeeded, Output: "OUTPUT", Edits: edits}
	return provenance.Step{Kind: provenance.ToolCall, Call: call}
}

func edit(path, old, new string) provenance.Step {
	return do(provenance.ActionEdit, path, provenance.Edit{Op: provenance.OpReplace, Path: path, Old: old, New: new})
}

func command(text string) provenance.Step { return do(provenance.ActionCommand, text) }

func failing(step provenance.Step, output string) provenance.Step {
	step.Call.Outcome, step.Call.Output = provenance.Failed, output
	return step
}

func minute(n int) time.Time { return epoch.Add(time.Duration(n) * time.Minute) }

// sessionOf numbers steps from 0, a minute apart, each with a response.
func sessionOf(steps ...provenance.Step) provenance.Session {
	session := provenance.Session{Agent: "demo", ID: "s", Dir: root, Title: "Title", Steps: steps}
	for i := range steps {
		steps[i].ID, steps[i].Time = fmt.Sprint(i), minute(i)
		session.Usage = append(session.Usage, provenance.Usage{ID: steps[i].ID, Time: minute(i)})
	}
	return session
}

func slimmed(session provenance.Session, opts slim.Options) provenance.Session {
	opts.Roots, opts.Home = []string{root}, "/home/dev"
	return slim.Session(session, opts)
}

// transcript shows all the text of a session, a line a step.
func transcript(session provenance.Session) (all []string) {
	for _, step := range session.Steps {
		line := string(step.Kind) + " " + step.Text
		if call := step.Call; call != nil {
			line = strings.TrimSpace(fmt.Sprintf("%s %s %s", call.Action, call.Target, call.Output))
			for _, excerpt := range call.Excerpts {
				line += fmt.Sprintf(" [%s: %s]", excerpt.Path, excerpt.Text)
			}
			if call.Edits != nil {
				line += " with its edits"
			}
		}
		all = append(all, line)
	}
	for _, omission := range session.Omitted {
		all = append(all, fmt.Sprint(omission.Steps, " ", omission.Reason))
	}
	return all
}

func TestRewoundTurnsAreLeftOut(t *testing.T) {
	ask := func(text, follows string) provenance.Step {
		return provenance.Step{Kind: provenance.Prompt, Text: text, Follows: follows}
	}
	session := sessionOf(
		ask("Plan", ""), say(provenance.Message, "Shall I?"),
		ask("No", "plan"), edit(root+"/a", "", "kept"), ask("Wait", "no"), command("ls"),
		ask("Yes", "plan"), command("make"),
	)
	wantTranscript(t, slimmed(session, slim.Options{}), "prompt Plan", "closing Shall I?", "prompt Yes", "command make", "4 rewound")
	wantTranscript(t, slimmed(session, slim.Options{Keep: map[string]bool{"3": true}}),
		"prompt No", "edit a", "4 not about this commit", "2 rewound")
	wantTranscript(t, slimmed(session, slim.Options{Until: minute(3)}), "prompt Plan", "closing Shall I?", "prompt No", "edit a")
}

func wantTranscript(t *testing.T, session provenance.Session, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, transcript(session)); diff != "" {
		t.Error(diff)
	}
}

func TestSlimKeepsByAllowList(t *testing.T) {
	session := sessionOf(
		say(provenance.Prompt, "Fix "+root+"/a, like /home/dev/shopping/b, in "+root+"."),
		say(provenance.Message, "Looking."),
		do(provenance.ActionRead, root+"/a"),
		failing(edit(root+"/a", "kept()", "kept()\nfirst()"), "no match in "+root+"/a"),
		edit(root+"/a", "old()", "second()"),
		edit(root+"/a", "second()", "third()"),
		edit(root+"/b", "old()", "uncommitted()"),
		command("cat > c <<'EOF'\nbody\nEOF\ngo test"),
		say(provenance.Message, "Done."),
	)
	wantTranscript(t, slimmed(session, slim.Options{Keep: map[string]bool{"5": true}}),
		"prompt Fix a, like ~/shopping/b, in ..", "message Looking.", "read a", "edit a no match in a [a: first()]",
		"edit a [a: second()]", "edit a", "edit b", "command cat > c <<'EOF'\n…\nEOF\ngo test", "closing Done.")
	if session.Steps[8].Kind != provenance.Message || session.Steps[4].Call.Edits == nil {
		t.Error("Slim changed its argument")
	}
}

func TestSlimDropsWorkOutside(t *testing.T) {
	got := slimmed(sessionOf(
		say(provenance.Prompt, "Tidy up my diary, which is private"),
		edit("/home/dev/diary", "a", "b"),
		say(provenance.Message, "Tidied."),
		say(provenance.Prompt, "Now please fix the cart, so that the totals are right again"),
		do(provenance.ActionRead, "/home/dev/diary"),
		command("cat ~/diary"),
		command("cd ../bank && make"),
		failing(command("cp ../bank/rates a"), "../bank/rates: denied"),
		command("sed -n '/x/p' a > /tmp/out"),
		do(provenance.ActionSearch, "/api/cart"),
	), slim.Options{})
	wantTranscript(t, got, "prompt Now please fix the cart, so that the totals are right again",
		"command cp …", "command sed -n '/x/p' a > /tmp/out", "search /api/cart", "6 outside the repository")
	if got.Title != "" || len(got.Usage) != 7 {
		t.Errorf("kept the title %q and %d responses", got.Title, len(got.Usage))
	}
}

func TestSlimKeepsExcludedTextOut(t *testing.T) {
	got := slimmed(sessionOf(
		failing(edit(root+"/private/a", "x", "salary = 1"), "salary not found"),
		command("cd private && echo salary >> a"),
		failing(command("make"), "private/a:3: salary"),
	), slim.Options{Exclude: func(path string) bool { return strings.HasPrefix(path, "private/") }})
	wantTranscript(t, got, "edit private/a", "command cd …", "command make")
}

func TestSlimCleansBeforeItCuts(t *testing.T) {
	secret := strings.Repeat("hunter2", 3000)
	got := slimmed(sessionOf(
		say(provenance.Prompt, secret), say(provenance.Reasoning, secret), failing(command("login "+secret), secret),
		failing(edit(root+"/a", "", secret), ""), say(provenance.Message, secret),
	), slim.Options{Budget: 1 << 16, Clean: func(text string) string { return strings.ReplaceAll(text, secret, "X") }})
	wantTranscript(t, got, "prompt X", "reasoning X", "command login X X", "edit a [a: X]", "closing X")
}

func TestSlimKeepsTheTellingPartOfAnError(t *testing.T) {
	noise := strings.Repeat("ok   some/package\n", 200)
	got := slimmed(sessionOf(failing(command("go test"), "Exit code 1\n"+noise+"cart_test.go:12: got 3\n"+noise+"FAIL")), slim.Options{})
	wantTranscript(t, got, "command go test Exit code 1\ncart_test.go:12: got 3\n…\nFAIL")
}

func TestSlimChoosesTheCommitsPart(t *testing.T) {
	session := sessionOf(
		say(provenance.Prompt, "Write the first feature, and test it as well as you are able to"),
		edit(root+"/a", "", "a()"), do(provenance.ActionRead, root+"/a"), command("go test"), say(provenance.Message, "Written."),
		say(provenance.Prompt, "How would you add the discounts?"), say(provenance.Message, "With a table."),
		say(provenance.Prompt, "yes, do it"), edit(root+"/b", "", "b()"), command("git commit"), command("git push"), say(provenance.Message, "Pushed."),
		say(provenance.Prompt, "Thanks"),
	)
	ids := func(since int, keep string) string {
		var kept []string
		for _, step := range slimmed(session, slim.Options{Since: minute(since), Until: minute(9), Keep: map[string]bool{keep: true}}).Steps {
			kept = append(kept, step.ID)
		}
		return strings.Join(kept, " ")
	}
	if got, want := ids(8, "8"), "5 6 7 8 9 11"; got != want {
		t.Errorf("got steps %s, want %s", got, want)
	}
	if got, want := ids(30, "1"), "0 1 3 4"; got != want {
		t.Errorf("for lines written before the previous commit, got steps %s, want %s", got, want)
	}
}

func TestSlimGivesEachStepOneForm(t *testing.T) {
	session := sessionOf(say(provenance.Prompt, "Go"), say(provenance.Reasoning, strings.Repeat("think ", 999)), edit(root+"/a", "", "a()"))
	for i := range session.Steps {
		session.Steps[i].ID += "-0123456789abcdef"
		session.Usage[i].ID += "-0123456789abcdef"
	}
	once := slimmed(session, slim.Options{Budget: 1 << 16})
	if ids := []string{once.Steps[0].ID, once.Usage[0].ID}; len(ids[0]) != 12 || len(ids[1]) != 12 || once.Steps[2].ID != session.Steps[2].ID {
		t.Errorf("ids are %v and %s", ids, once.Steps[2].ID)
	}
	if diff := cmp.Diff(once, slimmed(once, slim.Options{Budget: 1 << 16})); diff != "" {
		t.Errorf("slimming twice: %s", diff)
	}
	session.Steps = session.Steps[1:]
	if diff := cmp.Diff(once.Steps[1:], slimmed(session, slim.Options{Budget: 1 << 16}).Steps); diff != "" {
		t.Errorf("slimming a part: %s", diff)
	}
}

func TestSlimTrimsRoutineStepsFirst(t *testing.T) {
	session := sessionOf(
		say(provenance.Prompt, "0123456789"), do(provenance.ActionRead, root+"/0123456789"), say(provenance.Reasoning, "0123456789"),
		command("0123456789"), failing(command("01234"), "56789"), edit(root+"/0123456789", "", "x"), say(provenance.Message, "0123456789"),
	)
	session.Title = ""
	for n, order := 1, []string{"0", "5", "4", "6", "3", "2"}; n <= len(order); n++ {
		got := slimmed(session, slim.Options{Budget: 10 * n, Keep: map[string]bool{"5": true}})
		if len(got.Steps) != n || slices.ContainsFunc(got.Steps, func(step provenance.Step) bool { return !slices.Contains(order[:n], step.ID) }) ||
			!slices.Equal(got.Omitted, []provenance.Omission{{Steps: 7 - n, Reason: "over budget"}}) {
			t.Errorf("with room for %d steps, got %q", n, transcript(got))
		}
	}
}

func TestSlimKeepsTheReasoningBehindTheLines(t *testing.T) {
	steps := []provenance.Step{say(provenance.Reasoning, "because"), edit(root+"/a", "", "a()")}
	for range 50 {
		steps = append(steps, say(provenance.Reasoning, strings.Repeat("hm ", 99)), do(provenance.ActionRead, root+"/a"))
	}
	got := transcript(slimmed(sessionOf(steps...), slim.Options{Budget: 1 << 16, Keep: map[string]bool{"1": true}}))
	if got[0] != "reasoning because" || !strings.HasSuffix(got[len(got)-1], " further reasoning") {
		t.Errorf("got %q ... %q", got[0], got[len(got)-1])
	}
}

func TestALargerBudgetKeepsLongerReasoning(t *testing.T) {
	thought := strings.Repeat("Floats leave a fraction of a cent. ", 60)
	session := sessionOf(say(provenance.Prompt, "Fix it"), say(provenance.Reasoning, thought), command("make"))
	for budget, whole := range map[int]bool{64 << 10: false, 640 << 10: true} {
		kept := slim.Session(session, slim.Options{Roots: []string{root}, Budget: budget}).Steps[1].Text
		if (kept == thought) != whole {
			t.Errorf("a budget of %d kept %d of %d bytes", budget, len(kept), len(thought))
		}
	}
}

func TestWithoutABudgetACommandStaysWhole(t *testing.T) {
	long := "make " + strings.Repeat("target ", 200) + "last"
	session := sessionOf(say(provenance.Prompt, "Build"), command(long))
	for budget, whole := range map[int]bool{64 << 10: false, 0: true} {
		if kept := slimmed(session, slim.Options{Budget: budget}).Steps[1].Call.Target; (kept == long) != whole {
			t.Errorf("a budget of %d kept %d of %d bytes", budget, len(kept), len(long))
		}
	}
}
