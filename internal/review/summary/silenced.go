package summary

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/shell"
	"github.com/git-ctx/ctx/internal/shell/testcommand"
)

// This file finds what was made quiet after it complained: a test, or a hook.

var (
	declaration = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(?:def|func|fn|fun|function|void|Task) +(\w{4,}) *\(|` +
			`^\s*(?:x?it|x?test|x?describe|Deno\.test|t\.Run)(?:\.\w+)*[( ]\s*(?:"([^"]+)"|'([^']+)'|\x60([^\x60]+)\x60)`)
	})
	startsName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^ *|[.:/]|[^\pL\d ] +|^ *(?:test|[Ff]ailed|-+|not ok \d+) )$`)
	})
	endsName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:$|[(\[:/]| +(?:[(\[>›─=-]|\.\.\.|FAILED|stdout|Time|[\d.]+m?s$))`)
	})
	// A skip stands above its test's declaration, or else on or below it.
	skipAbove = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(?:@(?:pytest\.mark\.(?:skip|xfail)|unittest\.(?:skip|expectedFailure)|skip|Disabled|Ignore)|#\[ignore|\[(?:Ignore|.*\bSkip *=))`)
	})
	skipWithin = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(?:x(?:it|test|describe)\b|(?:it|test|describe|Deno\.test|pytest)\.(?:skip|todo|fixme|ignore|xfail)|t\.Skip|self\.skipTest|\$this->markTest(?:Skipped|Incomplete)|skip\b *[("'])`)
	})
)

// declared returns the name of the test, or function, that a line declares.
func declared(line string) string {
	if match := declaration().FindStringSubmatch(line); match != nil {
		return cmp.Or(match[1:]...)
	}
	return ""
}

// A failedTest is a line of output that names one.
type failedTest struct {
	step provenance.Step
	line string
}

// names reports whether a name is a whole part of the line, and not some words in another's name.
func (f failedTest) names(name string) bool {
	before, after, found := strings.Cut(f.line, name)
	return found && startsName().MatchString(before) && endsName().MatchString(after)
}

// silencedTests finds the tests that failed, and that the diff removes or skips.
func (w *work) silencedTests(files []reviewedFile) (findings []Finding) {
	var failed []failedTest
	for _, step := range w.steps {
		if step.Call.Failed() && step.Call.Action == provenance.ActionCommand {
			for _, line := range testcommand.FailingTests(step.Call.Output) {
				failed = append(failed, failedTest{step, line})
			}
		}
	}
	if len(failed) == 0 {
		return nil
	}
	add := func(kind FindingKind, name string, place Place, before func(provenance.Step) bool) {
		i := slices.IndexFunc(failed, func(f failedTest) bool {
			return name != "" && f.names(name) && before(f.step)
		})
		if i >= 0 {
			finding := w.owner(failed[i].step).findingAt(kind, failed[i].step)
			finding.Quotes, finding.Places = []string{failed[i].line}, []Place{place}
			findings = append(findings, finding)
		}
	}
	moved := map[string]bool{}
	for _, file := range files {
		for _, line := range file.Added {
			if !isComment(line.Text) {
				moved[declared(line.Text)] = true
			}
		}
	}
	for _, file := range files {
		for n, at := range file.text.Removed {
			if name := declared(file.text.Old[at]); name != "" && !moved[name] {
				if line, replaced := file.whereRemoved(at - n); !replaced {
					add(TestDeleted, name, Place{Path: file.Path, Line: line}, func(provenance.Step) bool { return true })
				}
			}
		}
	}
	for _, file := range files {
		for _, line := range file.Added {
			if name := skippedBy(file.text.New, line.Number-1); name != "" && !line.Respaced {
				add(TestSkipped, name, Place{Path: file.Path, Line: line.Number}, func(failure provenance.Step) bool {
					s := w.find(line.Source)
					return s == nil || provenance.CompareSteps(failure, s.steps[line.Call]) < 0
				})
			}
		}
	}
	return findings
}

// whereRemoved returns the new line's number at which something was removed, after so many
// lines that stay, and whether a test is declared in its place, as when one is renamed.
func (f reviewedFile) whereRemoved(staying int) (line int, replaced bool) {
	line = staying
	for n, at := range f.text.Added {
		if at-n < staying {
			line++
		}
		replaced = replaced || at-n == staying && declared(f.text.New[at]) != "" && !isComment(f.text.New[at])
	}
	return min(line+1, len(f.text.New)), replaced
}

func isComment(line string) bool { return strings.IndexAny(strings.TrimSpace(line), "#/") == 0 }

// skippedBy returns the test that a line skips, or "".
func skippedBy(lines []string, at int) string {
	const reach = 6
	step := -1
	if skipAbove().MatchString(lines[at]) {
		step = 1
	} else if !skipWithin().MatchString(lines[at]) {
		return ""
	}
	for i := at; 0 <= i && i < len(lines) && (i-at)*step <= reach; i += step {
		if name := declared(lines[i]); name != "" {
			return name
		}
	}
	return ""
}

// bypassedHooks finds a commit or push without hooks whose attempt before, with them, failed.
func (w *work) bypassedHooks(files []reviewedFile) (findings []Finding) {
	for _, s := range w.sessions {
		refused := map[string]*provenance.Call{}
		for _, step := range s.Steps {
			call := step.Call
			if call == nil || call.Action != provenance.ActionCommand || !strings.Contains(call.Target, "git") {
				continue
			}
			programs := testcommand.Programs(call.Target)
			for i, p := range programs {
				for _, verb := range []string{"commit", "push"} {
					switch {
					case !p.Runs("git", verb):
					case !skipsHooks(p, verb, programs[:i]):
						if delete(refused, verb); mayBeRefusal(call) {
							refused[verb] = call
						}
					case refused[verb] != nil && !call.Failed():
						finding, output := s.findingAt(HookBypassed, step), refused[verb].Output
						finding.Command, finding.Quotes, finding.Places = call.Target, faultsIn(output), placesNamed(output, files)
						findings = append(findings, finding)
						delete(refused, verb)
					}
				}
			}
		}
	}
	return findings
}

func skipsHooks(p *shell.Program, verb string, earlier []*shell.Program) bool {
	settings := slices.Clone(p.Before)
	for _, other := range earlier {
		if other.Name == "export" {
			settings = append(settings, other.Before...)
		}
	}
	return slices.ContainsFunc(settings, func(setting string) bool {
		return slices.Contains([]string{"HUSKY=0", "HUSKY_SKIP_HOOKS=1", "LEFTHOOK=0", "LEFTHOOK=false", "SKIP_SIMPLE_GIT_HOOKS=1"}, setting) || strings.HasPrefix(setting, "SKIP=")
	}) || slices.ContainsFunc(p.Args, func(word string) bool {
		short := verb == "commit" && strings.HasPrefix(word, "-") && strings.Contains(word, "n") && strings.Trim(word[1:], "anqsvm") == ""
		return word == "--no-verify" || short || strings.HasPrefix(strings.ToLower(word), "core.hookspath=")
	})
}

// mayBeRefusal reports whether a call failed, and not for a reason of git's own. Git
// prints nothing of its own when a hook refuses.
func mayBeRefusal(call *provenance.Call) bool {
	gitsOwn := []string{"fatal: ", "nothing to commit", "nothing added to commit", "no changes added", "pathspec", "failed to sign", "[rejected]", "paths are ignored"}
	return call.Outcome == provenance.Failed && call.Commit == "" && (call.ExitCode != 0 || strings.Contains(call.Output, "hook")) &&
		!slices.ContainsFunc(gitsOwn, func(words string) bool { return strings.Contains(call.Output, words) })
}
