package capture

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/capture/message"
	"github.com/git-ctx/ctx/internal/git"
)

// Trailer names, in the message file of a commit that is about to be made, each
// session that wrote what is staged. Edited says that the message has been
// through an editor, so that git will drop its comments.
func (r *Recorder) Trailer(ctx context.Context, file string, edited bool) error {
	// What these bring in is staged too, but it is not this commit's work.
	if slices.ContainsFunc([]string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"}, r.repo.Has) {
		return nil
	}
	a := r.newAttempt()
	if a.alone() {
		return nil
	}
	content, err := os.ReadFile(file)
	if err != nil || strings.Contains(string(content), "\nThis reverts commit ") {
		return err
	}
	m, err := r.lastMove(ctx)
	if err != nil {
		return err
	}
	a.parent = madeAt(m.ReflogEntry)
	a.readChanges = func(ctx context.Context) ([]git.Change, error) { return r.repo.StagedChanges(ctx, m.Commit) }
	a.readParent = func(ctx context.Context) (time.Time, error) { return r.timeOf(ctx, "HEAD") }
	f := a.run(ctx)
	a.saveDraft(m.Commit, f)
	if len(f.Sessions) == 0 || !r.settings(ctx).Trailer {
		return nil
	}
	text := message.Parse(string(content), r.messageOptions(ctx, edited))
	if tagged, changed := text.WithSessions(f.Sessions); changed {
		return os.WriteFile(file, []byte(tagged), 0o666)
	}
	return nil
}

func (r *Recorder) messageOptions(ctx context.Context, edited bool) message.Options {
	settings := r.settings(ctx).Git
	options := message.Options{Edited: edited, Cleanup: settings.Get("commit.cleanup"), Comment: settings.Get("core.commentChar")}
	if comment, set := settings.Lookup("core.commentString"); set {
		options.Comment = comment
	}
	if path := settings.Get("commit.template"); path != "" && edited {
		if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
			path = r.user.Home + "/" + rest
		}
		template, _ := os.ReadFile(path) // git has refused a missing one already
		options.Template = string(template)
	}
	return options
}
