package testcommand

import (
	"slices"
	"strings"
)

var (
	// failingTest is a line that names a test that failed.
	failingTest = anyOf(
		` *--- FAIL: `, `(FAILED|ERROR) \S+\.py\b`, `(FAIL|ERROR): \w+ \(`, `\(fail\) `, ` *(✗|✘|×|✕|⨯) +\S`, ` *✖ .*ms\)$`, ` *not ok \d+ `, ` *FAIL(ED)? +\S.* > `,
		` *● .* › `, `  ● \S+ \S`, `.+ \.\.\. FAILED\b`, `.+ => \S+:\d+:\d+$`, `(  \d+\)|   ) (\[[\w -]+\] › )?\S+:\d+:\d+ › `, `\d+\) [\w\\]+::\w+`, `rspec \./`,
		`\[ERROR\] +\w+\.\w+:\d+ `, `.*<<< (FAILURE|ERROR)!$`, `\S+ > .+ FAILED$`, ` *[Ff]ailed \S.* [\[(][<\d][\d ms]*[\])]$`, `---- \S+ stdout ----`)
	// compilerError is a line in which a compiler or a linter places an error.
	compilerError = anyOf(
		`\S.*\(\d+,\d+\): error \w+`, `\S+\.\w+:\d+(:\d+)?(:| -) (fatal )?error\b`, `\S+\.go:\d+:\d+: `, `\S+\.py:\d+:\d+: [A-Z]+\d+ `, `error\[E\d+\]`,
		` +\d+:\d+ +error  `, `\[ERROR\] \S+:\[\d+,\d+\]`, `e: \S+\.kts?:`, `(error: )?TS\d+ \[ERROR\]`, `[A-Z]+\d{3,4} (\[\*\] )?[A-Z\x60]`)
	// broke is the verdict of a compiler, a linter or the tool that ran them.
	broke = anyOf(
		`Found [1-9]\d* errors?(\.$| in | \(\d+ fixed, [1-9])`, `✖ \d+ problems? \([1-9]\d* errors?`, `[1-9]\d* issues?:$`, `error: could not compile`,
		`(\[INFO\] )?BUILD FAIL(URE|ED)`, `Build FAILED`, `g?make(\[\d+\])?: \*\*\* .*Error \d+$`, `error: script "[\w:-]+" exited with code \d+`,
		`npm (error|ERR!) (Lifecycle script|Test failed)`, `.?ELIFECYCLE`, `error Command failed with exit code \d+`, `ERROR task failed`, `error: Type checking failed`)
	passingTest = anyOf(` *(\(pass\)|✓|✔|--- PASS|=== RUN|PASS|ok )`)
)

// breakIn returns the words that show that a compiler or a linter failed.
func breakIn(lines []string) string {
	if match, _ := lastMatch(lines, broke); match != "" {
		return match
	}
	if i := slices.IndexFunc(lines, compilerError.matches); i >= 0 {
		return lines[i]
	}
	return ""
}

// FailingTests returns the lines of an output that name a test that failed.
func FailingTests(output string) []string {
	return slices.DeleteFunc(PlainLines(output), func(line string) bool { return !failingTest.matches(line) })
}

// Faults returns the lines of an output that tell most of what failed, best first: the
// first failing test or compiler's error, what was said of it, the verdict, and the other
// failures. Errors that passing tests print are not among them.
func Faults(output string) []string {
	const most = 40
	lines := PlainLines(output)
	var faults []string
	add := func(line string) {
		if line != "" && len(faults) < most && !starts(faults, line) {
			faults = append(faults, line)
		}
	}
	verdict := failureIn(lines)
	if verdict == "" {
		verdict, _ = lastMatch(lines, broke)
	}
	for i, line := range lines {
		if failingTest.matches(line) || compilerError.matches(line) {
			first := len(faults) == 0
			if add(line); first {
				add(messageOf(lines, i))
				add(verdict)
			}
		}
	}
	add(verdict)
	return faults
}

// starts reports whether any of some lines is a text, or starts with its words.
func starts(lines []string, text string) bool {
	return slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line+" ", text+" ") })
}

// messageOf returns the line that says why the test that lines[at] names failed, or "".
func messageOf(lines []string, at int) string {
	const reach = 12
	step := 1
	if strings.HasPrefix(lines[at], "(fail)") { // Bun names a test after its error
		step = -1
	}
	for i := at + step; 0 <= i && i < len(lines) && (i-at)*step <= reach && !passingTest.matches(lines[i]); i += step {
		line := strings.TrimSpace(lines[i])
		switch {
		case compilerError.matches(lines[at]):
			if strings.HasPrefix(line, "--> ") { // rustc and Ruff give the place a line of its own
				return line
			}
			return ""
		case strings.Contains(line, " | ") || failingTest.matches(lines[i]): // quoted code, or another test
		case mentions(line, []string{"error:", "assert", "exception", "panic", "_test.go:"}):
			return line
		}
	}
	return ""
}
