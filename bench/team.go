package main

import (
	"bytes"
	"crypto/sha1"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/notes"
)

const briefTime, recallTime = 300 * time.Millisecond, 50 * time.Millisecond

func within(limit time.Duration) func(time.Duration) string {
	return func(median time.Duration) string {
		return fmt.Sprintf("%d ms: %s", limit.Milliseconds(), verdict(median <= limit))
	}
}

// recall asks as a new session each time, so that there is always something to say.
func (p *project) recall() trial {
	p.ctx("init", "--recall")
	return func() sample {
		p.turns++
		cmd := p.command(p.dir, "ctx", "recall")
		cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id":"%d","cwd":%q,"tool_input":{"file_path":%q,"content":""}}`, p.turns, p.dir, sourcePath(0)))
		said, took := timed(cmd)
		if !strings.Contains(said, "stored-data") {
			check(fmt.Errorf("ctx recall said %q in %s", said, p.dir))
		}
		return took
	}
}

func teamRows(b *bench) []row {
	branch, long, short := b.newLongHistory(historyLength), b.importHistory(5000), b.importHistory(500)
	return []row{{
		name: "ctx brief of 50 commits", work: branch.trial("ctx", "brief", "start..HEAD"),
		against: "git log -p", baseline: branch.trial("git", "log", "-p", "start..HEAD"),
		judge: within(briefTime),
	}, {
		name: "Recall before an edit", work: branch.recall(), against: "git blame", baseline: branch.trial("git", "blame", sourcePath(0)), judge: within(recallTime),
	}, {
		name: "ctx stats of 5,000 commits", work: long.firstStats(), against: "a tenth of it", baseline: short.firstStats(), limit: 12, slow: true,
	}, {
		name: "The same, repeated", work: long.trial("ctx", "stats"), against: "the first time", baseline: long.firstStats(), limit: 0.1, slow: true,
	}}
}

func (p *project) firstStats() trial {
	return func() sample {
		check(os.RemoveAll(filepath.Join(p.dir, ".git", "ctx", "cache")))
		return p.time("ctx", "stats")
	}
}

// importHistory makes commits and their notes without hooks, which would take minutes.
// Each commit replaces the last function of a file with two.
func (b *bench) importHistory(commits int) *project {
	p := b.newPatientProject()
	var code, noted bytes.Buffer
	start, contents := time.Now().Unix(), map[string][]string{}
	fmt.Fprintf(&noted, "commit %s\ncommitter Dev <dev@example.com> %d +0000\ndata 0\n", notes.Ref, start)
	fmt.Fprintf(&code, "reset refs/heads/main\nfrom %s\n", strings.TrimSpace(p.git("rev-parse", "HEAD")))
	for i := range commits {
		path := sourcePath(i)
		if contents[path] == nil {
			contents[path] = strings.SplitAfter(strings.TrimSuffix(p.read(path), "\n"+endMark), "\n")
		}
		kept := contents[path][:len(contents[path])-functionLines]
		contents[path] = append(kept, strings.SplitAfter(strings.TrimSuffix(p.functions(2), "\n"), "\n")...)
		text := strings.Join(contents[path], "")
		fmt.Fprintf(&code, "commit refs/heads/main\nmark :%d\ncommitter Dev <dev@example.com> %d +0000\ndata 5\nWork\nM 644 inline %s\ndata %d\n%s\n",
			i+1, start+int64(i), path, len(text), text)
		note := noteOn(path, text, len(kept), sessionID(i/10)).Bytes()
		fmt.Fprintf(&noted, "N inline :%d\ndata %d\n%s\n", i+1, len(note), note)
	}
	cmd := p.command(p.dir, "git", "fast-import", "--quiet")
	cmd.Stdin = bytes.NewReader(append(code.Bytes(), noted.Bytes()...))
	check(cmd.Run())
	if stats := p.ctx("stats", "--json"); strings.Contains(stats, `"totals":{"agent_lines":0`) {
		check(fmt.Errorf("ctx stats finds no lines in %s", p.dir))
	}
	return p
}

// noteOn credits a session with the lines of a text from an index on.
func noteOn(path, text string, from int, session string) *notes.Note {
	run := provenance.Run{Line: from + 1, Source: provenance.Source{Origin: provenance.Agent, Agent: "demo", Session: session, Call: "c1"}}
	for _, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n")[from:] {
		run.Prints = append(run.Prints, provenance.FingerprintOf(line))
	}
	note := &notes.Note{}
	note.AddSession(provenance.Session{Agent: "demo", ID: session, Steps: []provenance.Step{{ID: "p1", Kind: provenance.Prompt, Text: "Check the totals"}}})
	note.AddFile(provenance.Claim{Path: path, Blob: fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(text), text))), Runs: []provenance.Run{run}})
	return note
}
