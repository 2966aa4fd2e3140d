package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/capture"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/plaintext"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/jsondoc"
	"github.com/git-ctx/ctx/internal/ui/render"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

func (a *App) attachCommand() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:   "attach REV FILE|SESSION",
		Short: "Add a session to a commit's note",
		Long: "Attach adds a whole session to a commit's note, redacted, and credits it with the lines\n" +
			"that its calls wrote. FILE is the log of any supported agent, flat JSON Lines or Markdown\n" +
			"steps. SESSION is the id of a session whose log is on this machine.\n\n" +
			"Flat JSON Lines have a record for each prompt, call and message:\n\n" +
			`  {"type":"user","message":"Handle an empty cart"}` + "\n" +
			`  {"type":"tool_use","name":"Edit","input":{"path":"cart.py","old_string":"a","new_string":"b"}}` + "\n\n" +
			"Markdown steps start with \"# Agent Session Transcript\" and a \"task:\" line, and have a\n" +
			"heading such as \"## Step 1: Return early\" for each step.",
		Example: "  ctx attach HEAD codemod.jsonl\n  ctx attach HEAD~2 3f2a7c92",
		Args:    cobra.ExactArgs(2),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.runAttach(cmd.Context(), args[0], args[1]) },
	})
}

type attachJSON struct {
	Version int    `json:"version"`
	Commit  string `json:"commit"`
	Agent   string `json:"agent"`
	Session string `json:"session"`
	Steps   int    `json:"steps"`
	Lines   int    `json:"lines"`
	Damaged int    `json:"damaged"`
}

func (a *App) runAttach(ctx context.Context, revision, source string) error {
	repo, _, err := a.open(ctx)
	if err != nil {
		return err
	}
	commit, err := repo.ResolveCommit(ctx, revision)
	if err != nil {
		return err
	}
	recorder := capture.New(repo)
	logs, err := a.logsToAttach(recorder, source)
	if err != nil {
		return withKnownForms(err)
	}
	got, err := recorder.Attach(ctx, commit, logs)
	if err != nil {
		return withKnownForms(err)
	}
	if got.Damaged > 0 {
		a.say("warning: skipped %s", wording.Count(got.Damaged, "damaged record"))
	}
	if !got.Prompted {
		a.say(`warning: the session has no prompt; in Markdown, a line that starts with "task:" gives it`)
	}
	document := attachJSON{jsondoc.Version, commit, got.Agent, got.Session, got.Steps, got.Lines, got.Damaged}
	return a.tell(func() any { return document }, func(p render.Page) {
		p.Printf("Attached %s session %s to %s: %s, %s.\n", terminal.OneLine(agent.DisplayName(got.Agent)), terminal.OneLine(got.Session),
			git.Short(commit), wording.Count(got.Steps, "step"), wording.Count(got.Lines, "line"))
	})
}

func withKnownForms(err error) error {
	if errors.Is(err, plaintext.ErrNotUTF8) {
		return hint.Wrap(err, "save the file as UTF-8, and attach it again")
	}
	if !errors.Is(err, agent.ErrUnknownLayout) {
		return err
	}
	return hint.Wrap(err, "give an agent's own log in UTF-8, flat JSON Lines or Markdown steps; ctx help attach shows those two forms")
}

func (a *App) logsToAttach(recorder *capture.Recorder, source string) ([]agent.Log, error) {
	if _, err := os.Stat(a.absolute(source)); err == nil {
		return agent.Open(a.absolute(source))
	}
	return recorder.FindSession(source)
}
