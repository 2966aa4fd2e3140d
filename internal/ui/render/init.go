package render

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/install"
	"github.com/git-ctx/ctx/internal/install/workflow"
	"github.com/git-ctx/ctx/internal/privacy"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// An InitReport is what ctx init did, and what stays private.
type InitReport struct {
	Global         bool
	Root           string
	Config         config.Config
	Hooks          install.Result
	Destination    privacy.Destination
	NotShared      error
	Fetched        int // notes of the team
	NotFetched     error
	AgentHooks     bool // were asked for
	AgentSettings  string
	Recall         bool // was asked for
	RecallSettings []string
	Workflow       string
	GitLabJob      string
	JobIncluded    bool // in the project's pipeline
}

// Init writes what ctx init did.
func (p Page) Init(r InitReport) {
	lines := append(r.hookLines(), r.sharingLine())
	if r.Config.Trailer {
		lines = append(lines, "The Agent-Session trailer in a commit's message is always public.")
	}
	if r.NotFetched != nil {
		lines = append(lines, "The remote's notes could not be fetched now. Run ctx sync to get them.")
	} else if r.Fetched > 0 {
		lines = append(lines, "Fetched "+wording.Count(r.Fetched, "note")+" from your team.")
	}
	if r.AgentSettings != "" {
		lines = append(lines, "Added a hook to "+r.AgentSettings+".")
	} else if r.AgentHooks {
		lines = append(lines, "No agent on this machine lacks a hook.")
	}
	if len(r.RecallSettings) > 0 {
		lines = append(lines, "Your agents can now ask ctx for reasons, through "+strings.Join(r.RecallSettings, ", ")+".")
	} else if r.Recall {
		lines = append(lines, "No agent on this machine can be set up for recall.")
	}
	if r.Workflow != "" {
		lines = append(lines, "Commit "+r.Workflow+" to get a comment on each pull request. It needs shared notes.")
	}
	if r.GitLabJob != "" {
		if !r.JobIncluded {
			lines = append(lines, `Add "- local: `+r.GitLabJob+`" under "include:" in `+workflow.Pipeline+".")
		}
		lines = append(lines, "Commit "+r.GitLabJob+" and "+workflow.Pipeline+" to get a comment on each merge request. It needs shared notes, and the token that the first file describes.")
	}
	p.Printf("%s\n", terminal.Escape(strings.Join(lines, "\n")))
}

func (r InitReport) hookLines() []string {
	where := "git's config"
	if r.Hooks.Dir != "" {
		where = shortPath(r.Root, r.Hooks.Dir)
	}
	if r.Hooks.Managers != nil {
		where += ", beside " + strings.Join(r.Hooks.Managers, " and ")
	}
	lines := []string{"Installed hooks in " + where + "."}
	switch {
	case r.Hooks.NewOnly:
		return append(lines, "They reach only new repositories and clones. Run ctx init in each one that you have already.")
	case r.Hooks.AwaitsHusky:
		return append(lines, "They will not run in this work tree until you set husky up in it: npx husky")
	case r.Hooks.Portable:
		lines = append(lines, "They do nothing for anyone who has not run ctx init, so they are safe to commit or share.")
	}
	return append(lines, "Each commit now keeps its agent's session, redacted, in "+notes.Ref+".")
}

func (r InitReport) sharingLine() string {
	switch {
	case r.Global:
		return "Notes stay in their clone until you run ctx init --share there."
	case r.Config.Policy.Broken != nil:
		return "Notes stay in this clone: " + r.Config.Policy.Broken.Error() + "."
	case r.Config.Policy.Limit(notes.Full) == "":
		return "Notes stay in this clone, as " + config.PolicyFile + " requires."
	case errors.Is(r.NotShared, privacy.ErrNotShared):
		return "Notes stay in this clone until you run ctx init --share."
	case r.NotShared != nil && r.Config.ShareURL != "":
		return "Notes stay in this clone: " + r.NotShared.Error() + " (" + hint.Of(r.NotShared) + ")."
	}
	where := r.Destination.URL
	if r.NotShared != nil {
		where = r.Config.ShareRemote + ", once that remote exists"
	}
	what := map[notes.Level]string{notes.Lines: "line origins", notes.Prompts: "line origins and prompts", notes.Full: "transcripts"}
	return "A push publishes its commits' " + what[r.Config.Share] + " to " + where + "."
}

// shortPath shows a path from the root, if it is below it.
func shortPath(root, path string) string {
	if relative, inside := disk.Below(root, path); inside {
		return filepath.ToSlash(relative)
	}
	return path
}
