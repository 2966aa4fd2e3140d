package notes

import (
	"slices"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notetree"
	"github.com/git-ctx/ctx/internal/system/disk"
)

// A bookmark says how far publishing to one remote has come. Below the full
// level, or once a teammate has added to it, a published note differs from the
// local one for good: without a bookmark, each push would read them all again.
// It is only a cache.
type bookmark struct {
	Level         Level
	Local, Remote string   // the two tips, which then agreed
	Waiting       []string // except on these commits
}

func (p *publisher) bookmarkPath() string {
	return p.repo.StatePath("cache", "published-"+digest(p.options.Remote.Name)+".json")
}

func (p *publisher) remember(remote string, waiting []string) {
	_ = disk.SaveJSON(p.bookmarkPath(), bookmark{p.options.Level, p.local.Commit, remote, waiting}) // without it, the notes are read again
}

// unpublished returns, in order, the commits whose local note may hold something
// that the remote lacks.
func (p *publisher) unpublished(remote notetree.Tip) ([]string, error) {
	commits, ok := p.sinceBookmark(remote)
	if !ok {
		var err error
		if commits, err = p.Changed(remote, p.local); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(distinct(commits), func(id string) bool { return !git.IsID(id) || isLedger(id) }), nil
}

func (p *publisher) sinceBookmark(remote notetree.Tip) ([]string, bool) {
	var mark bookmark
	if !disk.LoadJSON(p.bookmarkPath(), &mark) || mark.Level != p.options.Level {
		return nil, false
	}
	localThen, localErr := p.Tip(mark.Local)
	remoteThen, remoteErr := p.Tip(mark.Remote)
	if localErr != nil || remoteErr != nil || localThen.Commit != mark.Local || remoteThen.Commit != mark.Remote {
		return nil, false
	}
	grown, localErr := p.Changed(localThen, p.local)
	overwritten, remoteErr := p.Changed(remote, remoteThen)
	return slices.Concat(grown, overwritten, mark.Waiting), localErr == nil && remoteErr == nil
}
