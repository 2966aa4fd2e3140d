package facts

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/git-ctx/ctx/internal/provenance"
)

func TestProgramTakesNoData(t *testing.T) {
	for command, want := range map[string]string{
		"go test ./...":                        "go test",
		"cd web && CI=1 timeout 60 npm test":   "npm test",
		"/usr/bin/python3 -B -m pytest | tail": "python3 -m pytest",
		"npm run test:unit -- hunter2":         "npm run test:unit",
		"git add . && git -C web commit -m x":  "git commit",
		"cd web; cat a | wc":                   "cat",
		"key=$(vault hunter2 --raw) && deploy": "vault",
		"key=`vault hunter2 --raw`":            "vault",
		"keys=(a hunter2 b)":                   "",
		"mysql hunter2":                        "mysql",
		"git Hunter2":                          "git",
		"PASS='a hunter2 b' deploy":            "deploy",
		`Set-Location web; .\gradlew.bat test`: "gradlew test",
		"'hunter2' | Set-Content a":            "Set-Content",
		"echo 'a; hunter2' && ls":              "ls",
		"echo <<EOF\nhunter2\nEOF":             "echo",
		"# a comment\nmake check":              "make check",
		"$(cat token)":                         "cat",
		"export TOKEN=\"a\nhunter2\"; ./serve": "serve",
	} {
		if got := Program(command); got != want {
			t.Errorf("Program(%q) = %q, want %q", command, got, want)
		}
	}
	for word, want := range map[string]string{"ruff": "ruff", "python3.12": "python3.12", "sqlite3": "sqlite3", "marmot42": "", "WinterLake88": ""} {
		if got := missingProgram(&provenance.Call{Target: "go vet && " + word + " check", Output: "bash: " + word + ": command not found"}); got != want {
			t.Errorf("the missing program is %q, want %q", got, want)
		}
	}
}

func TestAWaitForApprovalIsNoSlowCall(t *testing.T) {
	for command, want := range map[string]bool{"chmod +x run": true, "git -C web status": true, "git add . && git commit": false, "make": false} {
		call := Call{Action: provenance.ActionCommand, Target: Program(command)}
		if got := waitedForPerson(call, SlowCall); got != want {
			t.Errorf("%s: %v", command, got)
		}
		if call.Headless = true; waitedForPerson(call, SlowCall) {
			t.Errorf("%s waited for a person in a headless run", command)
		}
	}
}

func TestModelsDiffer(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"", "gpt-5"}:                                       false,
		{"auto", "gpt-5"}:                                   false,
		{"opus", "claude-opus-4-6"}:                         false,
		{"claude-opus-4-6[1m]", "claude-opus-4-6"}:          false,
		{"claude-sonnet-4.5", "claude-sonnet-4-5-20250929"}: false,
		{"custom-local:scripted-model", "scripted-model"}:   false,
		{"openai/gpt-4o", "gpt-4o-2024-08-06"}:              false,
		{"opus", "claude-haiku-4-5"}:                        true,
		{"gpt-5", "gpt-5-mini"}:                             true,
		{"claude-opus-4", "claude-opus-4-6"}:                true,
	} {
		if got := modelsDiffer(pair[0], pair[1]); got != want {
			t.Errorf("modelsDiffer(%q) = %v", pair, got)
		}
	}
}

func TestOnlyCopiesShareAKey(t *testing.T) {
	for _, c := range []struct {
		id    string
		times [2]int64
		same  bool
	}{
		{"msg_01T9HHcePA5LCWJRJK5KhQg9", [2]int64{1, 2}, true},
		{"call_1", [2]int64{1, 1}, true},
		{"call_1", [2]int64{1, 2}, false},
		{"call_1", [2]int64{0, 0}, false},
		{"line-7", [2]int64{1, 1}, false},
		{"total:averyverylongmodelname", [2]int64{1, 1}, false},
	} {
		a, b := Event{ID: c.id, Time: c.times[0]}.Key(Name{"x", "a"}), Event{ID: c.id, Time: c.times[1]}.Key(Name{"x", "b"})
		if (a == b) != c.same {
			t.Errorf("%+v: the keys are %d and %d", c, a, b)
		}
	}
}

func TestDigestSurvivesEncodingAndShowsDamage(t *testing.T) {
	digest := Rows{
		Turns: []Turn{{Event: Event{Time: 3 * DayLength}, Model: "b", Requested: "a", Mismatch: true, Tokens: provenance.Tokens{Input: 1, Output: 2, CacheRead: 3, CacheWrite: 4}}},
		Calls: []Call{{Tool: "Bash", Target: "ls", Category: "timeout", Cause: "x", Duration: SlowCall, Attempt: LoopLength}},
	}.Digest()
	data := digest.Bytes()
	if got, err := ParseDigest(data); err != nil || !cmp.Equal(got, digest) {
		t.Errorf("got %+v, %v", got, err)
	}
	for i := range data {
		data[i] ^= 1
		if _, err := ParseDigest(data); err == nil {
			t.Errorf("damage to byte %d went unnoticed", i)
		}
		data[i] ^= 1
	}
}
