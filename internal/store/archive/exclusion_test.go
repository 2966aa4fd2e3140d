package archive

import (
	"testing"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/redact/withhold"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func TestTheResultOfASearchInAnExcludedFolderGoesWithItsCall(t *testing.T) {
	repo := testrepo.New(t)
	e := Open(repo.Env).newExclusion([]*project{{root: repo.WorkTree, paths: withhold.Open(repo.Repo, git.Config{"ctx.exclude": {"customers/"}})}})
	for _, record := range []struct {
		text string
		want bool
	}{
		{`{"id":"m1","content":[{"id":"c1","input":{"pattern":"Jane","path":"customers"}}]}`, true},
		{`{"id":"m1","content":[{"id":"c2","input":{"pattern":"Jane","path":"src"}}]}`, false},
		{`{"tool_use_id":"c1","content":"Jane Roe"}`, true},
		{`{"tool_use_id":"c2","content":"func Jane()"}`, false},
	} {
		if _, found := e.concerns(t.Context(), []byte(record.text)); found != record.want {
			t.Errorf("%s: want %v", record.text, record.want)
		}
	}
}
