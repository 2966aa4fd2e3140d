package notetree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/git-ctx/ctx/internal/git"
)

// A Remote is another repository. Its fields are those of notes.Remote.
type Remote struct {
	Name       string
	URL        string
	Unattended bool
}

// ErrRejected means that a remote was reached, and refused to move its ref.
var ErrRejected = errors.New("the remote refused the notes")

// Fetch makes the remote's tracking ref what the remote has now, which may be
// nothing. It changes no other ref, and not FETCH_HEAD.
func (r Remote) Fetch(ctx context.Context, repo *git.Repo) error {
	BreakLock(repo, TrackingRef(r.Name), StaleLock)
	_, err := r.command(ctx, repo, "fetch", "--quiet", "--prune", "--no-prune-tags", "--no-tags", "--refmap=",
		"--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc", "--no-write-commit-graph",
		"--", r.address(), Refspec(r.Name)).Output()
	return err
}

// Push moves the remote's notes ref forward to commit, and sends nothing else.
// If lease is set, it replaces that commit instead, and only that one.
func (r Remote) Push(ctx context.Context, repo *git.Repo, commit, lease string) error {
	args := []string{
		"-c", "push.pushOption=", "push", "--porcelain", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no",
	}
	if lease != "" {
		args = append(args, "--force-with-lease="+Ref+":"+lease, "--no-force-if-includes")
	}
	out, err := r.command(ctx, repo, append(args, "--", r.address(), commit+":"+Ref)...).Output()
	if err != nil {
		return pushFailure(string(out), err)
	}
	// The next fetch repairs a tracking ref that could not be moved.
	_, _ = repo.Run(context.WithoutCancel(ctx), "update-ref", "-m", "ctx: push", TrackingRef(r.Name), commit)
	return nil
}

// pushFailure reads the report of git push --porcelain.
func pushFailure(report string, err error) error {
	for line := range strings.Lines(report) {
		if fields := strings.Split(strings.TrimSpace(line), "\t"); len(fields) == 3 && fields[0] == "!" {
			return fmt.Errorf("%w: %s", ErrRejected, fields[2]+serversWords(err))
		}
	}
	return err
}

// serversWords returns, for the end of a line, what the remote's hooks printed.
func serversWords(err error) string {
	const maxWords = 100
	failure, ok := errors.AsType[*git.Error](err)
	if !ok {
		return ""
	}
	var words []string
	for line := range strings.Lines(failure.Stderr) {
		if said, found := strings.CutPrefix(line, "remote: "); found {
			words = append(words, strings.FieldsFunc(said, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })...)
		}
	}
	if len(words) == 0 {
		return ""
	}
	return ": " + strings.Join(words[:min(len(words), maxWords)], " ")
}

func (r Remote) address() string { return cmp.Or(r.URL, r.Name) }

func (r Remote) command(ctx context.Context, repo *git.Repo, args ...string) *git.Command {
	command := repo.Command(ctx, args...)
	if r.Unattended {
		command.Unattended()
	}
	return command
}
