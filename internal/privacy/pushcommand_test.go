package privacy

import (
	"slices"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/git"
)

func TestParsePush(t *testing.T) {
	for line, want := range map[string]pushCommand{
		"git push":                                 {},
		"/usr/bin/git -c a=b push --dry-run":       {dryRun: true},
		"git -C push push origin main --dr":        {dryRun: true, operands: []string{"origin", "main"}},
		"/usr/lib/git-core/git-push -un":           {dryRun: true},
		"git push -n --no-dry-run":                 {},
		"git push --no-verify --no-thin":           {},
		"git push -o -n --push-option -n -onotify": {},
		"git push origin -- -n":                    {operands: []string{"origin", "-n"}},
		"git push -fn":                             {dryRun: true},
		"git push --follow-tags":                   {},
	} {
		args, found := git.SubcommandArgs(strings.Fields(line), "push")
		if got := parsePushOptions(args); !found || got.dryRun != want.dryRun || !slices.Equal(got.operands, want.operands) {
			t.Errorf("%s: got %+v, %v, want %+v", line, got, found, want)
		}
	}
	for _, line := range []string{"", "sh .git/hooks/pre-push", "lefthook push -n", "git hook run pre-push", "git -C push status"} {
		if _, found := git.SubcommandArgs(strings.Fields(line), "push"); found {
			t.Errorf("%q was taken for a push", line)
		}
	}
}

func TestReadUpdates(t *testing.T) {
	a, b, none := strings.Repeat("a", 40), strings.Repeat("b", 40), strings.Repeat("0", 40)
	input := "main@{1 day ago} " + a + " refs/heads/x " + none + "\r\n\nnonsense\n(delete) " + none + " refs/heads/y " + b + "\nx --all refs/heads/z ^" + b
	push, err := ReadPush("origin", "", strings.NewReader(input))
	got := push.Updates
	if want := []Update{{"main@{1", "refs/heads/x", a, ""}, {"(delete)", "refs/heads/y", "", b}, {"x", "refs/heads/z", "", ""}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}
