package agent

import (
	"slices"
	"strings"
)

// unreadAgents sign commits too, though ctx has no reader for their logs.
var unreadAgents = []string{"aider", "amp", "devin", "jules", "openhands", "warp"}

// IsCoauthor reports whether a commit's message credits an agent in a trailer. A
// person may be called Claude too, so the address must be a program's.
func IsCoauthor(message string) bool {
	for line := range strings.Lines(strings.ToLower(message)) {
		value, credits := strings.CutPrefix(strings.TrimSpace(line), "co-authored-by:")
		if !credits {
			continue
		}
		name, address, _ := strings.Cut(strings.TrimSpace(value), "<")
		first, _, _ := strings.Cut(strings.NewReplacer("github ", "", "factory-", "", "google-labs-", "", "[", " ", "-", " ").Replace(name), " ")
		isAgent := slices.ContainsFunc(append(Names(), unreadAgents...), func(agent string) bool { return slices.Contains(strings.Split(agent, "-"), first) })
		// A person's private address at GitHub has "noreply" in its domain, and starts with their own name.
		user, domain, _ := strings.Cut(address, "@")
		isProgram := strings.Contains(user, "noreply") || strings.Contains(user, "bot") || strings.Contains(user, "agent") ||
			strings.Contains(domain, first) || strings.TrimSpace(strings.NewReplacer("coder", "", "code", "", "cli", "", "-", "").Replace(strings.TrimPrefix(name, first))) == ""
		if isAgent && isProgram {
			return true
		}
	}
	return false
}
