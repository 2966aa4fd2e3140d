package gemini_test

import (
	"testing"

	"github.com/git-ctx/ctx/internal/agent/gemini"
	"github.com/git-ctx/ctx/internal/agent/readertest"
)

func TestAPromptAfterARewindReplacesTheOneNamed(t *testing.T) {
	ask := func(id string) string { return `{"type":"user","content":"Add tax","id":"` + id + `"}` }
	steps := readertest.ReadLines(t, gemini.Reader(), ask("a"), ask("b"), `{"$rewindTo":"b"}`, ask("c")).Steps
	if steps[0].Follows == steps[1].Follows || steps[1].Follows != steps[2].Follows {
		t.Errorf("the prompts are %+v", steps)
	}
}
