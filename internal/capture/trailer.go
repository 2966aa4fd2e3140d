package capture

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/capture/message"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/state"
	"github.com/git-ctx/ctx/internal/system/disk"
)

// Trailer names, in the message file of a commit that is about to be made, each
// session that wrote what is staged. Edited says that the message has been
// through an editor, so that git will drop its comments.
func (r *Recorder) Trailer(ctx context.Context, file string, edited bool) error {
	// What these bring in is staged too, but it is not this commit's work.
	source := state.ReadDraft(r.repo).Source
	if r.repo.Has("MERGE_HEAD") || source.Revert || source.Picked != "" {
		return nil
	}
	content, err := os.ReadFile(file)
	if err != nil || strings.Contains(string(content), "\nThis reverts commit ") {
		return err
	}
	a := r.newAttempt()
	a.findLogs()
	f, err := a.examineStaged(ctx, source)
	if err != nil {
		return err
	}
	if len(f.Sessions) == 0 || !r.settings(ctx).Trailer {
		return nil
	}
	text := message.Parse(string(content), r.messageOptions(ctx, edited))
	if tagged, changed := text.WithSessions(f.Sessions); changed {
		return disk.Amend(file, content, []byte(tagged), disk.Private) // a full disk must not cost the user their message
	}
	return nil
}

// examineStaged leaves a draft for the post-commit hook.
func (a *attempt) examineStaged(ctx context.Context, source state.Source) (finding, error) {
	if a.alone() && !a.repo.Has("logs/HEAD") { // where git must be asked, a draft costs more than it saves
		return finding{}, nil
	}
	m, err := a.lastMove(ctx)
	if err != nil {
		return finding{}, err
	}
	amend, sure := a.amending()
	on := state.Footing{Head: m.Commit, Amend: amend}
	if a.base, a.parent = m.Commit, madeAt(m.ReflogEntry); amend && !a.alone() {
		commits, err := a.repo.Commits(ctx, "--max-count=2", "--first-parent", "HEAD", "--")
		if len(commits) == 0 || len(commits[0].Parents) > 1 {
			return finding{}, err
		}
		if a.base, a.parent = "", (time.Time{}); len(commits) == 2 {
			a.base, a.parent = commits[1].ID, commits[1].Committer.When
		}
	}
	a.parentID = a.base
	f := a.run(ctx)
	_ = state.Draft{ // without it, the work is done again
		Source: source, Examined: time.Now(), Basis: state.BasisOf(a.repo, on),
		Outcome: f.Outcome, PlainObjects: a.repo.PlainObjects, Note: f.note.Bytes(),
		Quiet: source.IsZero() && !amend && (sure || a.alone()) && a.quiet(ctx, m, f),
	}.Save(a.repo)
	return f, nil
}

// amending reports whether git is amending, which it does not tell a hook. If it
// is taken not to be, only the sessions behind the newly staged lines are named.
func (a *attempt) amending() (amend, sure bool) {
	// Outside Linux it costs a process to find out, and a new author date rules it out.
	seconds, _, _ := strings.Cut(strings.TrimPrefix(a.repo.Getenv("GIT_AUTHOR_DATE"), "@"), " ")
	if authored, _ := strconv.ParseInt(seconds, 10, 64); runtime.GOOS != "linux" && authored >= a.from.Unix()-1 {
		return false, false
	}
	commit := git.Running("commit")
	return message.ParseCommand(commit.Args).Amend, commit.ID != 0
}

func (r *Recorder) messageOptions(ctx context.Context, edited bool) message.Options {
	settings := r.settings(ctx).Git
	var command message.Command
	if edited { // they matter little without an editor, and outside Linux cost a process
		command = message.ParseCommand(git.Running("commit").Args)
	}
	options := message.Options{
		Edited: edited, Cleanup: cmp.Or(command.Cleanup, settings.Get("commit.cleanup")), Comment: settings.Get("core.commentChar"), Settings: settings,
	}
	if comment, set := settings.Lookup("core.commentString"); set {
		options.Comment = comment
	}
	if command.Template != "" && !filepath.IsAbs(command.Template) {
		command.Template = filepath.Join(r.repo.WorkTree, r.repo.Getenv("GIT_PREFIX"), command.Template)
	}
	if path := cmp.Or(command.Template, settings.Get("commit.template")); path != "" {
		if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
			path = r.user.Home + "/" + rest
		}
		template, _ := os.ReadFile(path) // git has refused a missing one already
		options.Template = string(template)
	}
	return options
}
