package copilot_test

import (
	"testing"

	"github.com/git-ctx/ctx/internal/agent/copilot"
	"github.com/git-ctx/ctx/internal/agent/readertest"
)

func TestAPromptAfterARewindReplacesTheOneNamed(t *testing.T) {
	ask := func(id string) string {
		return `{"type":"user.message","data":{"content":"Add tax"},"id":"` + id + `"}`
	}
	steps := readertest.ReadLines(t, copilot.Reader(), ask("a"), ask("b"), `{"type":"session.snapshot_rewind","data":{"upToEventId":"b"}}`, ask("c")).Steps
	if steps[0].Follows == steps[1].Follows || steps[1].Follows != steps[2].Follows {
		t.Errorf("the prompts are %+v", steps)
	}
}
