package rewrite_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/git-ctx/ctx/internal/testkit/seeded"
)

func TestAttributionFollowsAnySequenceOfRewrites(t *testing.T) {
	operations := []func(*clone){
		(*clone).rebaseInteractively, (*clone).take, (*clone).reset, (*clone).amend,
		(*clone).push, (*clone).publishBranch, func(c *clone) { c.rename() }, (*clone).addCommits,
	}
	seeded.Check(t, 2, func(rt *rapid.T) {
		w := newWorld(t, rt)
		for _, c := range w.clones {
			c.git("pull", "origin", "main")
			c.git("branch", "--set-upstream-to=origin/main")
			c.addCommits()
			c.publishBranch()
		}
		for range 10 {
			c := w.clones[rapid.IntRange(0, len(w.clones)-1).Draw(rt, "clone")]
			operations[rapid.IntRange(0, 1000).Draw(rt, "operation")%len(operations)](c)
			c.checkBlame()
		}
		for _, c := range w.clones {
			c.push()
			c.checkBlame()
			c.checkSessions()
		}
	})
}

func (c *clone) choose(what string, choices ...string) string {
	return choices[rapid.IntRange(0, 1000).Draw(c.T, what)%len(choices)]
}

func (c *clone) addCommits() {
	for range rapid.IntRange(2, 3).Draw(c.T, "commits") {
		if c.choose("change", "fill", "fill", "fill", "fill", "empty") == "fill" {
			c.fill()
		} else {
			c.empty()
		}
	}
}

func (c *clone) rename(options ...string) {
	c.git("mv", rapid.SampledFrom(c.files()).Draw(c.T, "file"), c.name("renamed")+".py")
	c.commit(options...)
}

// unpushed returns some of the latest commits that only this clone's branch has, oldest first.
func (c *clone) unpushed() []string {
	for c.git("rev-list", "--skip=1", "origin/main..") == "" {
		c.fill()
	}
	return strings.Fields(c.git("rev-list", "--reverse", "-n", c.choose("depth", "2", "3", "4"), "origin/main.."))
}

func (c *clone) amend() {
	c.unpushed()
	map[string]func(...string){"fill": c.fill, "empty": c.empty, "rename": c.rename}[c.choose("amend", "fill", "fill", "empty", "rename")]("--amend")
}

func (c *clone) reset() {
	c.git("reset", "--soft", c.unpushed()[0]+"^")
	switch c.choose("after the reset", "commit", "fill", "split") {
	case "fill":
		c.fill()
	case "split":
		c.commitOneFile()
	}
	c.commit()
}

// commitOneFile leaves the rest of what is staged for the next commit.
func (c *clone) commitOneFile() {
	// Half of a rename would turn one file's lines into new ones.
	changes := c.git("diff", "--cached", "--name-status", "--diff-filter=M")
	if fields := strings.Fields(changes); len(fields) > 0 {
		c.git("commit", "--message", c.name("Piece "), "--", fields[1])
	}
}

// sometimesUnhooked makes a rewrite as if by a server or in a clone without ctx.
func (c *clone) sometimesUnhooked(rewrite func()) {
	env := c.env
	if c.choose("hooks", "on", "on", "on", "off") == "off" {
		c.Logf("without hooks:")
		c.env = append(slices.Clone(env), "CTX_DISABLE=1", "GIT_NOTES_REWRITE_REF=")
	}
	rewrite()
	c.env = env
}

func (c *clone) rebaseInteractively() {
	commits := c.unpushed()
	var todo strings.Builder
	for _, commit := range rapid.Permutation(commits).Draw(c.T, "order") {
		verb := c.choose("verb", "pick", "edit", "squash", "fixup", "reword", "drop")
		if verb == "drop" {
			continue
		}
		if todo.Len() == 0 && (verb == "squash" || verb == "fixup") {
			verb = "pick"
		}
		fmt.Fprintln(&todo, verb, commit)
	}
	c.Logf("%s", todo.String())
	path := filepath.Join(c.home, "todo")
	c.must("", os.WriteFile(path, []byte(todo.String()+"noop\n"), 0o644))
	c.finishRebase(c.succeeds("-c", "sequence.editor=cp '"+path+"'", "rebase", "--interactive", commits[0]+"^"))
}

func (c *clone) inProgress(name string) bool {
	_, err := os.Stat(filepath.Join(c.dir, ".git", name))
	return err == nil
}

// finishRebase does something at each edit stop, and skips what conflicts.
func (c *clone) finishRebase(clean bool) {
	for stops := 0; c.inProgress("rebase-merge") || c.inProgress("rebase-apply"); stops++ {
		if stops > 50 {
			c.git("rebase", "--abort")
			return
		}
		if !clean {
			clean = c.succeeds("rebase", "--skip")
			continue
		}
		switch c.choose("at the stop", "amend", "extra", "split", "abort") {
		case "amend":
			c.fill("--amend")
		case "extra":
			c.fill()
		case "split":
			c.git("reset", "--soft", "HEAD^")
			c.commitOneFile()
			c.commit()
		case "abort":
			c.git("rebase", "--abort")
			return
		}
		clean = c.succeeds("rebase", "--continue")
	}
}

// push stores recovered notes first, since their old commits stay in this clone.
func (c *clone) push() {
	c.git("fetch")
	backend := c.choose("backend", "merge", "apply")
	c.sometimesUnhooked(func() { c.finishRebase(c.succeeds("-c", "rebase.backend="+backend, "pull", "--rebase")) })
	c.ctx("backfill")
	c.git("push")
}

func (c *clone) publishBranch() {
	c.ctx("backfill")
	c.git("push", "origin", "HEAD:refs/heads/"+c.name("topic"))
}

// take brings in the commits of a published branch, in one of the ways that copy them.
func (c *clone) take() {
	c.git("fetch")
	branch := c.choose("branch", strings.Fields(c.git("for-each-ref", "--format=%(refname)", "refs/remotes/origin/topic*"))...)
	commits := strings.Fields(c.git("rev-list", "--reverse", "HEAD.."+branch))
	if len(commits) == 0 {
		return
	}
	for _, commit := range commits {
		maps.Copy(c.excused, c.authorsOf(commit))
	}
	way := c.choose("way", "pick", "pick -n", "squash", "am")
	c.sometimesUnhooked(func() {
		if way == "squash" {
			c.commitIf(c.succeeds("merge", "--squash", branch))
			return
		}
		for _, commit := range commits {
			switch way {
			case "pick":
				if !c.succeeds("cherry-pick", commit) {
					c.git("cherry-pick", "--abort")
				}
			case "pick -n":
				c.commitIf(c.succeeds("cherry-pick", "--no-commit", commit))
			case "am":
				c.applyPatch(commit)
			}
		}
	})
}

func (c *clone) commitIf(staged bool) {
	if !staged || !c.succeeds("commit", "--message", c.name("Taken ")) {
		c.git("reset", "--hard")
	}
}

func (c *clone) applyPatch(commit string) {
	patch := c.git("format-patch", "-1", "--always", "--output-directory", c.home, commit)
	if !c.succeeds("am", "--3way", patch) {
		c.git("am", "--abort")
	}
}
