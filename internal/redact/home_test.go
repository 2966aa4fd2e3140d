package redact

import (
	"strings"
	"testing"
)

func TestHomeIsHiddenInEachSpelling(t *testing.T) {
	for home, texts := range map[string][]string{
		"/home/jane_doe": {
			"~/.claude/projects/-home-jane-doe-shop/memory", "/tmp/claude-1000/-home-jane-doe-shop/tasks", ".cursor/projects/home-jane-doe-shop/x",
			".codebuddy/projects/home-jane_doe-shop", "sessions/--home-jane_doe-shop--/a", "open?p=%2Fhome%2Fjane_doe%2Fshop",
			"file%3A%2F%2F%2Fhome%2Fjane_doe%2Fa", `\\wsl$\Ubuntu\home\jane_doe\shop`,
		},
		"/Users/Jane Müller": {"file:///Users/Jane%20M%C3%BCller/a.js:1", "projects/-Users-Jane-M-ller-shop", `cd /Users/Jane\ Müller/shop`, "%2FUsers%2FJane%20M%C3%BCller"},
		`C:\Users\jane.doe`: {
			`projects\C--Users-jane-doe-shop`, `projects\c-Users-jane.doe-shop`, "projects/c-Users-jane-doe-shop", "/c/Users/jane.doe/shop",
			"/mnt/c/Users/jane.doe/shop", "file:///c%3A/Users/jane.doe/a", "p=C%3A%5CUsers%5Cjane.doe%5Ca", `C:\\Users\\jane.doe\\a`,
		},
	} {
		r := &Redactor{}
		r.addHomeSpellings(home)
		for _, text := range texts {
			if got := r.Text(text); strings.Contains(strings.ToLower(got), "jane") {
				t.Errorf("%s: %q became %q", home, text, got)
			}
		}
	}
}

func TestWordsLikeTheHomeStay(t *testing.T) {
	r := &Redactor{}
	r.addHomeSpellings("/home/page")
	if text := "src/home-page.tsx, the home-page and /home/pages"; r.Text(text) != text {
		t.Errorf("got %q", r.Text(text))
	}
}
