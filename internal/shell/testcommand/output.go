package testcommand

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A runner is the way in which a test runner reports. Each pattern starts at the
// start of a line. What it matches goes into notes, so it takes in no free text.
type runner struct {
	// programs print one passed line for their whole run. Where there are none, it
	// covers only a part, such as a package, or failures may follow it.
	programs []string
	passed   pattern   // nil if no line proves a pass
	failed   []pattern // the most telling first; each has one of the failureWords
}

var failureWords = []string{"fail", "error", "cancelled", "timed out"}

var runners = sync.OnceValue(func() []runner {
	const (
		some  = `[1-9]\d*`
		other = `(, \d+ (passed|skipped|todo))*` // counts that follow jest's first
		// tally is figures, and the few words with which any runner sums up.
		tally = `([^\pL]|\b(?i:tests?|specs?|examples?|cases?|suites?|steps|build|summary|total|executed|out|of|with|and|pass(ed|es)?|succe(ss|eded)|skipped)\b)*`
	)
	describe := func(programs, passed string, failed ...string) runner {
		r := runner{programs: strings.Fields(programs)}
		if passed != "" {
			r.passed = anyOf(passed)
		}
		for _, source := range failed {
			r.failed = append(r.failed, anyOf(source))
		}
		return r
	}
	return []runner{
		describe("pytest py.test",
			`\d+ passed(, \d+ (skipped|deselected|xfailed|xpassed|warnings?|subtests passed))* in [\d.]+s`,
			`(\d+ [a-z ]+, )*`+some+` (failed|errors?)(, \d+ [a-z ]+)* in [\d.]+s`, `FAILED \S+\.py::[\w:]+`),
		describe("unittest manage.py", `Ran `+some+` tests? in [\d.]+s\nOK\b`, `FAILED \((failures|errors)=\d+(, [a-z ]+=\d+)*\)`),
		// Jest and Vitest count a file that does not load only among the files.
		describe("jest", `Test Suites: +(\d+ skipped, )?\d+ passed, (\d+ of )?\d+ total`,
			`Tests: +\d+ failed`+other+`, \d+ total`, `Test Suites: +\d+ failed`+other+`, (\d+ of )?\d+ total`, ` ?FAIL +\S+\.(test|spec)\.[cm]?[jt]sx?`),
		describe("vitest", ` *Test Files +\d+ passed( \| \d+ skipped)? \(\d+\)`,
			` *(Tests|Test Files) +\d+ failed( \| \d+ [a-z ]+)* \(\d+\)`, ` *Errors +\d+ errors?$`),
		describe("bun", ` *0 fail$`, ` *`+some+` (fail|errors?)$`, ` *`+some+` tests? failed:$`, `\(fail\)`),
		describe("deno", `ok \| `+some+` passed( \(\d+ steps?\))? \| 0 failed`, `FAILED \| \d+ passed( \(\d+ steps?\))? \| \d+ failed`, `error: Test failed`),
		// Playwright's last lines list its failures, so a short tail has their names without their number.
		describe("", ` *`+some+` passed \([\d.]+m?[smh]\)$`, `  `+some+` failed$`),
		describe("", ` *`+some+` passing \(\d+m?s?\)$`, ` *`+some+` failing$`), // Mocha
		describe("", `[#ℹ] fail 0$`, `[#ℹ] (fail|cancelled) `+some+`$`),        // node --test
		// With a failure in any package, go test's last line is FAIL.
		describe("", `ok\s+\S+\s+([\d.]+s|\(cached\))`,
			`--- FAIL: \w+`, `FAIL\s+\S+\s+([\d.]+s|\[(build|setup) failed\])`, `FAIL$`),
		// With a failure in any target, cargo test's last lines are an error.
		describe("", `test result: ok\. \d+ passed; 0 failed`,
			`test result: FAILED\. \d+ passed; \d+ failed`, `error: (test|doctest|test run|\d+ targets?) failed`),
		describe("cargo", ` *Summary \[ *[\d.]+s\] \d+ tests? run: \d+ passed( \([\w, ]+\))?, \d+ skipped$`, // nextest
			` *Summary \[ *[\d.]+s\] [\d/]+ tests? run: \d+ passed( \([\w, ]+\))?, \d+ (failed|timed out)`),
		// Maven's counts for one class, which have a time, include failures that a rerun mends.
		describe("mvn mvnw", `\[INFO\] BUILD SUCCESS$`,
			`(\[ERROR\] )?Tests run: \d+, Failures: (`+some+`, Errors: \d+|0, Errors: `+some+`), Skipped: \d+(, Flakes: \d+)?$`,
			`\[ERROR\] Failed to execute goal [\w.:-]+ \([\w-]+\) on project [\w.-]+: There are test failures`),
		describe("gradle gradlew", `BUILD SUCCESSFUL in [\dhms ]+$`, `\d+ tests? completed, \d+ failed`, `> There were failing tests`),
		describe("rspec", some+` examples?, 0 failures(, \d+ pending)?$`,
			`\d+ examples?, (`+some+` failures?|0 failures(, \d+ pending)?, \d+ errors? occurred)`),
		describe("rails", some+` runs, \d+ assertions, 0 failures, 0 errors`, // Minitest
			`\d+ runs, \d+ assertions, (`+some+` failures, \d+|0 failures, `+some+`) errors`),
		describe("phpunit paratest", `OK \(\d+ tests?, \d+ assertions?\)|OK, but (there were issues|incomplete|some tests were skipped)`,
			`Tests: \d+, Assertions: \d+, (Errors|Failures): \d+`),
		describe("pest artisan", ` *Tests: +(\d+ (skipped|todos?|risky|incomplete|deprecated|warnings?), )*\d+ passed( \(\d+ assertions\))?$`,
			` *Tests: +(\d+ [a-z]+, )*`+some+` failed`),
		describe("ctest", `100% tests passed, 0 tests failed out of \d+`, `\d+% tests passed, `+some+` tests failed out of \d+`),
		// With VSTest, dotnet test reports on each project alone, and that proves no pass.
		describe("dotnet", `Test run summary: Passed!|Test summary: total: \d+, failed: 0, succeeded: `+some,
			`Failed! +- Failed: +\d+, Passed: +\d+`, `Test run summary: Failed!`, `Test summary: total: \d+, failed: `+some, `Test Run Failed\.`),
		describe("", "", tally+`\b`+some+` (tests? )?(?i:fail(ed|s|ures?))([ ,.;)]|$)`, tally+`(Some tests failed|\*\* TEST FAILED|\[ FAIL `+some+`)`),
	}
})

var (
	colour = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[\d;]*[mK]`) })
	// lead is an agent's label for the output, a task runner's for a task, and the rule before pytest's summary.
	lead = anyOf(`((Output|Stdout|Stderr): )?(\[[a-z][\w:-]*\] |[\w@/-]+(:[a-z]| test)[\w:-]*: )?(=+ )?`)
	// noTests is what a runner says when it ran none, and someTests when it ran any.
	noTests = anyOf(`(ok|\?)\s+\S+\s.*\[no test(s to run| files)\]`, `No tests? (files )?(found|executed)`, `Ran 0 tests`, ` *0 passing`, `[#ℹ] tests 0$`,
		`\d+ (skipped|deselected)(, \d+ (deselected|warnings?))* in [\d.]+s`, `test result: ok\. 0 passed; 0 failed; \d+ ignored; 0 measured; [1-9]\d* filtered out`,
		`\[INFO\] (No tests to run|Tests are skipped)`, `No test (matches|is available)`, ` *Tests:? +\d+ skipped(, \d+ total| \(\d+\))$`, ` *0 pass$`, `0 examples, 0 failures`)
	someTests          = anyOf(`ok\s+\S+\s+([\d.]+s|\(cached\))`, `test result: ok\. [1-9]`, `(\[\w+\] )?Tests run: [1-9]`, `Passed! `, `.*\b[1-9]\d* pass`, `\[…\]`, `.*truncated`)
	listedByPlaywright = anyOf(`    (\[[\w -]+\] › )?\S+:\d+:\d+ › `)
	// saysNothing ends the lines of go test's packages that ran no test, and of an agent's empty fields.
	saysNothing = []string{"[no test files]", "[no tests to run]", "(none)", "(empty)"}
	alarms      = []string{"error", "fail", "fatal", "panic", "***", "killed", "terminated", "interrupt", "timed out", "abort", "truncated", "…"}
)

// WithoutColours returns an output without the codes that colour it in a terminal.
func WithoutColours(output string) string {
	if !strings.Contains(output, "\x1b[") {
		return output
	}
	return colour().ReplaceAllString(output, "")
}

// PlainLines returns an output's lines without colours and labels.
func PlainLines(output string) (lines []string) {
	for line := range strings.Lines(WithoutColours(output)) {
		lines = append(lines, strings.TrimRight(line[len(lead.find(line)):], " \t\r\n"))
	}
	return lines
}

// reportLines returns the lines of an output that may say something about tests.
func reportLines(output string) (lines []string) {
	for _, line := range PlainLines(output) {
		switch last := len(lines) - 1; {
		case line == "" || slices.ContainsFunc(saysNothing, func(end string) bool { return strings.HasSuffix(line, end) }):
		case last >= 0 && strings.HasPrefix(line, "OK") && strings.HasPrefix(lines[last], "Ran "):
			lines[last] += "\n" + line // unittest's OK means nothing alone
		default:
			lines = append(lines, line)
		}
	}
	return lines
}

func lastMatch(lines []string, wanted pattern) (match string, after []string) {
	for i := len(lines) - 1; i >= 0; i-- {
		if match = wanted.find(lines[i]); match != "" {
			return match, lines[i+1:]
		}
	}
	return "", nil
}

func mentions(text string, words []string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// failureIn returns any runner's words for a failure.
func failureIn(lines []string) string {
	lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !mentions(line, failureWords) })
	for _, runner := range runners() {
		for _, pattern := range runner.failed {
			if match, _ := lastMatch(lines, pattern); match != "" {
				return match
			}
		}
	}
	return ""
}

// noTestsIn returns a runner's words for having run no test.
func noTestsIn(output string, lines []string) string {
	if some, _ := lastMatch(lines, someTests); some != "" || failureIn(lines) != "" {
		return ""
	}
	match, _ := lastMatch(PlainLines(output), noTests)
	return match
}

// summaryIn returns a program's words for a pass of its whole run.
func summaryIn(lines []string, program string) (match string) {
	if i := slices.IndexFunc(runners(), func(r runner) bool { return slices.Contains(r.programs, program) }); i >= 0 {
		match, _ = lastMatch(lines, runners()[i].passed)
	}
	return match
}

// passAtEnd returns any runner's words for a pass, if only a few harmless lines,
// such as its timings, follow them.
func passAtEnd(lines []string) string {
	const maxAfter = 6
	if listing, _ := lastMatch(lines, listedByPlaywright); listing != "" {
		return ""
	}
	lines = lines[max(0, len(lines)-1-maxAfter):]
	for _, runner := range runners() {
		match, after := lastMatch(lines, runner.passed)
		if match != "" && !mentions(strings.Join(after, "\n"), alarms) {
			return match
		}
	}
	return ""
}
