package query_test

import (
	"testing"

	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/store/notes"
)

func TestBlameNamesTheCause(t *testing.T) {
	f := newFixture(t)
	f.Write("dir/a.py", first)
	_, err := f.query().Blame(t.Context(), file("dir/a.py"))
	wantError(t, err, "never been committed", "git add dir/a.py")
	f.commit("", "one")
	f.Write("new file", first)
	for _, c := range []struct {
		opts        query.BlameOptions
		cause, next string
	}{
		{file("new file"), "never been committed", "git add 'new file'"},
		{file("absent"), "no such file: absent", "git log --all"},
		{file("dir"), "is a directory", "ctx log -- dir"},
		{query.BlameOptions{Path: "new file", Revision: "HEAD"}, "HEAD has no file", "git log --all"},
		{query.BlameOptions{Path: "dir/a.py", Revision: "nope"}, `unknown revision "nope"`, "git log"},
		{query.BlameOptions{Path: "dir/a.py", Revision: "HEAD..nope"}, `unknown revision "nope"`, "git log"},
		{query.BlameOptions{Path: "dir/a.py", Revision: "--reverse"}, "unknown revision", "git log"},
		{query.BlameOptions{Path: "dir/a.py", Ranges: []string{"9,9"}}, "has only 1 line", "ctx blame"},
		{query.BlameOptions{Path: "dir/a.py", Ranges: []string{"x"}}, "cannot find the lines", "START,END"},
	} {
		_, err := f.query().Blame(t.Context(), c.opts)
		wantError(t, err, c.cause, c.next)
	}
}

func TestALineFromBeforeTheHistoryInViewIsNobodys(t *testing.T) {
	f := newFixture(t)
	f.agentWrites("a.py", first)
	f.commit("s1", "one")
	f.agentWrites("a.py", first+second)
	f.Write("a.py", first+second+mine)
	f.commit("s1", "two")
	f.commit("", "three")
	f.wantOrigins(query.BlameOptions{Path: "a.py", Revision: "HEAD~..HEAD"}, "unrecorded agent:c2 other")

	clone := f.Clone("--no-local", "--depth=2")
	clone.Git("fetch", "origin", notes.Ref+":"+notes.Ref)
	shallow := &fixture{Repo: clone, t: t}
	equal(t, shallow.wantOrigins(file("a.py"), "unrecorded agent:c2 unrecorded").Lines[0].Older, true)
	wantError(t, shallow.query().WhyUnexplained(t.Context(), shallow.why(1)), "shallow", "git fetch --unshallow")
}

func TestCaveats(t *testing.T) {
	f := newFixture(t)
	f.commit("", "one")
	f.agentWrites("a.py", first)
	f.commit("s1", "two")
	caveats := func(q *query.Query) []error {
		return q.Caveats(t.Context(), must[*query.Blame](t)(q.Blame(t.Context(), file("a.py"))).Commits())
	}
	equal(t, len(caveats(f.query())), 0)

	clone := queryOf(t, f.Clone("--no-local", "--depth=1").Repo)
	wantError(t, caveats(clone)[0], "shallow", "git fetch --unshallow")
	wantError(t, caveats(clone)[1], "no notes", "ctx sync")
	_, err := clone.Show(t.Context(), "HEAD~")
	wantError(t, err, "in this shallow clone", "git fetch --unshallow")

	f.Git("notes", "--ref", notes.Ref, "append", "--message", `{"v":99}`+"\n{cut")
	wantError(t, caveats(f.query())[0], "newer ctx", "go install")
	wantError(t, caveats(f.query())[1], "damaged", "git notes")
	f.wantOrigins(file("a.py"), "agent:c1")
}
