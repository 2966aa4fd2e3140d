package codex_test

import (
	"fmt"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/codex"
	"github.com/git-ctx/ctx/internal/agent/readertest"
)

func answer(id, text string) string {
	return fmt.Sprintf(`{"type":"response_item","payload":{"type":"function_call_output","call_id":%q,"output":%s}}`, id, quoted(text))
}

func TestPlansQuestionsAndTasks(t *testing.T) {
	readertest.WantSteps(t, readertest.ReadLines(t, codex.Reader(),
		call("q", "request_user_input", `{"questions":[{"id":"rule","question":"Which?"}]}`), answer("q", `{"answers":{"rule":{"answers":["Flat"]}}}`),
		item(`"type":"Plan","id":"p","text":"# Cents"`),
		script(`await tools.update_plan({explanation: why, plan: [{step: 'Add tax', status: "completed"}, {"step": "Test"},]})`),
	),
		`request_user_input ok "" -> "{\"answers\":{\"rule\":{\"answers\":[\"Flat\"]}}}"`, `question "Which?"`, `answer "Flat"`,
		`plan "# Cents"`, `update_plan pending ""`, `tasks [{ Add tax true false} { Test false false}]`)
}

func TestATurnThatWasRolledBackIsReplaced(t *testing.T) {
	ask := event(`{"type":"user_message","message":"Add tax"}`)
	steps := readertest.ReadLines(t, codex.Reader(), ask, ask, event(`{"type":"thread_rolled_back","num_turns":1}`), ask).Steps
	if steps[0].Follows == steps[1].Follows || steps[1].Follows != steps[2].Follows {
		t.Errorf("the prompts are %+v", steps)
	}
}

func TestAnOutputMayPrecedeItsCall(t *testing.T) {
	readertest.WantSteps(t, readertest.ReadLines(t, codex.Reader(), answer("1", "patch rejected"), call("1", "apply_patch", `{"input":`+quoted(addA)+`}`)),
		`apply_patch failed "a" [write +"x\n"] -> "patch rejected"`)
}

func TestAPatchThatNamesAFileTwiceKeepsBothSections(t *testing.T) {
	const twice = "*** Begin Patch\n*** Update File: a\n@@\n+x\n*** Update File: a\n@@\n+y\n*** End Patch"
	readertest.WantSteps(t, readertest.ReadLines(t, codex.Reader(),
		call("1", "apply_patch", `{"input":`+quoted(twice)+`}`),
		event(`{"type":"patch_apply_end","call_id":"1","success":true,"changes":{"a":{"type":"update","unified_diff":"@@ -0,0 +1 @@\n+y\n"}}}`),
	), `apply_patch ok "a" [patch @0,0 "+x"] [patch @0,0 "+y"]`)
}
