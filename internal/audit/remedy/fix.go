package remedy

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/audit/facts"
	"github.com/git-ctx/ctx/internal/provenance"
)

// lookAhead is the number of steps after a failure in which its fix is sought.
const lookAhead = 24

// A fix is a command that worked in place of one that failed, or that prepared for it.
type fix struct {
	failed, worked string
	prepares       bool
}

func (f fix) change() string {
	if f.prepares {
		return facts.Program(f.worked)
	}
	return fmt.Sprint(without(f.failed, f.worked), without(f.worked, f.failed))
}

// without returns the words of a that b lacks.
func without(a, b string) []string {
	others := strings.Fields(b)
	return slices.DeleteFunc(strings.Fields(a), func(word string) bool { return slices.Contains(others, word) })
}

var (
	// scenery says where a command runs, and how much of its output is shown.
	scenery = regexp.MustCompile(`^cd /\S+ && |( 2>&1)?( \| (head|tail)( -n)? -?\d+)?$`)
	// forcing gets past a check, hides a failure, or throws work away.
	forcing = regexp.MustCompile(`^(sudo|rm|-[dfrx]*f[dfrx]*|--(force|no-verify|insecure|break-|skip|ignore).*|\|\|?|.*;|(SKIP|HUSKY)=.*)$`)
	// discarding undoes changes to files. Other programs use these words for harmless things.
	discarding = regexp.MustCompile(`\bgit (reset|clean|restore|checkout (\S+ )?(--|\.)( |$))`)
	// distrust is a failed check of who is at the other end, or of who signed.
	distrust = regexp.MustCompile(`(?i)certificate|\b(ssl|tls|gpg|x509)\b|host key`)
)

func commandOf(call *provenance.Call) string {
	return scenery.ReplaceAllString(strings.TrimSpace(call.Target), "")
}

// findFix looks past the failure that steps start with. It stops at an edit or a
// prompt, since whatever works after that may be due to it.
func findFix(steps []provenance.Step, failed, message string, quote func(provenance.Step, string) string) (found fix, ok bool) {
	var between []string
	for _, step := range steps[1:min(len(steps), lookAhead)] {
		call := step.Call
		if step.Thread != steps[0].Thread {
			continue
		} else if step.Kind == provenance.Prompt || call != nil && call.Action == provenance.ActionEdit {
			break
		} else if call == nil || call.Action != provenance.ActionCommand || call.Outcome != provenance.Succeeded || call.Failed() {
			continue
		}
		worked := quote(step, commandOf(call))
		usable := worked != "" && !discarding.MatchString(worked) && !slices.ContainsFunc(without(worked, failed), forcing.MatchString)
		switch {
		case worked == failed && len(between) == 1:
			return fix{failed, between[0], true}, between[0] != ""
		case worked == failed:
			return found, ok
		case facts.OnlyLooks(call.Target) && !facts.OnlyLooks(failed):
		case !usable:
			between = append(between, "")
		default:
			if between = append(between, worked); !ok && replaces(failed, worked, message) {
				found, ok = fix{failed: failed, worked: worked}, true
			}
		}
	}
	return found, ok
}

// replaces tells another way to do the same from another thing to do.
func replaces(failed, worked, message string) bool {
	a, b := strings.Fields(failed), strings.Fields(worked)
	start, end := sharedEnds(a, b)
	removed, added := without(failed, worked), without(worked, failed)
	isOption := func(word string) bool { return strings.HasPrefix(word, "-") }
	blamed := func(word string) bool {
		word, _, _ = strings.Cut(strings.Trim(word, `-"'`), "=")
		return len(word) > 1 && strings.Contains(message, word)
	}
	switch {
	case start == 0 && end > 0: // another program or wrapper, for the same arguments
		return end == min(len(a), len(b)) || len(a)-end == 1 || slices.ContainsFunc(removed, blamed)
	case start == 0:
		return len(a) == 1 && len(b) == 1 && strings.Contains(worked, failed)
	case len(removed) == 0:
		return slices.ContainsFunc(added, isOption)
	}
	// An error that names a file is about that file, and another file is other work.
	return slices.ContainsFunc(removed, func(word string) bool { return blamed(word) && (isOption(word) || !strings.ContainsAny(word, "/.")) })
}
