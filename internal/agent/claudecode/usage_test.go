package claudecode_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/readertest"
)

func response(id string, second int, text, usage string) string {
	return fmt.Sprintf(`{"type":"assistant","timestamp":"2026-03-01T09:00:%02dZ","message":{"id":%q,"model":"opus","content":[{"type":"text","text":%q}],"usage":{%s}}}`,
		second, id, text, usage)
}

func TestCountsThatFallShortOfTheTextAreUnderstated(t *testing.T) {
	long := strings.Repeat("word ", 200)
	session := readertest.ReadLines(t, reader,
		response("cut", 1, long, `"output_tokens":2`), response("cut", 1, "Done.", `"output_tokens":2`),
		response("completed", 2, long, `"output_tokens":2`), response("completed", 2, "Done.", `"output_tokens":210`),
		response("fast", 3, "Done.", `"output_tokens":2,"speed":"fast"`),
		response("cached", 4, "Done.", `"output_tokens":2,"cache_creation_input_tokens":9,"cache_creation":{"ephemeral_1h_input_tokens":7}`),
	)
	var got string
	for _, u := range session.Usage {
		got += fmt.Sprintln(u.ID, u.Understated, u.HourWrite)
	}
	if want := "cut true 0\ncompleted false 0\nfast true 0\ncached false 7\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestItsOwnFiguresAreSharedAmongResponses(t *testing.T) {
	session := readertest.ReadLines(t, reader,
		strings.Replace(response("stated", 1, "", `"input_tokens":1`), "{", `{"costUSD":0.25,`, 1),
		response("first", 2, "", `"input_tokens":100`), response("second", 3, "", `"input_tokens":200,"output_tokens":20`),
		`{"type":"cost-state","modelUsage":{"opus[1m]":{"inputTokens":400,"outputTokens":20,"costUSD":5}}}`,
		response("later", 4, "", `"input_tokens":100`),
		`{"type":"cost-state","hasUnknownModelCost":true,"modelUsage":{"opus":{"inputTokens":500,"costUSD":6}}}`,
	)
	for i, want := range []float64{0.25, 1, 3, 0} {
		if got := session.Usage[i].Charged(session.Charges); math.Abs(got-want) > 1e-9 {
			t.Errorf("%s cost %v, want %v", session.Usage[i].ID, got, want)
		}
	}
}
