package capture

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/pathname"
)

var (
	toolWord     = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+`)
	readingWords = strings.Fields("read get list find search grep view show open inspect check analyze analyse lsp diagnostics lints info outline hover send upload")
	writingWords = strings.Fields("write edit replace insert create update patch apply append delete remove rename fix set")
)

// onlyLooks guesses from a tool's name, less its server's, that it changes no file.
func onlyLooks(tool string) bool {
	parts := strings.Split(tool, "__")
	words := toolWord.FindAllString(parts[len(parts)-1], -1)
	hasAny := func(wanted []string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, strings.ToLower(word)) })
	}
	return hasAny(readingWords) && !hasAny(writingWords)
}

// unknownTool describes a call since the parent commit that ctx cannot read, and that
// was aimed at a file whose change is unexplained. It returns "" if there is none.
func (e explanation) unknownTool(s subject) string {
	if len(e.open) == 0 || e.edits == nil {
		return ""
	}
	roots, open := pathname.NewRoots(e.edits.Roots()), pathsOf(e.open)
	for _, session := range e.edits.Sessions() {
		for _, step := range session.Steps {
			call := step.Call
			if call == nil || call.Action != provenance.ActionOther || call.Outcome == provenance.Failed || step.Time.Before(s.parent) || step.Time.After(s.until) {
				continue
			}
			if file, inside := roots.Relative(call.Target); inside && slices.Contains(open, file) && !onlyLooks(call.Tool) {
				return fmt.Sprintf("%s used %s, a tool that ctx does not know, on %s", agent.DisplayName(session.Agent), call.Tool, file)
			}
		}
	}
	return ""
}
