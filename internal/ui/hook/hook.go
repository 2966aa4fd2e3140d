// Package hook is what git's hooks and agents' native hooks run. A hook never
// prompts, writes nothing to standard output, and prints at most one line, only on
// a terminal. It fails only to stop a push that would leak notes, and then says why.
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/git-ctx/ctx/internal/capture"
	"github.com/git-ctx/ctx/internal/capture/message"
	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/privacy"
	"github.com/git-ctx/ctx/internal/system/hint"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// maxPayload bounds what is read from an agent, which may include a command's whole output.
const maxPayload = 64 << 20

// A Process is all that a hook takes from the outside.
type Process struct {
	Stdin  io.Reader
	Stderr io.Writer
	Env    []string
	Dir    string
}

// A call is one run of a hook, in a repository.
type call struct {
	Process
	args     []string
	repo     *git.Repo
	recorder *capture.Recorder
}

// A handler returns the line to show on a terminal, if any.
type handler func(call, context.Context) (string, error)

func handlerOf(name string) handler {
	switch name {
	case "prepare-commit-msg":
		return call.prepareCommitMsg
	case "commit-msg":
		return call.commitMsg
	case "post-commit":
		return call.postCommit
	case "post-rewrite":
		return call.postRewrite
	case "post-applypatch":
		return func(c call, ctx context.Context) (string, error) { return "", c.recorder.Applied(ctx) }
	case "post-merge":
		return func(c call, ctx context.Context) (string, error) { return "", c.recorder.SettleInHook(ctx) }
	case "pre-push":
		return call.prePush
	case privacy.TransactionHook:
		return call.referenceTransaction
	case privacy.WatchHook:
		return func(c call, ctx context.Context) (string, error) { return "", privacy.Watch(ctx, c.repo, c.Stdin) }
	case "agent":
		return call.afterAgent
	}
	return nil
}

// IsName reports whether name is that of a hook.
func IsName(name string) bool { return handlerOf(name) != nil }

// Run runs the hook that the first argument names, and returns the exit status.
func (p Process) Run(ctx context.Context, args []string) int {
	line, err := p.run(ctx, args)
	if errors.Is(err, privacy.ErrPushStopped) {
		_, _ = fmt.Fprintf(p.Stderr, "ctx: %s\nhint: %s\n", terminal.OneLine(err.Error()), terminal.OneLine(hint.Of(err)))
		return privacy.StopStatus
	}
	if err != nil {
		line = err.Error()
	}
	if next := hint.Of(err); next != "" {
		line += " (" + next + ")"
	}
	if line != "" && terminal.Is(p.Stderr) {
		_, _ = fmt.Fprintln(p.Stderr, "ctx:", terminal.OneLine(line))
	}
	return 0
}

func (p Process) run(ctx context.Context, args []string) (line string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	if len(args) == 0 || !IsName(args[0]) {
		return "", errors.New("ctx-hook is for the hooks that ctx init installs")
	}
	name := args[0]
	// A commit made with recording off is noted as such, or it would be caught up with later.
	if capture.Disabled(p.Env) && name != "post-commit" {
		return "", nil
	}
	var repo *git.Repo
	if name == "agent" {
		repo, err = git.Open(ctx, p.agentDir(), p.Env)
	} else {
		repo, err = git.OpenInHook(ctx, p.Dir, p.Env)
	}
	if errors.Is(err, git.ErrNotRepository) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return handlerOf(name)(call{p, args[1:], repo, capture.New(repo)}, ctx)
}

// agentDir returns the folder that an agent says it is in.
func (p Process) agentDir() string {
	var payload struct {
		Dir string `json:"cwd"`
	}
	if terminal.Is(p.Stdin) || json.NewDecoder(io.LimitReader(p.Stdin, maxPayload)).Decode(&payload) != nil || !filepath.IsAbs(payload.Dir) {
		return p.Dir
	}
	return payload.Dir
}

// afterAgent runs in every repository that the agent visits, with ctx or without.
func (c call) afterAgent(ctx context.Context) (string, error) {
	if !c.recorder.Started() {
		return "", nil
	}
	return "", c.recorder.SettleInHook(ctx)
}

// With no editor the message is final in prepare-commit-msg, which --no-verify
// does not skip. Otherwise the trailer waits, so that an empty message still aborts.
func (c call) opensEditor() bool { return c.repo.Getenv("GIT_EDITOR") != ":" }

// awaitsUsersHook reports whether the user has a commit-msg hook that is sure to run.
func (c call) awaitsUsersHook() bool {
	if c.repo.Getenv(message.LaterVariable) == "" {
		return false
	}
	commit := git.Running("commit")
	return commit.ID != 0 && !message.ParseCommand(commit.Args).NoVerify
}

func (c call) prepareCommitMsg(ctx context.Context) (string, error) {
	if err := c.recorder.Prepare(ctx); err != nil || c.opensEditor() || c.awaitsUsersHook() {
		return "", err
	}
	return "", c.addTrailer(ctx)
}

func (c call) commitMsg(ctx context.Context) (string, error) {
	if !c.opensEditor() && c.repo.Getenv(message.LaterVariable) == "" {
		return "", nil
	}
	return "", c.addTrailer(ctx)
}

func (c call) addTrailer(ctx context.Context) error {
	if len(c.args) == 0 {
		return errors.New("the hook was given no message file")
	}
	return c.recorder.Trailer(ctx, c.absolute(c.args[0]), c.opensEditor())
}

func (c call) absolute(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(c.Dir, file)
}

func (c call) postCommit(ctx context.Context) (string, error) {
	result, err := c.recorder.Commit(ctx)
	switch {
	case result.Retry():
		return result.Miss().Reason, nil
	case len(result.Sessions) == 0:
		return "", err
	}
	return fmt.Sprintf("recorded %s, %s", wording.Count(len(result.Sessions), "session"), wording.Count(result.Lines, "line")), err
}

func (c call) postRewrite(ctx context.Context) (string, error) {
	input, err := io.ReadAll(c.Stdin)
	if err != nil || len(c.args) == 0 {
		return "", err
	}
	return "", c.recorder.Rewritten(ctx, c.args[0], string(input))
}

func (c call) prePush(ctx context.Context) (string, error) {
	if len(c.args) < 2 {
		return "", errors.New("the hook was given no remote")
	}
	push, err := privacy.ReadPush(c.args[0], c.args[1], c.Stdin)
	if err = cmp.Or(push.Check(ctx, c.repo), err); err != nil {
		return "", err
	}
	settleErr := c.recorder.SettleInHook(ctx)
	cfg, err := config.Load(ctx, c.repo)
	if err != nil && cfg.Share != "" {
		// The bad setting may be one that was meant to keep something private.
		return "", fmt.Errorf("notes not published: %w", err)
	}
	return "", cmp.Or(push.Prepare(ctx, c.repo, cfg), err, settleErr)
}

func (c call) referenceTransaction(ctx context.Context) (string, error) {
	if len(c.args) == 0 {
		return "", errors.New("the hook was not given its own file")
	}
	return "", privacy.AfterTransaction(ctx, c.repo, c.absolute(c.args[0]), c.Stdin)
}
