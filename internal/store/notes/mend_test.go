package notes_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func (c clone) overwrite(name, content string) {
	path := filepath.Join(c.CommonDir, name)
	c.must(os.Remove(path))
	testrepo.WriteFile(c.t, path, content)
}

func TestAWriteRestoresTheRefAfterAPowerCut(t *testing.T) {
	for name, cut := range map[string]func(clone){
		"empty":                 func(c clone) { c.overwrite(notes.Ref, "") },
		"zeros":                 func(c clone) { c.overwrite(notes.Ref, strings.Repeat("\x00", 41)) },
		"no reflog":             func(c clone) { c.overwrite(notes.Ref, ""); c.overwrite("logs/"+notes.Ref, "") },
		"no journal":            func(c clone) { c.overwrite(notes.Ref, ""); c.overwrite("ctx/journal/tip", "") },
		"a commit that is gone": func(c clone) { c.overwrite(notes.Ref, fakeCommit(9)+"\n") },
		"an empty commit": func(c clone) {
			c.add(fakeCommit(3), prompted("s", "unflushed"))
			tip := c.Git("rev-parse", notes.Ref)
			c.overwrite("objects/"+tip[:2]+"/"+tip[2:], "")
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newClone(t)
			c.add(fakeCommit(1), prompted("s", "first"))
			cut(c)
			c.add(fakeCommit(2), prompted("s", "second"))
			c.expect(fakeCommit(1), "first")
			c.expect(fakeCommit(2), "second")
			c.Git("rev-list", "--all", "--objects")
		})
	}
}

func TestNotesCommitsAreTheUsers(t *testing.T) {
	remote, ann, _, commit := newTeam(t)
	ann.add(commit, prompted("s", "one at a time"))
	ann.must(ann.Add(t.Context(), manyNotes(1, 3)))
	ann.Git("config", "user.email", "ann@work.example")
	ann.publish(notes.Full, commit)
	const format = "--format=%an <%ae>, %cn <%ce>: %s"
	local := "Dev <dev@example.com>, Dev <dev@example.com>: Notes added by ctx"
	if got := ann.Git("log", format, notes.Ref); got != local+"\n"+local {
		t.Errorf("the local commits are %q", got)
	}
	if got := remote.Git("log", format, notes.Ref); got != "Dev <ann@work.example>, Dev <ann@work.example>: Notes published by ctx" {
		t.Errorf("the published commit is %q", got)
	}
}

func TestNotesLeaveWithoutAnIdentityOrAKey(t *testing.T) {
	remote, ann, _, commit := newTeam(t)
	ann.Git("config", "user.name", "")
	ann.Git("config", "commit.gpgSign", "true")
	ann.Git("config", "gpg.program", "false")
	ann.add(commit, prompted("s", "text"))
	ann.publish(notes.Full, commit)
	remote.expect(commit, "text")
}
