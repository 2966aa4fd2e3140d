package rewrite_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/git-ctx/ctx/internal/agent/agentsim"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/environ"
	"github.com/git-ctx/ctx/internal/testkit/harness"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

// The model: files have numbered slots, and each slot is filled once, with a block
// by one author. Wherever history takes a block, its lines are that author's. The
// lines inside blocks come from a few that agents and people all write.
const (
	slotsPerFile = 24
	person       = ""
)

var commonLines = []string{"check(total, currency)", "return round(total)", "}", "", "log(total)"}

type world struct {
	*rapid.T
	bin     string
	authors map[int]string  // by slot
	excused map[string]bool // sessions that may stay in a squash without their lines
	free    []int
	clones  []*clone
	names   int
}

type clone struct {
	*world
	dir, home string
	env       []string
}

func newWorld(outer *testing.T, t *rapid.T) *world {
	root, _ := testrepo.NewHome(outer)
	w := &world{T: t, bin: harness.Binaries(outer), authors: map[int]string{}, excused: map[string]bool{}}
	for slot := range 2 * slotsPerFile {
		w.free = append(w.free, slot)
	}
	for i := range 3 {
		home, env := testrepo.NewHome(outer)
		c := &clone{w, root, home, append(environ.Without(env, "GIT_EDITOR"), "GIT_EDITOR=true")}
		if i == 0 {
			c.git("init", "--bare", "origin.git")
		}
		c.git("clone", "origin.git", filepath.Join(home, "repo"))
		c.dir = filepath.Join(home, "repo")
		c.git("config", "ctx.deadline", "1m")
		c.ctx("init", "--share")
		if i == 0 {
			c.start()
		}
		w.clones = append(w.clones, c)
	}
	return w
}

func (c *clone) start() {
	for file := range 2 {
		var text strings.Builder
		for slot := file * slotsPerFile; slot < (file+1)*slotsPerFile; slot++ {
			fmt.Fprintf(&text, "# before %d\n# slot %d\n# after %d\n# gap %d\n", slot, slot, slot, slot)
		}
		c.write(fmt.Sprintf("file%d.py", file), text.String())
	}
	c.commit()
	c.git("push", "--set-upstream", "origin", "HEAD:main")
}

func (c *clone) try(program string, args ...string) (string, error) {
	c.Logf("%s$ %s %s", filepath.Base(c.home), filepath.Base(program), strings.Join(args, " "))
	cmd := exec.Command(program, args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr = c.dir, c.env, &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%w\n%s%s", err, out, stderr.String())
	}
	return string(out), err
}

func (c *clone) must(out string, err error) string {
	if err != nil {
		c.Fatal(err)
	}
	return strings.TrimSpace(out)
}

func (c *clone) git(args ...string) string { return c.must(c.try("git", args...)) }

func (c *clone) ctx(args ...string) string {
	return c.must(c.try(filepath.Join(c.bin, "ctx"), args...))
}

func (c *clone) succeeds(args ...string) bool {
	_, err := c.try("git", args...)
	return err == nil
}

func (c *clone) name(prefix string) string {
	c.names++
	return fmt.Sprint(prefix, c.names)
}

func (c *clone) files() []string { return strings.Fields(c.git("ls-files")) }

func (c *clone) read(file string) string {
	content, err := os.ReadFile(filepath.Join(c.dir, file))
	c.must("", err)
	return string(content)
}

func (c *clone) write(file, content string) {
	c.must("", os.WriteFile(filepath.Join(c.dir, file), []byte(content), 0o644))
}

func (c *clone) commit(options ...string) {
	c.git("add", "--all")
	c.git(append([]string{"commit", "--allow-empty", "--message", c.name("Commit ")}, options...)...)
}

// fill writes a block and commits it. An agent's log is then deleted.
func (c *clone) fill(options ...string) {
	if len(c.free) == 0 {
		return
	}
	i := rapid.IntRange(0, len(c.free)-1).Draw(c.T, "slot")
	slot := c.free[i]
	c.free = slices.Delete(c.free, i, i+1)
	inside := rapid.SliceOfN(rapid.SampledFrom(commonLines), 1, 3).Draw(c.T, "lines")
	anchor := fmt.Sprintf("# slot %d\n", slot)
	block := fmt.Sprintf("%sbegin_the_block_that_fills(%d)\n%s\nend_the_block_that_fills(%d)\n", anchor, slot, strings.Join(inside, "\n"), slot)
	files := c.files()
	file := files[slices.IndexFunc(files, func(file string) bool { return strings.Contains(c.read(file), anchor) })]
	if rapid.IntRange(0, 2).Draw(c.T, "author") == 2 {
		c.authors[slot] = person
		c.write(file, strings.Replace(c.read(file), anchor, block, 1))
		c.commit(options...)
		return
	}
	c.authors[slot] = c.name("session")
	session := agentsim.New(c.home, c.dir, c.authors[slot])
	session.Prompt("Fill a slot")
	session.Edit(file, anchor, block)
	c.must("", session.Err())
	c.commit(options...)
	c.must("", os.Remove(session.Log))
}

// empty has a person delete a block.
func (c *clone) empty(options ...string) {
	file := rapid.SampledFrom(c.files()).Draw(c.T, "file")
	before, rest, found := strings.Cut(c.read(file), "begin_the_block_that_fills(")
	if found {
		var slot int
		_, _ = fmt.Sscan(strings.Replace(rest, ")", " ", 1), &slot)
		c.excused[c.authors[slot]] = true
		c.write(file, before+rest[strings.Index(rest, "# after"):])
		c.commit(options...)
	}
}

// checkBlame compares every line's author with the model's.
func (c *clone) checkBlame() {
	for _, file := range c.files() {
		var blame struct {
			Lines []struct{ Text, Origin, Session, Commit string }
		}
		c.must("", json.Unmarshal([]byte(c.ctx("blame", "--json", "--", file)), &blame))
		slot := 0
		for i, line := range blame.Lines {
			want := c.authors[slot]
			if _, _ = fmt.Sscanf(line.Text, "# slot %d", &slot); strings.HasPrefix(line.Text, "#") {
				want = person
			}
			if line.Session != want || want != person && line.Origin != "agent" {
				c.Fatalf("%s:%d %q is %s %q in %s, want %q\n%s", file, i+1, line.Text, line.Origin, line.Session, line.Commit, want,
					c.git("log", "--graph", "--oneline", "--stat", "--branches", "--remotes"))
			}
		}
	}
}

// checkSessions holds each stored note to the sessions whose blocks its commit
// adds, and those whose blocks were deleted or copied.
func (c *clone) checkSessions() {
	for commit := range strings.FieldsSeq(c.git("rev-list", "HEAD")) {
		note, _ := c.try("git", "notes", "--ref=ctx", "show", commit) // there may be none
		sessions := notes.Parse([]byte(note)).Sessions()
		if len(sessions) == 0 {
			continue
		}
		allowed := c.authorsOf(commit)
		for _, session := range sessions {
			if !allowed[session.ID] && !c.excused[session.ID] {
				c.Fatalf("%s has %s, which wrote none of it\n%s", commit, session.ID, c.git("log", "--oneline", "--stat"))
			}
		}
	}
}

func (c *clone) authorsOf(commit string) map[string]bool {
	authors := map[string]bool{}
	for line := range strings.Lines(c.git("show", "--format=", commit)) {
		var slot int
		if _, err := fmt.Sscanf(line, "+begin_the_block_that_fills(%d)", &slot); err == nil {
			authors[c.authors[slot]] = true
		}
	}
	return authors
}
