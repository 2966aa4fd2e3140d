package tui

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// sample has 40 steps, of which the 30th failed with a long error.
func sample(focus int) *model {
	var steps []query.Step
	for n := 1; n <= 40; n++ {
		step := &provenance.Step{Kind: provenance.Message, Text: fmt.Sprintf("第%d步 %s", n, strings.Repeat("购物车", n))}
		if n == 30 {
			output := strings.Repeat("noise\n", 60) + "KeyError \x1b[2J\n" + strings.Repeat("tail\n", 60) + "the end"
			step = &provenance.Step{Kind: provenance.ToolCall, Call: &provenance.Call{Tool: "Bash", Outcome: provenance.Failed, Output: output}}
		}
		steps = append(steps, query.Step{Step: step, Number: n})
	}
	m := newModel(&query.Show{Focus: focus, Transcripts: []query.Transcript{{Steps: steps}}}, false)
	m.resize(80, 24)
	return m
}

func TestKeys(t *testing.T) {
	for keys, want := range map[string]string{
		"":                              ">   1  says",
		"down down up":                  ">   2  says",
		"up":                            ">   1  says",
		"end":                           ">  40  says",
		"end home":                      "Steps     40, of which 1 failed",
		"2 5":                           ">  25  says",
		"2 5 backspace enter":           "Step 2 of 40",
		"9 9 enter":                     "there is no step 99",
		"enter right right left":        "Step 2 of 40",
		"7 enter esc":                   ">   7  says",
		"f":                             ">  30  Bash",
		"f enter":                       "down: more",
		"f enter end":                   "the end",
		"/ q":                           "/q_",
		"/ 第 3 x backspace enter n":     ">  31  says",
		"/ 第 3 enter N":                 ">  39  says",
		"enter / k e y e r r o r enter": `KeyError \x1b[2J`,
		"/ z enter":                     "not found: z",
	} {
		m := sample(0)
		for key := range strings.FieldsSeq(keys) {
			if m.press(key, key) {
				t.Errorf("%q quit", keys)
			}
		}
		screen := m.screen()
		lines := strings.Split(screen, "\n")
		if !strings.Contains(screen, want) || len(lines) != 24 || strings.Contains(screen, "\x1b") {
			t.Errorf("after %q, want %q on 24 plain lines:\n%s", keys, want, screen)
		}
		for _, line := range lines {
			if terminal.Width(line) > 80 {
				t.Errorf("after %q, %q is too wide", keys, line)
			}
		}
	}
}

func TestOpensAtTheFocusAndSurvivesATinyWindow(t *testing.T) {
	m := sample(30)
	m.resize(1, 1)
	if screen := m.screen(); !strings.HasPrefix(screen, "Step 30 of 40") {
		t.Errorf("got\n%s", screen)
	}
	if !m.press("q", "q") {
		t.Error("q did not quit")
	}
}
