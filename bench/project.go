package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent/agentsim"
)

// The size of the usual project.
const (
	projectFolders   = 20
	projectFiles     = 200
	functionsPerFile = 15
)

// A project is a small repository. Two of them that are given the same calls make
// the same changes, so one without ctx is the baseline for one with it.
type project struct {
	*user
	dir      string
	recorded bool // ctx is installed
	agent    *agentsim.Session
	random   *rand.Rand
	turns    int
	changed  time.Time
}

func (b *bench) newProject(recorded bool) *project {
	u := b.newUser()
	p := &project{user: u, dir: filepath.Join(u.home, "work", "shop"), recorded: recorded, random: rand.New(rand.NewPCG(1, 2))}
	p.agent = agentsim.New(u.home, p.dir, sessionID(0))
	for i := range projectFiles {
		p.write(sourcePath(i), "package shop\n\n"+p.functions(functionsPerFile)+endMark)
	}
	p.git("init", "--quiet", "--initial-branch=main")
	p.git("add", "--all")
	p.git("commit", "--quiet", "--message=Start the shop")
	p.git("repack", "-adq") // as in a clone
	if recorded {
		p.ctx("init")
	}
	p.changed = time.Now()
	return p
}

func (p *project) git(args ...string) string  { return p.run(p.dir, "git", args...) }
func (p *project) ctx(args ...string) string  { return p.run(p.dir, "ctx", args...) }
func (p *project) write(path, content string) { writeFile(filepath.Join(p.dir, path), content) }
func (p *project) read(path string) string {
	return string(must(os.ReadFile(filepath.Join(p.dir, path))))
}

func (p *project) time(program string, args ...string) sample {
	_, took := timed(p.command(p.dir, program, args...))
	return took
}

func sessionID(n int) string { return fmt.Sprintf("%08x-5e55-4104-8000-%012x", n+0xb0000000, n) }

func sourcePath(n int) string {
	return fmt.Sprintf("part%d/file%d.go", n%projectFolders, n%projectFiles)
}

// endMark ends every source file, and new code goes before it.
const endMark = "// end of file\n"

var words = strings.Fields(`cart order price total item stock invoice customer address payment refund coupon
	tax rate amount currency batch report limit status supplier parcel weight route region account`)

func (p *project) word() string { return words[p.random.IntN(len(words))] }

// functionLines is the length of each function that [project.functions] makes.
const functionLines = 10

func (p *project) functions(count int) string {
	var code strings.Builder
	for range count {
		fmt.Fprintf(&code, `// %[1]s%[4]d returns the %[2]s of each %[3]s.
func %[1]s%[4]d(%[3]ss []Record) (int, error) {
	%[2]s := lookUp(%[3]ss, "%[1]s", %[4]d)
	if %[2]s < %[5]d {
		return 0, fmt.Errorf("the %[2]s of %[1]s %%d is under %[5]d", %[2]s)
	}
	audit.Record("%[3]s.%[1]s", %[2]s*%[5]d)
	return %[2]s + len(%[3]ss), nil
}

`, p.word(), p.word(), p.word(), p.random.IntN(1e6), p.random.IntN(1e3))
	}
	return code.String()
}

// turn has the agent do one task: it reads three files, adds 20 lines to each of
// two, and runs the tests, which fail once. That is about 75 KB of log.
func (p *project) turn() {
	first := 3 * p.turns
	p.turns++
	p.agent.Prompt(fmt.Sprintf("Add the %s to each %s, and check it against the %s. Keep the tests green.", p.word(), p.word(), p.word()))
	p.agent.Think(strings.Repeat("The "+p.word()+" is worked out in two places, so both need the check. ", 6))
	for i := range 3 {
		p.agent.Read(sourcePath(first + i))
	}
	for i, status := range []string{"FAIL", "ok"} {
		p.agent.Edit(sourcePath(first+i), endMark, p.functions(2)+endMark)
		p.agent.Command("go test ./... 2>&1 | tail -40", func() (string, int) {
			return strings.Repeat(status+"\texample.com/shop/"+p.word()+"\t0.012s\n", projectFolders), 1 - i
		})
	}
	p.agent.Say("Both places now check the " + p.word() + ", and the tests pass.")
	check(p.agent.Err())
}

// nextSecond waits until git would give a commit a later time than the last. Real
// commits are never closer, and ctx looks at all the work since the parent's second.
func (p *project) nextSecond() {
	time.Sleep(time.Until(p.changed.Truncate(time.Second).Add(time.Second)))
}

// commit stages everything, and times git commit as a person runs it.
func (p *project) commit(env ...string) sample {
	p.git("add", "--all")
	cmd := p.command(p.dir, "git", "commit", "--message=Check the totals")
	cmd.Env = append(cmd.Env, env...)
	_, took := timed(cmd)
	p.changed = time.Now()
	return took
}

// agentCommit is commit as the agent runs it, from its shell.
func (p *project) agentCommit() (took sample) {
	p.agent.Command(`git add --all && git commit -m "Check the totals"`, func() (string, int) {
		took = p.commit(p.agent.Env()...)
		return "", 0
	})
	p.agent.Say("Committed.")
	return took
}

// wantRecorded fails unless the last commit has a trailer and attributed lines. A
// hook that did nothing would be very fast.
func (p *project) wantRecorded() {
	if !p.recorded {
		return
	}
	text := p.git("log", "-1", "--notes=ctx", "--format=%B%N")
	if !strings.Contains(text, "Agent-Session: "+p.agent.ID) || !strings.Contains(text, `"blob":`) {
		check(fmt.Errorf("ctx did not record the commit in %s:\n%.2000s", p.dir, text))
	}
}
