package testcommand

import (
	"os"
	"strings"
	"testing"
)

const (
	goPassed     = "ok  \tx.y/m/b\t0.006s\n?   \tx.y/m/c\t[no test files]\n"
	pytestPassed = "..s\n=========== 2 passed, 1 skipped, 1 warning in 0.01s ===========\n"
	jestPassed   = "Test Suites: 1 passed, 1 total\nTests:       1 passed, 1 total\nSnapshots:   0 total\nTime:        1.227 s\nRan all test suites.\n"
	cargoPassed  = "running 1 test\ntest result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s\n\n"
)

func TestTheRunnersWordsDecideWhereTheStatusCannot(t *testing.T) {
	for want, cases := range map[Result][][3]string{ // command, output, verdict
		Passed: {
			{"go vet ./... && go test ./... 2>&1 | tail -5", goPassed, "ok  \tx.y/m/b\t0.006s"},
			{"go test ./... | tee log", "Stdout: ok  \tm\t(cached)\r\nStderr: (empty)\nError: (none)\nExit Code: 0", "ok  \tm\t(cached)"},
			{"pytest | grep passed", pytestPassed, "2 passed, 1 skipped, 1 warning in 0.01s"},
			{"uv run pytest -q > log; tail log; git status", "1 passed, 1 xfailed in 65.10s (0:01:05)\n M errors.py", "1 passed, 1 xfailed in 65.10s"},
			{"python -m unittest 2>&1 | tail -3", "Ran 2 tests in 0.000s\n\nOK (skipped=1)\n", "Ran 2 tests in 0.000s\nOK"},
			{"npm test 2>&1 | tail", jestPassed, "Test Suites: 1 passed, 1 total"},
			{"npx vitest run | head -40", "\x1b[2m Test Files \x1b[22m \x1b[1m\x1b[32m1 passed\x1b[39m\x1b[22m\x1b[90m (1)\x1b[39m\n", "Test Files  1 passed (1)"},
			{"npx mocha | tail", "  ✔ a\n\n  1 passing (3ms)\n\n", "1 passing (3ms)"},
			{"node --test | tail", "# pass 1\n# fail 0\n# cancelled 0\n# skipped 0\n# todo 0\n# duration_ms 253.5\n", "# fail 0"},
			{"cargo test 2>&1 | tail", cargoPassed, "test result: ok. 1 passed; 0 failed"},
			{"cargo nextest run 2>&1 | grep Summ", "     Summary [   0.003s] 2 tests run: 2 passed, 0 skipped", "Summary [   0.003s] 2 tests run: 2 passed, 0 skipped"},
			{"mvn test | grep -E 'Tests run|BUILD'", "[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 0.016 s <<< FAILURE!\n" +
				"[WARNING] Tests run: 1, Failures: 0, Errors: 0, Skipped: 0, Flakes: 1\n[INFO] BUILD SUCCESS", "[INFO] BUILD SUCCESS"},
			{"./gradlew test | tail", "BUILD SUCCESSFUL in 1m 3s\n4 actionable tasks: 4 executed", "BUILD SUCCESSFUL in 1m 3s"},
			{"bundle exec rspec | tail", "5 examples, 0 failures, 1 pending\n\nRandomized with seed 1", "5 examples, 0 failures, 1 pending"},
			{"rake test | tail", "4 runs, 4 assertions, 0 failures, 0 errors, 0 skips", "4 runs, 4 assertions, 0 failures, 0 errors"},
			{"vendor/bin/phpunit | tail", "OK (1 test, 2 assertions)", "OK (1 test, 2 assertions)"},
			{"ctest | tail", "100% tests passed, 0 tests failed out of 5\n\nTotal Test time (real) = 0.66 sec", "100% tests passed, 0 tests failed out of 5"},
		},
		Failed: {
			{"go test ./... | head", "--- FAIL: TestA (0.00s)\n    a_test.go:3: got 1\nFAIL\nFAIL\tx.y/m/a\t0.010s\n" + goPassed, "--- FAIL: TestA"},
			{"go test ./... | grep FAIL", "FAIL\tx.y/m/a [setup failed]\nFAIL\n", "FAIL\tx.y/m/a [setup failed]"},
			{"go test ./... | tail -3", goPassed + "FAIL\n", "FAIL"},
			{"pytest a | tail; pytest b | tail", "1 failed, 1 passed in 0.03s\n" + pytestPassed, "1 failed, 1 passed in 0.03s"},
			{"pytest | tail -1", "==== 3 passed, 1 error in 0.10s ====", "3 passed, 1 error in 0.10s"},
			{"pytest | grep FAILED", "FAILED test_a.py::T::test_bad[hunter2] - AssertionError", "FAILED test_a.py::T::test_bad"},
			{"./run_tests.sh || true", "Ran 3 tests in 0.001s\n\nFAILED (failures=1, skipped=1)", "FAILED (failures=1, skipped=1)"},
			{"npx jest | tail", "Test Suites: 1 failed, 1 passed, 2 total\nTests:       1 passed, 1 total", "Test Suites: 1 failed, 1 passed, 2 total"},
			{"yarn test | head", "FAIL src/cart.test.tsx\n  ● adds", "FAIL src/cart.test.tsx"},
			{"vitest | tail", " Test Files  2 failed | 1 passed (3)\n      Tests  1 failed | 1 passed (2)", "Tests  1 failed | 1 passed (2)"},
			{"vitest | tail", " Test Files  1 passed (1)\n      Tests  1 passed (1)\n     Errors  1 error", "Errors  1 error"},
			{"mocha | head", "  1 passing (9ms)\n  1 failing\n", "1 failing"},
			{"node --test | tail", "ℹ fail 0\nℹ cancelled 1\n", "ℹ cancelled 1"},
			{"cargo test 2>&1 | tail -2", "\nerror: test failed, to rerun pass `--lib`", "error: test failed"},
			{"cargo test | grep result", cargoPassed + "test result: FAILED. 0 passed; 1 failed; 0 ignored", "test result: FAILED. 0 passed; 1 failed"},
			{"cargo nextest run | tail", "  Summary [   0.2s] 3 tests run: 1 passed, 1 failed, 1 skipped", "Summary [   0.2s] 3 tests run: 1 passed, 1 failed"},
			{"mvn test | tail", "[ERROR] Tests run: 2, Failures: 0, Errors: 1, Skipped: 0\n[INFO] BUILD SUCCESS", "[ERROR] Tests run: 2, Failures: 0, Errors: 1, Skipped: 0"},
			{"gradle test | tail", "4 tests completed, 1 failed\n\n> Task :test FAILED", "4 tests completed, 1 failed"},
			{"rspec | tail", "3 examples, 0 failures, 1 error occurred outside of examples", "3 examples, 0 failures, 1 error occurred"},
			{"rails test | tail", "4 runs, 4 assertions, 0 failures, 2 errors, 0 skips", "4 runs, 4 assertions, 0 failures, 2 errors"},
			{"phpunit | tail", "FAILURES!\nTests: 2, Assertions: 2, Failures: 1.", "Tests: 2, Assertions: 2, Failures: 1"},
			{"ctest | tail", "80% tests passed, 1 tests failed out of 5", "80% tests passed, 1 tests failed out of 5"},
			{"make test | tail", pytestPassed + "make: *** [test] Error 1", "make: *** [test] Error 1"},
			{"mise run test 2>&1 | tail", "[test] --- FAIL: TestA (0.00s)\n[test] ERROR task failed", "--- FAIL: TestA"},
			{"go build ./... 2>&1 | head", "# x.y/m\n./cart.go:12:3: undefined: tax", "./cart.go:12:3: undefined: tax"},
			{"cargo clippy 2>&1 | tail", "error[E0308]: mismatched types\n --> src/a.rs:2:5\nerror: could not compile `a`", "--> src/a.rs:2:5"},
			{"dotnet test | tail", "Test run summary: Failed!\n  total: 2\n  failed: 1", "Test run summary: Failed!"},
			{"php artisan test | tail", "  Tests:    1 failed, 1 passed (2 assertions)", "Tests:    1 failed"},
			{"dotnet test | tail", "Failed!  - Failed:     1, Passed:     0, Skipped:     0", "Failed!  - Failed:     1, Passed:     0"},
			{"mix test | tail", "Finished in 0.1 seconds\n3 tests, 1 failure", "3 tests, 1 failure"},
			{"swift test | tail", "\t Executed 3 tests, with 2 failures (0 unexpected) in 0.1 (0.1) seconds", "Executed 3 tests, with 2 failures"},
			{"bazel test //... | tail", "Executed 2 out of 2 tests: 1 test passes and 1 fails locally.", "1 test passes and 1 fails"},
			{"npx ng test | tail", "TOTAL: 1 FAILED, 3 SUCCESS", "TOTAL: 1 FAILED"},
			{"npx ava | tail", "  1 test failed", "1 test failed"},
			{"flutter test | tail", "00:02 +3 -1: Some tests failed.", "Some tests failed"},
			{"xcodebuild test | tail", "** TEST FAILED **", "** TEST FAILED"},
			{"pnpm -r test | tail", "packages/cart test:  Test Files  1 failed | 1 passed (2)", "Test Files  1 failed | 1 passed (2)"},
		},
		Unknown: {
			{"mix test | tail", "retrying item 3 failed\n10 tests, 0 failures"},
			{"Invoke-Pester | tail", "Tests Passed: 3 Failed: 0"},
			{"git stash && pytest | tail; git stash pop", "1 failed in 0.03s"},
			{"npx playwright test | tail -2", "    a.spec.js:1:80 › b\n  1 passed (1.1s)\n"},
			{"cargo test nosuch", "running 0 tests\ntest result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 4 filtered out", "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 4 filtered out"},
			{"go test ./docs", "?   \tx.y/m/c\t[no test files]\n", "?   \tx.y/m/c\t[no test files]"},
			{"pytest | tail", ""},
			{"pytest | tail", "3 deselected in 0.01s", "3 deselected in 0.01s"},
			{"python -m unittest | tail -1", "OK"},
			{"pytest | tail; git stash; pytest | tail", pytestPassed + "1 failed in 0.03s"},
			{"pytest a | head -1; pytest b | tail", pytestPassed},
			{"go test ./... | head -2", goPassed},
			{"go test ./... | grep ok | tail", goPassed},
			{"go test ./... > log; head -2 log", goPassed},
			{"timeout 60 go test ./... | tail", goPassed},
			{"go test ./... | tail", goPassed + "[…]\nmore"},
			{"go test -run Z . | tail", "ok  \tx.y/m/b\t0.008s [no tests to run]", "ok  \tx.y/m/b\t0.008s [no tests to run]"},
			{"go test -v . | tail -1", "    a_test.go:3: FAIL\n    --- FAIL: TestInner"},
			{"cargo test | grep ok", cargoPassed},
			{"jest | grep Tests:", "Tests:       1 passed, 1 total"},
			{"mocha | grep passing", "  1 passing (9ms)"},
			{"make test 2>/dev/null | tail", pytestPassed},
			{"make test | tail", pytestPassed + strings.Repeat("another suite\n", 7)},
			{"npm test --workspaces | tail", jestPassed},
			{"./run_tests.sh | tail", pytestPassed},
			{"./gradlew assemble && ./gradlew test | head -1", "BUILD SUCCESSFUL in 3s"},
			{"dotnet test | tail -1", "Passed!  - Failed:     0, Passed:     3"},
		},
	} {
		for _, c := range cases {
			command, output, verdict := c[0], c[1], c[2]
			evidence := strings.Join(Evidence(command, output), "\n")
			if !strings.Contains(evidence, verdict) || want != Failed && strings.TrimSpace(evidence) != verdict {
				t.Errorf("%s: kept %q, want %q", command, evidence, verdict)
			}
			for _, kept := range []string{output, evidence} {
				if got := resultOf(command, Passed, kept); got != want {
					t.Errorf("%s: %s from %q, want %s", command, got, kept, want)
				}
			}
		}
	}
}

func TestAStatusIsNotAlwaysTheTests(t *testing.T) {
	for _, c := range []struct {
		command, output string
		status, want    Result
	}{
		{"pytest", "1 failed in 0.03s", Passed, Passed},
		{"pytest", pytestPassed, Failed, Failed},
		{"pytest | tail", pytestPassed, Unknown, Unknown},
		{"pytest && git push", pytestPassed, Failed, Unknown},
		{"pytest && git push", "1 failed in 0.03s", Failed, Failed},
	} {
		if got := resultOf(c.command, c.status, c.output); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
	if got := Evidence("pytest", pytestPassed); got != nil {
		t.Errorf("kept %q, though the status tells", got)
	}
}

func resultOf(command string, status Result, output string) Result {
	return ResultOf(Runs(command, "", status, output))
}

// The samples are what the real programs printed, with a short path for their folder.
func TestRealOutputBehindAPipe(t *testing.T) {
	for sample, c := range map[string]struct{ command, fault string }{
		"bun": {"bun test", "(fail) tax > rounds half to even"}, "deno": {"deno test", "rounds half to even"},
		"vitest": {"npx vitest run", "rounds half to even"}, "playwright": {"npx playwright test", "rounds half to even"},
		"phpunit": {"php vendor/bin/phpunit", "TaxTest::testRoundsHalfToEven"}, "maven": {"mvn test", "roundsHalfToEven"},
		"gradle": {"./gradlew build", "TaxTest > roundsHalfToEven"}, "tsc": {"npx tsc --noEmit", "tax.ts(1,7): error TS2322"},
		"dotnet": {"dotnet build", "Program.cs(1,12): error CS0029"},
		"eslint": {"npm run lint", "'rate' is not defined"}, "ruff": {"uv run ruff check", "I001"}, "mypy": {"python -m mypy .", "tax.py:2: error"},
	} {
		for _, want := range []Result{Failed, Passed} {
			if want == Passed && !RunsTests(c.command) {
				continue
			}
			output, err := os.ReadFile("testdata/" + sample + "-" + string(want) + ".txt")
			if err != nil {
				t.Fatal(err)
			}
			command := c.command + " 2>&1 | tail -60"
			evidence := Evidence(command, string(output))
			kept := strings.Join(evidence, "\n")
			if whole, short := resultOf(command, Passed, string(output)), resultOf(command, Passed, kept); whole != want || short != want {
				t.Errorf("%s is %s, and %s from %q; want %s", sample, whole, short, kept, want)
			} else if want == Failed && (!strings.Contains(evidence[0], c.fault) || strings.Contains(kept, "on purpose")) {
				t.Errorf("%s: kept %q, want %q first and no noise", sample, kept, c.fault)
			}
		}
	}
}

func TestALintersCountIsNotAlwaysAFailure(t *testing.T) {
	for _, output := range []string{"Found 3 errors (3 fixed, 0 remaining).", "✖ 2 problems (0 errors, 2 warnings)", "0 issues.", "a.c:1:2: warning: unused"} {
		if got := resultOf("make lint | tail", Passed, output); got != Passed {
			t.Errorf("%q is %s", output, got)
		}
	}
}
