package source

import (
	"slices"
	"testing"
)

func TestMachineTextIsNotTyped(t *testing.T) {
	for _, text := range []string{
		"<task-notification>done</task-notification>\nFull transcript available at: /tmp/a",
		"<subagent_notification>done</subagent_notification> Read it.",
		`<teammate-message teammate_id="a">done</teammate-message> This came from a peer.`,
		"<system-reminder>a</system-reminder><agent-notification>cut short",
		"Another Claude session sent a message:\n<a>b</a>",
		`{"task_id":"b1","description":"Build"}`, `{"type":"idle_notification","from":"a"}`,
		"[Image #1] [Image: source: /tmp/a.png]", "TeammateIdle hook feedback:\ngo on",
		"# AGENTS.md instructions for /w\n\nBe brief.", "<environment_context>a</environment_context>",
	} {
		if got := Typed(text); got != "" {
			t.Errorf("Typed(%q) = %q", text, got)
		}
	}
	for _, text := range []string{
		"[Image #1] is too wide", `{"task_id":"b1"} is what I get`, `{"error":"no such cart"}`,
		"<error-message>Oops</error-message> is in red", "<toast-notification kind=\"a\">Hi</toast-notification> hides", "why a <task-notification>?",
	} {
		if got := Typed(text); got != text {
			t.Errorf("Typed(%q) = %q", text, got)
		}
	}
}

// One log takes turns back by number, and the other by name.
func TestOnlyAPromptThatReplacesAnotherFollowsTheSame(t *testing.T) {
	var counted Rollbacks
	var named Rewinds
	var byCount, byName []string
	ask := func(ids ...string) {
		for _, id := range ids {
			byCount, byName = append(byCount, counted.Next()), append(byName, named.Next(id))
		}
	}
	back := func(turns int64, to string) { counted.Back(turns); named.Back(to) }
	ask("a", "b", "c")
	back(2, "b")
	ask("d", "e")
	back(1, "e")
	ask("f")
	back(2, "d")
	ask("g")
	back(99, "a")
	ask("h", "i")
	for _, follows := range [][]string{byCount, byName} {
		var first []int
		for _, place := range follows {
			first = append(first, slices.Index(follows, place))
		}
		if want := []int{0, 1, 2, 1, 4, 4, 1, 0, 8}; !slices.Equal(first, want) {
			t.Errorf("prompts follow %q, so they replace %v, want %v", follows, first, want)
		}
	}
}
