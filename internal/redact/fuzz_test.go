package redact

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/git-ctx/ctx/provenance"
)

func FuzzRedactor(f *testing.F) {
	for _, template := range passwordTemplates {
		f.Add(strings.ReplaceAll(template, "§", "hunter"+"2"))
	}
	for _, text := range readable {
		f.Add(text[:min(len(text), 200)])
	}
	key := "ghp" + "_" + fake(base62, 36)
	f.Fuzz(func(t *testing.T, text string) {
		r := newRedactor(t, Options{Patterns: []string{`ACME-\d+`}, Names: []string{"Ann Lee"}, Home: "/home/al"})
		session := provenance.Session{Steps: []provenance.Step{{Call: command("cat .env", text)}, {Call: command(text, "")}}}
		for range 2 { // before and after learning
			once := r.Text(text)
			if twice := r.Text(once); twice != once {
				t.Errorf("%q became %q, then %q", text, once, twice)
			}
			if utf8.ValidString(text) && !utf8.ValidString(once) {
				t.Errorf("%q became invalid UTF-8: %q", text, once)
			}
			if got := r.Text(text + " " + key + " " + text); strings.Contains(got, key[4:]) {
				t.Errorf("the key survived in %q", got)
			}
			for _, record := range []string{text, marshal(t, map[string]string{text: text})} {
				if got := r.JSON([]byte(record)); json.Valid([]byte(record)) && !json.Valid(got) {
					t.Errorf("%q became invalid JSON: %q", record, got)
				}
			}
			r.Learn(session)
			r.Session(session)
		}
	})
}
