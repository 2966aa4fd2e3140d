package notes_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

var origin = notes.Remote{Name: "origin", Unattended: true}

// newTeam returns a remote with one commit, and two clones of it.
func newTeam(t *testing.T) (remote, ann, bob clone, commit string) {
	remote = newClone(t)
	remote.Write("kept.txt", "text\n")
	commit = remote.CommitAll("one")
	return remote, cloneOf(t, remote.Clone()), cloneOf(t, remote.Clone()), commit
}

func (c clone) publish(level notes.Level, commits ...string) notes.Publication {
	c.t.Helper()
	sent, err := c.Publish(c.t.Context(), notes.PublishOptions{Remote: origin, Level: level, Commits: commits})
	c.must(err)
	return sent
}

func (c clone) expectNowhere(text string) {
	c.t.Helper()
	if strings.Contains(c.everything(), text) {
		c.t.Errorf("an object has %q", text)
	}
}

func (c clone) hook(name, script string) {
	c.must(os.WriteFile(filepath.Join(c.CommonDir, "hooks", name), []byte("#!/bin/sh\n"+script+"\n"), 0o755))
}

func TestPublishSendsOnlyTheNotesOfCommitsThatLeave(t *testing.T) {
	remote, ann, bob, pushed := newTeam(t)
	private := ann.CommitAll("two")
	ann.add(pushed, prompted("s", "replaced draft"))
	ann.must(ann.Replace(t.Context(), map[string]*notes.Note{pushed: prompted("s", "public"), private: prompted("s", "private"), fakeCommit(1): prompted("s", "gone")}))
	ann.publish(notes.Full, pushed, fakeCommit(2))
	remote.expect(pushed, "public")
	for _, text := range []string{"private", "replaced draft", "gone"} {
		remote.expectNowhere(text)
	}

	bob.add(pushed, prompted("b", "bob's"))
	bob.publish(notes.Full, pushed)
	ann.add(pushed, prompted("s", "closing"))
	if sent := ann.publish(notes.Full, private); len(sent.Notes) != 2 || sent.Notes[pushed].Len() != 1 {
		t.Errorf("sent %v, want one new record and the note that waited", sent.Notes)
	}
	remote.expect(pushed, "public", "bob's", "closing")
	remote.expect(private, "private")
	ann.expectNoLitter()
}

func TestPublishStaysOfflineUntilSomethingChanges(t *testing.T) {
	remote, ann, _, commit := newTeam(t)
	ann.add(commit, prompted("s", "words"))
	ann.publish(notes.Lines, commit)
	remote.expectNowhere("words")
	ann.Git("remote", "set-url", "origin", ann.Path("nowhere"))
	ann.publish(notes.Lines, commit)

	ann.Git("remote", "set-url", "origin", remote.CommonDir)
	ann.publish(notes.Prompts, commit)
	remote.expect(commit, "words")

	remote.Git("update-ref", "-d", notes.Ref)
	ann.must(ann.Fetch(t.Context(), origin))
	ann.publish(notes.Prompts, commit)
	remote.expect(commit, "words")
}

func TestPublishWithholdsAFileThatWasAmendedOut(t *testing.T) {
	remote, ann, _, commit := newTeam(t)
	call := &provenance.Call{Tool: "edit", Outcome: provenance.Pending, Excerpts: []provenance.Excerpt{
		{Path: "out.txt", Text: "taken back"}, {Path: "kept.txt", Text: "first try"}, {Path: "tried.txt", Text: "dead end"},
	}}
	note := &notes.Note{}
	note.AddSession(provenance.Session{Agent: "a", ID: "s", Steps: []provenance.Step{{ID: "c", Kind: provenance.ToolCall, Call: call}}})
	note.AddFile(provenance.Claim{Path: "kept.txt", Blob: fakeCommit(1)})
	note.AddFile(provenance.Claim{Path: "renamed.txt", Blob: ann.Git("rev-parse", "HEAD:kept.txt")})
	note.AddFile(provenance.Claim{Path: "out.txt", Blob: fakeCommit(2)})
	ann.add(commit, note)
	ann.publish(notes.Full, commit)
	remote.expectNowhere("out.txt")
	for _, text := range []string{"first try", "dead end", "renamed.txt"} {
		if !strings.Contains(remote.history(), text) {
			t.Errorf("%q was withheld", text)
		}
	}
}

func TestPublishRetriesARaceButNotARefusal(t *testing.T) {
	remote, ann, _, commit := newTeam(t)
	remote.plant("refs/notes/rival", "rival", map[string][]byte{commit: prompted("b", "rival").Bytes()})
	remote.hook("update", "git rev-parse -q --verify refs/notes/ctx || git update-ref refs/notes/ctx refs/notes/rival")
	ann.add(commit, prompted("s", "mine"))
	ann.publish(notes.Full, commit)
	remote.expect(commit, "mine", "rival")

	remote.hook("update", "echo >>tries; exit 1")
	ann.add(commit, prompted("s", "more"))
	_, err := ann.Publish(t.Context(), notes.PublishOptions{Remote: origin, Level: notes.Full, Commits: []string{commit}})
	tries, _ := os.ReadFile(filepath.Join(remote.CommonDir, "tries"))
	if err == nil || !strings.Contains(err.Error(), "hook declined") || len(tries) != 3 {
		t.Errorf("%d tries gave %v", len(tries), err)
	}
}

func TestAPartialCloneFetchesItsNotesInOneRequest(t *testing.T) {
	remote, _, _, _ := newTeam(t)
	remote.Git("config", "uploadpack.allowFilter", "true")
	remote.must(remote.Add(t.Context(), manyNotes(0, 5)))
	partial := cloneOf(t, remote.Clone("--no-local", "--filter=blob:none", "--sparse"))
	partial.must(partial.Fetch(t.Context(), origin))
	packs := func() int {
		names, _ := filepath.Glob(filepath.Join(partial.CommonDir, "objects", "pack", "*.pack"))
		return len(names)
	}
	before := packs()
	for range 2 {
		found, err := partial.Read(t.Context(), fakeCommit(0), fakeCommit(1), fakeCommit(2), fakeCommit(3))
		if err != nil || len(found) != 4 || packs() != before+1 {
			t.Errorf("%d notes in %d fetches, %v", len(found), packs()-before, err)
		}
	}
	partial.expectNowhere("prompt 4")
	head := partial.Git("rev-parse", "HEAD")
	partial.add(head, prompted("p", "from a partial clone"))
	partial.publish(notes.Full, head)
	remote.expect(head, "from a partial clone")
}

func TestForgottenTextNeverComesBack(t *testing.T) {
	remote, ann, bob, commit := newTeam(t)
	secret := notes.Merge(prompted("leak", "hunter2"), prompted("s", "fine"))
	ann.must(ann.Add(t.Context(), map[string]*notes.Note{commit: secret, fakeCommit(1): secret}))
	ann.publish(notes.Full, commit)
	bob.must(bob.Fetch(t.Context(), origin))
	second := bob.CommitAll("rebased")
	bob.add(second, secret)

	rewritten, err := ann.ForgetRemote(t.Context(), origin, notes.Tombstone{Agent: "some-agent", Session: "leak"})
	if err != nil || !rewritten {
		t.Fatalf("ForgetRemote gave %v, %v", rewritten, err)
	}
	if blobs, err := ann.Forget(t.Context()); err != nil || len(blobs) != 1 {
		t.Errorf("Forget gave %v, %v", blobs, err)
	}
	ann.add(fakeCommit(2), secret)
	bob.publish(notes.Full, second)
	remote.Git("reflog", "expire", "--expire=all", "--all")
	for name, c := range map[string]clone{"ann": ann, "the remote": remote} {
		if c.expect(commit, "fine"); strings.Contains(c.history(), "hunter2") {
			t.Errorf("%s still has the text", name)
		}
	}
	remote.expect(second, "fine")
	bob.expect(second, "fine")
	if rewritten, err := ann.ForgetRemote(t.Context(), origin); err != nil || rewritten {
		t.Errorf("a clean remote was forced: %v, %v", rewritten, err)
	}
}

func TestForgetRemoteKeepsANotePushedMeanwhile(t *testing.T) {
	remote, ann, _, commit := newTeam(t)
	remote.add(commit, prompted("leak", "hunter2"))
	remote.Git("update-ref", "refs/notes/rival", notes.Ref)
	remote.plant("refs/notes/rival", "rival", map[string][]byte{fakeCommit(1): prompted("b", "rival").Bytes()})
	// The rival's push lands between the fetch and the push.
	testrepo.WriteFile(t, ann.Home+"/receive", `git -C "$1" update-ref refs/notes/ctx refs/notes/rival; exec git receive-pack "$1"`)
	ann.Git("config", "remote.origin.receivepack", "sh "+ann.Home+"/receive")
	_, err := ann.ForgetRemote(t.Context(), origin, notes.Tombstone{Agent: "some-agent", Session: "leak"})
	ann.must(err)
	if log := remote.Git("log", "--patch", notes.Ref); strings.Contains(log, "hunter2") || !strings.Contains(log, `"rival"`) {
		t.Errorf("the remote has:\n%s", log)
	}
}

func TestForgetRemoteReachesHistoryThatTheCloneLacks(t *testing.T) {
	for _, option := range []string{"--depth=1", "--filter=tree:0", "--filter=blob:none"} {
		t.Run(option, func(t *testing.T) {
			remote := newClone(t)
			commit := remote.CommitAll("one")
			remote.Git("config", "uploadpack.allowFilter", "true")
			remote.add(commit, prompted("leak", "hunter2"))
			remote.must(remote.Replace(t.Context(), map[string]*notes.Note{commit: prompted("s", "fine")}))
			c := cloneOf(t, remote.Clone("--no-local", option))
			c.Git("fetch", option, "origin", notes.Ref+":refs/notes/remotes/origin/ctx")
			_, err := c.ForgetRemote(t.Context(), origin, notes.Tombstone{Agent: "some-agent", Session: "leak"})
			c.must(err)
			_, err = c.Forget(t.Context())
			c.must(err)
			if log := remote.Git("log", "--patch", notes.Ref); strings.Contains(log, "hunter2") || !strings.Contains(log, "fine") {
				t.Errorf("the remote has:\n%s", log)
			}
		})
	}
}
