package redact

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/provenance"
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

func TestConversations(t *testing.T) {
	marked := regexp.MustCompile(`⟦(.*?)⟧`)
	names, _ := filepath.Glob("testdata/conversations*.txt")
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			data, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			var secrets, lookAlikes, missed, alarms int
			for line := range strings.Lines(string(data)) {
				if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
					continue
				}
				r := newRedactor(t, Options{})
				r.Learn(conversation(line))
				got := spelled(r.Session(conversation(line)))
				if secret := marked.FindStringSubmatch(line); secret == nil {
					lookAlikes++
					if got != spelled(conversation(line)) {
						alarms++
						t.Logf("false alarm: %q", got)
					}
				} else if secrets++; strings.Contains(got, secret[1][:4]) || strings.Contains(got, secret[1][len(secret[1])-4:]) {
					missed++
					t.Logf("missed: %q", got)
				}
			}
			t.Logf("%d of %d secrets hidden, %d of %d look-alikes changed", secrets-missed, secrets, alarms, lookAlikes)
			if secrets == 0 || missed*20 > secrets || alarms*20 > lookAlikes {
				t.Error("want at least 95% of secrets hidden, and at most 5% of look-alikes changed")
			}
		})
	}
}
