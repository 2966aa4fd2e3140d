package cli

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/disk"
	"github.com/git-ctx/ctx/internal/hint"
	"github.com/git-ctx/ctx/internal/install"
	"github.com/git-ctx/ctx/internal/privacy"
	"github.com/git-ctx/ctx/internal/terminal"
	"github.com/git-ctx/ctx/notes"
)

// An initReport is what ctx init did, and what stays private.
type initReport struct {
	global        bool
	root          string
	cfg           config.Config
	hooks         install.Result
	destination   privacy.Destination
	notShared     error
	agentHooks    bool // were asked for
	agentSettings string
	workflow      string
}

func (r initReport) draw(s screen) error {
	lines := append(r.hookLines(), r.sharingLine())
	if r.cfg.Trailer {
		lines = append(lines, "The Agent-Session trailer in a commit's message is always public.")
	}
	lines = append(lines, "git push --mirror sends every note, shared or not.")
	if r.agentSettings != "" {
		lines = append(lines, "Added a hook to "+r.agentSettings+".")
	} else if r.agentHooks {
		lines = append(lines, "No agent on this machine lacks a hook.")
	}
	if r.workflow != "" {
		lines = append(lines, "Commit "+r.workflow+" to get a comment on each pull request. It needs shared notes.")
	}
	s.printf("%s\n", terminal.Escape(strings.Join(lines, "\n")))
	return nil
}

func (r initReport) hookLines() []string {
	where := "git's config"
	if r.hooks.Dir != "" {
		where = shortPath(r.root, r.hooks.Dir)
	}
	if r.hooks.Managers != nil {
		where += ", beside " + strings.Join(r.hooks.Managers, " and ")
	}
	lines := []string{"Installed hooks in " + where + "."}
	switch {
	case r.hooks.NewOnly:
		return append(lines, "They reach only new repositories and clones. Run ctx init in each one that you have already.")
	case r.hooks.AwaitsHusky:
		return append(lines, "They will not run in this work tree until you set husky up in it: npx husky")
	case r.hooks.Portable:
		lines = append(lines, "They do nothing for anyone who has not run ctx init, so they are safe to commit or share.")
	}
	return append(lines, "Each commit now keeps its agent's session, redacted, in "+notes.Ref+".")
}

func (r initReport) sharingLine() string {
	switch {
	case r.global:
		return "Notes stay in their clone until you run ctx init --share there."
	case errors.Is(r.notShared, privacy.ErrNotShared):
		return "Notes stay in this clone until you run ctx init --share."
	case r.notShared != nil && r.cfg.ShareURL != "":
		return "Notes stay in this clone: " + r.notShared.Error() + " (" + hint.Of(r.notShared) + ")."
	}
	where := r.destination.URL
	if r.notShared != nil {
		where = r.cfg.ShareRemote + ", once that remote exists"
	}
	what := map[notes.Level]string{notes.Lines: "line origins", notes.Prompts: "line origins and prompts", notes.Full: "transcripts"}
	return "A push publishes its commits' " + what[r.cfg.Share] + " to " + where + "."
}

// shortPath shows a path from the root, if it is below it.
func shortPath(root, path string) string {
	if relative, inside := disk.Below(root, path); inside {
		return filepath.ToSlash(relative)
	}
	return path
}
