package archive

import (
	"testing"

	"github.com/git-ctx/ctx/internal/config"
)

func TestTheResultOfASearchInAnExcludedFolderGoesWithItsCall(t *testing.T) {
	cfg := config.Config{Exclude: []string{"customers/"}}
	e := newExclusion([]*project{{Config: cfg, root: t.TempDir(), excludes: cfg.Exclude.Match}})
	for _, record := range []struct {
		text string
		want bool
	}{
		{`{"id":"m1","content":[{"id":"c1","input":{"pattern":"Jane","path":"customers"}}]}`, true},
		{`{"id":"m1","content":[{"id":"c2","input":{"pattern":"Jane","path":"src"}}]}`, false},
		{`{"tool_use_id":"c1","content":"Jane Roe"}`, true},
		{`{"tool_use_id":"c2","content":"func Jane()"}`, false},
	} {
		if e.concerns([]byte(record.text)) != record.want {
			t.Errorf("%s: want %v", record.text, record.want)
		}
	}
}
