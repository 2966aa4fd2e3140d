package redact

import "testing"

func TestWordsOfTheRepositorysPathsStay(t *testing.T) {
	r, listings := newRedactor(t, Options{}), 0
	r.SparePaths(func() []string {
		listings++
		return []string{"packages/parcelbay/README.md", "src/Order-Desk.ts", "docs/moonflowers.md"}
	})
	r.learnEnvFile([]byte("DB_DATABASE=parcelbay\nQUEUE=order_desk\nDB_PASSWORD=parcelbay\nVENDOR=moonflower\n"))
	if r.Text("nothing that was learnt"); listings != 0 {
		t.Error("the paths were listed without need")
	}
	for text, want := range map[string]string{
		"pnpm --filter @parcelbay/api test":         "pnpm --filter @parcelbay/api test",
		"drain order_desk for moonflower":           "drain order_desk for [REDACTED]",
		"PGPASSWORD=parcelbay psql && cd parcelbay": "PGPASSWORD=[REDACTED] psql && cd parcelbay",
	} {
		if got := r.Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
	if listings != 1 {
		t.Errorf("the paths were listed %d times", listings)
	}
}
