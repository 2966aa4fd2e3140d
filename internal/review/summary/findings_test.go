package summary

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
)

const ok, failed = provenance.Succeeded, provenance.Failed

// found returns a line for each finding: its kind, its places, and what it quotes.
func (s *scenario) found() string {
	s.commit()
	var all []string
	for _, finding := range s.build(notes.Full).Findings {
		words := []string{string(finding.Kind)}
		for _, place := range finding.Places {
			words = append(words, fmt.Sprintf("%s:%d", place.Path, place.Line))
		}
		all = append(all, strings.Join(append(words, finding.Quotes...), " | "))
	}
	return strings.Join(all, "\n")
}

func TestFindings(t *testing.T) {
	tested := func(s *scenario) {
		s.prompt("Add a tax to the cart")
		s.write("a.go", "aa")
		s.run("go test ./...", ok, "")
	}
	for name, test := range map[string]struct {
		play func(*scenario)
		want string
	}{
		"clean work, however hard it was": {func(s *scenario) {
			s.edit("a.go", failed)
			s.edit("a.go", failed)
			s.write("a.go", "aee")
			s.run("go vet ./... 2>&1 | head", ok, "a.go:1:2: undefined: x")
			s.run("go test ./...", failed, "")
			s.run("make lint | tail", ok, "")
			s.run("go test ./...", ok, "")
			s.run("git commit -m x", failed, "nothing to commit")
			s.run("git commit --no-verify -am x", ok, "")
			s.write("README.md", "a")
			s.step(provenance.Tasks, "- [x] Add tax\n- [ ] Commit and push", nil)
			s.report("The parser could not read taxes, so TestTax was failing. Fixed the pre-existing failures. There are no remaining failures.")
		}, ""},
		"no tests":   {func(s *scenario) { s.write("a.go", "a") }, "no_test_run"},
		"only prose": {func(s *scenario) { s.write("a.md", "a") }, ""},
		"a change after a failed run, in a later commit": {func(s *scenario) {
			s.write("a.go", "aa")
			s.run("go test ./...", failed, "")
			s.commit()
			s.write("a.go", "a")
		}, "last_test_failed\nchanged_after_last_test | a.go:3"},
		"a narrow pass": {func(s *scenario) {
			s.write("test_a.py", "aa")
			s.run("pytest | tail", ok, "FAILED test_a.py::test_b\n1 failed in 0.03s")
			s.run("pytest test_c.py", ok, "")
		}, "last_test_failed | test_a.py:1 | FAILED test_a.py::test_b | 1 failed in 0.03s"},
		"a failure that another session mended": {func(s *scenario) {
			s.write("a.go", "a")
			s.run("pytest", failed, "")
			s.as("s2").write("b.go", "a")
			s.run("pytest", ok, "")
		}, ""},
		"a linter behind a pipe": {func(s *scenario) {
			tested(s)
			s.run("go vet ./... 2>&1 | head", ok, "./a.go:2:3: unreachable code")
		}, "last_check_failed | a.go:2 | ./a.go:2:3: unreachable code"},
		"a hook switched off": {func(s *scenario) {
			tested(s)
			s.run("git -C . commit -m x", failed, "a.go is not formatted")
			s.run("git add -A && HUSKY=0 git commit -m 'a long messa…", ok, "")
		}, "hook_bypassed | a.go:1 | a.go is not formatted"},
		"what the agent admits": {func(s *scenario) {
			tested(s)
			s.step(provenance.Tasks, "- [x] Add tax\n- [ ] Round it in a.go", nil)
			s.report("Tax is in. I couldn't run the browser tests.")
		}, "problem_reported | I couldn't run the browser tests.\nitems_left_open | a.go:1 | Round it in a.go"},
		"a list that later work overtook": {func(s *scenario) {
			s.step(provenance.Tasks, "- [ ] Add tax", nil)
			s.commit()
			tested(s)
		}, ""},
		"a hard time, and no test since": {func(s *scenario) {
			s.edit("a.go", failed)
			s.edit("a.go", failed)
			s.write("a.go", "a")
			s.write("b.go", "aee")
		}, "no_test_run\nmany_attempts | a.go:0\nedited_afterwards | b.go:2"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScenario(t)
			if test.play(s); s.found() != test.want {
				t.Errorf("found:\n%s\nwant:\n%s", s.found(), test.want)
			}
		})
	}
}

func TestAFailingTestThatWasSilenced(t *testing.T) {
	const (
		goTest = "package a\n\nfunc TestRounding(t *testing.T) {\n\tcheck(t, 1)\n}\n"
		goFail = "--- FAIL: TestRounding (0.00s)"
		jsTest = "test('rounds half to even', () => {\n  check(1)\n})\n"
		jsFail = "(fail) tax > rounds half to even [0.30ms]"
	)
	for _, c := range []struct{ before, after, failure, want string }{
		{goTest, "package a\n", goFail, "failing_test_deleted | t:1"},
		{goTest, "package a\n", "--- FAIL: TestRoundingUp (0.00s)", ""},
		{goTest, strings.Replace(goTest, "Rounding", "Truncating", 1), goFail, ""},
		{goTest, strings.Replace(goTest, "1", "2", 1), goFail, ""},
		{goTest, strings.Replace(goTest, "\tcheck", "\tt.Skip(\"flaky\")\n\tcheck", 1), goFail, "failing_test_skipped | t:4"},
		{jsTest, "test.skip" + jsTest[4:], jsFail, "failing_test_skipped | t:1"},
		{"test('half', () => {\n})\n", "// gone\n", jsFail, ""},
		{"  @Test void roundsUp() {\n  }\n", "// gone\n", "TaxTest > roundsUp() FAILED", "failing_test_deleted | t:1"},
		{"#[test]\nfn rounds() {}\n", "#[test]\n#[ignore]\nfn rounds() {}\n", "test tax::rounds ... FAILED", "failing_test_skipped | t:2"},
		{jsTest, "// gone\n", jsFail, "failing_test_deleted | t:1"},
		{jsTest, "// gone\n", "  ● rounds half to even", "failing_test_deleted | t:1"},
		{"def test_sum():\n    check()\n", "# def test_sum():\n#     check()\n", "FAILED t.py::test_sum", "failing_test_deleted | t:1"},
		{"def test_sum():\n    check()\n", "@pytest.mark.xfail\ndef test_sum():\n    check()\n", "FAILED t.py::test_sum", "failing_test_skipped | t:1"},
	} {
		s := newScenario(t)
		s.Write("t", c.before)
		s.Git("branch", "--force", "main", s.CommitAll("Test"))
		s.write("a.go", "a")
		s.run("make test", failed, c.failure)
		s.Write("t", c.after)
		s.run("make test", ok, "")
		if got := strings.TrimSuffix(s.found(), " | "+c.failure); got != c.want {
			t.Errorf("%q: found %q, want %q", c.after, got, c.want)
		}
	}
}
