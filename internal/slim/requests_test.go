package slim_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/slim"
)

// In each conversation the last edit wrote the commit, and "walrus" must stay out of its note.
func TestANoteHoldsOnlyTheRequestsBehindItsCommit(t *testing.T) {
	ask := func(text string) provenance.Step { return say(provenance.Prompt, text) }
	tell := func(text string) provenance.Step { return say(provenance.Message, text) }
	write := func(name string) provenance.Step { return edit(root+"/"+name, "", "a_line_of("+name+")") }
	for name, c := range map[string]struct {
		steps []provenance.Step
		kept  []string
	}{
		"an aside":                {[]provenance.Step{ask("Word a warning for the walrus keeper"), tell("Dear walrus keeper."), ask("now the tax"), write("tax.py")}, nil},
		"an aside in Chinese":     {[]provenance.Step{ask("帮我给 walrus 写一封请假信"), tell("写好了。"), ask("加上税率表"), write("tax.py")}, nil},
		"an aside with a call":    {[]provenance.Step{ask("Who wrote the walrus page?"), command("git log walrus.md"), tell("Ann."), ask("Add a tax table"), write("tax.py")}, nil},
		"an aside after the work": {[]provenance.Step{ask("Add a tax table"), write("tax.py"), tell("Added."), ask("Name my walrus"), tell("Tusk.")}, nil},
		"an aside before a nudge": {[]provenance.Step{ask("Add a tax table"), command("ls"), tell("Half way."), ask("Name my walrus"), tell("Tusk."), ask("continue"), write("tax.py")}, []string{"Add a tax table"}},
		"an aside that ran tests": {
			[]provenance.Step{ask("Add a tax table"), write("tax.py"), ask("Draft the walrus keeper's written warning, then run the suite"), command("pytest"), tell("Dear walrus keeper.")},
			[]string{"pytest"},
		},
		"a prompt that names the file": {[]provenance.Step{ask("Fix the tax"), tell("Which database?"), ask("staging"), write("tax.py")}, []string{"Fix the tax"}},
		"work in another file":         {[]provenance.Step{ask("List the walrus layoffs"), write("list.py"), tell("The walrus list is in."), ask("go on"), write("tax.py")}, nil},
		"work by a command":            {[]provenance.Step{ask("Note the walrus deal beside tax.py"), command("echo x > deal.md"), tell("Noted."), ask("Add a tax table"), write("tax.py")}, nil},
		"other work in this file":      {[]provenance.Step{ask("Exempt the walrus deal"), edit(root+"/tax.py", "", "exempt(deal)"), tell("Done."), ask("Round down"), write("tax.py")}, nil},
		"an offer after that work":     {[]provenance.Step{ask("List the walrus layoffs"), write("list.py"), tell("The walrus list is in. Shall I round the tax too?"), ask("yes"), write("tax.py")}, []string{"Shall I round the tax too?"}},
		"a look at the code":           {[]provenance.Step{ask("Why is it a cent off?"), do(provenance.ActionRead, root+"/tax.py"), tell("Floats."), ask("Name my walrus"), tell("Tusk."), ask("Use integers everywhere"), write("tax.py")}, []string{"a cent off", "Floats."}},
		"an aside on the web": {
			[]provenance.Step{ask("Why is it off?"), do(provenance.ActionRead, root+"/a.py"), tell("Floats."), ask("Mail the walrus keeper"), do(provenance.ActionOther, "mail"), command("date"), tell("Sent."), ask("go on"), write("tax.py")},
			[]string{"Floats."},
		},
		"an aside before a yes": {
			[]provenance.Step{ask("Why is it off?"), tell("Floats. Shall I use cents?"), ask("Name my walrus"), tell("Tusk."), ask("yes"), write("tax.py")},
			[]string{"Floats."},
		},
		"an aside before a question": {
			[]provenance.Step{ask("Name my walrus"), tell("Tusk."), ask("Why is tax.py a cent off?"), tell("Floats."), ask("fix it"), write("tax.py")},
			[]string{"Floats."},
		},
		"an aside whose words recur": {
			[]provenance.Step{ask("Ask my boss about the walrus job in the northern region"), tell("Dear boss, about the northern region: I resign."), ask("Add the tax for the northern region"), write("tax.py")}, nil,
		},
		"an aside that is thanked for": {
			[]provenance.Step{ask("Word a written warning for the keeper"), tell("A written warning: the keeper lost the walrus."), ask("Thanks for wording the keeper's written warning. Add the tax"), write("tax.py")}, nil,
		},
		"an aside that the agent recalls": {
			[]provenance.Step{ask("Redacta mi carta de renuncia"), tell("Querido walrus: renuncio."), ask("Crea tax"), tell("Redactada mi carta de renuncia, creo tax.py."), write("tax.py")}, nil,
		},
		"a conclusion that is taken up": {
			[]provenance.Step{ask("Floats or integers?"), tell("Integer cents, as floats drift."), ask("Write the tax module with integer cents"), write("tax.py")},
			[]string{"floats drift"},
		},
		"a nudge in other words": {
			[]provenance.Step{ask("Find the rounding fault"), command("cat a.py"), ask("you got stuck, continue"), write("tax.py")},
			[]string{"rounding fault"},
		},
		"a yes that turns away": {[]provenance.Step{ask("起草名单"), write("list.py"), tell("需要我把 walrus 名单发给人事吗？"), ask("好的，现在修复税率的舍入"), write("tax.py")}, nil},
		"a design discussion": {
			[]provenance.Step{
				ask("Name my walrus"), tell("Tusk."), ask("Floats or integers for money?"), tell("Integers, as floats drift."),
				ask("And what about three decimals?"), tell("Keep an exponent."), ask("OK, write it"), write("tax.py"),
			},
			[]string{"floats drift", "an exponent"},
		},
		"what was discussed": {
			[]provenance.Step{
				ask("How do we stop double refunds?"), tell("With an idempotency key."), ask("Where would the keys live?"), tell("In Redis."),
				ask("Implement what we discussed in a new module, with type hints"), write("tax.py"),
			},
			[]string{"idempotency", "Redis"},
		},
		"a long plan in a message": {
			[]provenance.Step{ask("Plan it"), tell("# Plan: Tax\n\n" + numbered("Tidy part %d.\n", 200)), ask("yes"), write("tax.py")},
			[]string{"part 150."},
		},
		"an attempt that was undone": {
			[]provenance.Step{ask("Try decimals"), edit(root+"/tax.py", "", "decimal(x)"), tell("Slow."), ask("Undo"), command("git restore tax.py"), ask("Use integers"), write("tax.py")},
			[]string{"Try decimals"},
		},
		"a test and a commit": {
			[]provenance.Step{ask("Add a tax table"), write("tax.py"), ask("Is the suite green?"), command("pytest"), ask("Ship it"), command("git commit -am Tax")},
			[]string{"pytest", "git commit"},
		},
		"a long menu": {
			[]provenance.Step{ask("What is left?"), tell(strings.Repeat("1. Polish a screen, because it is dull.\n", 200) + "2. Expire coupons\n" + strings.Repeat("3. Polish it more, because it is dull.\n", 200)), ask("2"), write("tax.py")},
			[]string{"offer Expire coupons"},
		},
	} {
		session, keep := sessionOf(c.steps...), ""
		session.Title = c.steps[0].Text
		for _, step := range session.Steps {
			if step.Call != nil && len(step.Call.Edits) > 0 {
				keep = step.ID
			}
		}
		got := slimmed(session, slim.Options{Budget: 1 << 16, Keep: map[string]bool{keep: true}})
		text := got.Title + "\n" + strings.Join(transcript(got), "\n")
		for _, want := range append(c.kept, "edit tax.py") {
			if !strings.Contains(text, want) || strings.Contains(text, "walrus") {
				t.Errorf("%s: want %q and no walrus in\n%s", name, want, text)
			}
		}
	}
}

func numbered(format string, count int) (text string) {
	for i := range count {
		text += fmt.Sprintf(format, i)
	}
	return text
}

func TestATitleMayTellOfAnyRequest(t *testing.T) {
	session := sessionOf(say(provenance.Prompt, "Add a tax table"), edit(root+"/tax.py", "", "tax()"), say(provenance.Prompt, "Name my walrus"), say(provenance.Message, "Tusk."))
	session.Title = "Tax table and walrus names"
	if got := slimmed(session, slim.Options{Keep: map[string]bool{"1": true}}).Title; got != "" {
		t.Errorf("kept the title %q", got)
	}
}

func TestWorkOverSeveralCommitsKeepsWhatSetIt(t *testing.T) {
	for _, c := range []struct {
		prompt, parent string
		kept           bool
	}{
		{"continue", "port(first)\n", true},
		{"Now do phase 2", "port(first)\n", true},
		{"continue", "the work is on another branch\n", false},
		{"fix the tax too", "port(first)\n", false},
	} {
		got := strings.Join(transcript(slimmed(sessionOf(
			say(provenance.Prompt, "Port the importers"), say(provenance.Plan, "# One at a time"), edit(root+"/a.py", "", "port(first)"), say(provenance.Message, "Ported one."),
			say(provenance.Prompt, c.prompt), edit(root+"/b.py", "", "port(second)"),
		), slim.Options{
			Since: minute(4), Keep: map[string]bool{"5": true},
			Parent: func([]string) map[string]string { return map[string]string{"a.py": c.parent} },
		})), "\n")
		if strings.Contains(got, "importers") != c.kept || strings.Contains(got, "One at a time") != c.kept || strings.Contains(got, "Ported") {
			t.Errorf("%+v: got\n%s", c, got)
		}
	}
}

func TestSlimKeepsTheSentenceThatDecides(t *testing.T) {
	chatter := strings.Repeat("Let me go through the callers one by one. ", 30)
	thought := chatter + "No migration is needed, because the schema is made at start-up. " + chatter
	got := slimmed(sessionOf(say(provenance.Reasoning, thought), command("make")), slim.Options{Budget: 1 << 16}).Steps[0]
	if !strings.Contains(got.Text, "made at start-up") || got.Whole != len(thought) {
		t.Errorf("kept %q of %d bytes", got.Text, got.Whole)
	}
}
