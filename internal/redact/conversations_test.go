package redact

import (
	"os"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/provenance"
)

// conversation reads a line of testdata/conversations*.txt.
func conversation(line string) provenance.Session {
	var s provenance.Session
	for part := range strings.SplitSeq(strings.NewReplacer("⟦", "", "⟧", "", "⏎", "\n").Replace(line), " ¶ ") {
		switch kind, text, _ := strings.Cut(part, ": "); kind {
		case "command":
			s.Steps = append(s.Steps, provenance.Step{Kind: provenance.ToolCall, Call: command(text, "")})
		case "output":
			s.Steps[len(s.Steps)-1].Call.Output = text
		default:
			s.Steps = append(s.Steps, provenance.Step{Kind: provenance.StepKind(kind), Text: text})
		}
	}
	return s
}

func spelled(s provenance.Session) string {
	var texts []string
	for _, step := range s.Steps {
		texts = append(texts, step.Text)
		if step.Call != nil {
			texts = append(texts, step.Call.Target, step.Call.Output)
		}
	}
	return strings.Join(texts, " ¶ ")
}

// A score counts the lines of some sets.
type score struct{ secrets, hidden, lookAlikes, changed int }

func (sc *score) add(t *testing.T, line string) {
	r := newRedactor(t, Options{})
	r.Learn(conversation(line))
	got := spelled(r.Session(conversation(line)))
	_, secret, isSecret := strings.Cut(line, "⟦")
	secret, _, _ = strings.Cut(secret, "⟧")
	if !isSecret {
		if sc.lookAlikes++; got != spelled(conversation(line)) {
			sc.changed++
			t.Logf("false alarm: %q", got)
		}
	} else if sc.secrets++; strings.Contains(got, secret[:4]) || strings.Contains(got, secret[len(secret)-4:]) {
		t.Errorf("missed: %q", got)
	} else {
		sc.hidden++
	}
}

func TestConversations(t *testing.T) {
	var total score
	for _, name := range []string{"conversations1.txt", "conversations2.txt", "conversations3.txt", "conversations4.txt"} {
		data, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				total.add(t, line)
			}
		}
	}
	t.Logf("%d of %d secrets hidden, %d of %d look-alikes changed", total.hidden, total.secrets, total.changed, total.lookAlikes)
	if total.changed*20 > total.lookAlikes {
		t.Error("more than 5% of the look-alikes changed")
	}
}
