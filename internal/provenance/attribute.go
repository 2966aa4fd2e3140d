package provenance

import (
	"time"

	"github.com/git-ctx/ctx/internal/provenance/replay"
	"github.com/git-ctx/ctx/internal/system/lines"
	"github.com/git-ctx/ctx/internal/system/pathname"
)

// Input is a commit, and the sessions that may have written it.
type Input struct {
	// Roots are the absolute folders, with forward slashes, that stand for the
	// repository's root: its work trees, and symbolic links to them.
	Roots []string
	// IgnoreCase says that the file system takes a name in any case.
	IgnoreCase bool
	Changes    []Change
	// Sessions are as read from their logs, whole or in part.
	Sessions []Session
	// Commit is the commit's id, if it has one yet. A session that made the
	// commit earns nothing with the calls that follow in its log.
	Commit string
	// Until bounds every other session: calls that began after it earn nothing.
	// Zero is no bound.
	Until time.Time
	// Since is when the parent was committed; zero if unknown.
	Since time.Time
	// Modified holds the modification times of changed paths, where the work
	// tree still has the committed content. They only corroborate a command
	// that is known to write the path.
	Modified map[string]time.Time
	// Doubtful says that the sessions worked in another work tree, so that an edit
	// counts only if all of it, or a great deal, is in the commit.
	Doubtful bool
	// Unchanged returns the lines of a file that the commit has but does not
	// change, and nil for any other path. It may be nil. It is called only to
	// follow a copy, or a file that was renamed before its first commit.
	Unchanged func(path string) []string
	// Uncommitted returns the lines of a file as the work tree has it at the commit,
	// or nil. It may be nil. It tells code that was moved from code that was copied.
	Uncommitted func(path string) []string
	// Current returns the lines of a file as the work tree has it now, which may be long
	// after the commit, or nil. It may be nil. It shows the rest of work that was staged in parts.
	Current func(path string) []string
	// Earlier returns the versions of a file in the parent's ancestors that were
	// committed after a call began. It may be nil, and may return none for a file that
	// nothing has written since the last call on it ended.
	Earlier func(path string, began, ended time.Time) [][]string
}

// Result is what the sessions explain of a commit.
type Result struct {
	Claims  []Claim  // one for each change with a credited line or deletion
	Authors []Author // in the order of Input.Sessions
}

// An Author is a session that wrote part of a commit.
type Author struct {
	Agent, Session string
	Calls          map[string]bool // the ids of the calls that did
}

// Attribute works out which calls produced the lines that a commit adds and
// removes.
//
// It replays the sessions' edits over the parent's version of each file, and
// aligns the outcome with the committed version. What the evidence does not
// settle stays unclaimed.
func Attribute(in Input) Result {
	a := attribution{
		Input: in, roots: pathname.NewRoots(in.Roots),
		spent: map[deed]bool{}, leads: map[string][]lead{}, scratch: map[string]string{}, removed: map[string]bool{},
	}
	if in.IgnoreCase {
		a.spellings = pathname.Spellings{}
		for _, change := range in.Changes {
			a.spellings.Add(change.Path)
			a.spellings.Add(change.OldPath)
		}
	}
	a.Unchanged, a.Uncommitted, a.onDisk = reader(in.Unchanged), reader(in.Uncommitted), reader(in.Current)
	if in.Uncommitted != nil {
		a.onDisk = a.Uncommitted
	}
	a.tree = replay.NewTree(replayChanges(in.Changes), a.Unchanged)
	for _, e := range timeline(in) {
		a.play(e)
	}
	accounts := make([]account, len(in.Changes))
	for i, verdict := range a.tree.Finish(a.Uncommitted, a.onDisk) {
		accounts[i] = a.account(in.Changes[i], verdict)
	}
	a.disownCopies(accounts)
	a.infer(accounts)
	return a.result(accounts)
}

type attribution struct {
	Input
	roots     pathname.Roots
	spellings pathname.Spellings // of the changed paths, if case is ignored
	tree      *replay.Tree
	onDisk    func(path string) []string // a file as the work tree has it, at the commit or since
	acts      []*act                     // by ID
	spent     map[deed]bool              // what an earlier commit has had
	leads     map[string][]lead          // by the file that they write or the folder that they run in
	scratch   map[string]string          // the text of files that a later command may use
	removed   map[string]bool            // the files that a call deleted
}

func replayChanges(changes []Change) []replay.Change {
	converted := make([]replay.Change, len(changes))
	for i, c := range changes {
		converted[i] = replay.Change{
			Path: pathname.Composed(c.Path), OldPath: pathname.Composed(c.OldPath),
			Old: c.Old, New: c.New, Added: c.Added, Removed: c.Removed,
		}
	}
	return converted
}

// reader makes one of the input's optional functions safe to call with any path.
func reader(read func(path string) []string) func(path string) []string {
	return func(path string) []string {
		if read == nil || pathname.IsAbsolute(path) {
			return nil
		}
		return read(path)
	}
}

// A finding is an act's share in one line. The zero value is none.
type finding struct {
	act      *act
	origin   Origin
	evidence Evidence
	wrote    string // what the act wrote, if the line has been changed since
}

// findings returns a finding for each line of change.New, or nil if no call had
// to do with the file. Only added lines are credited.
func (a *attribution) findings(change Change, verdict replay.Verdict) []finding {
	if len(verdict.Lines) == 0 {
		return nil
	}
	findings := make([]finding, len(change.New))
	for j, credit := range verdict.Lines {
		if credit.Author != nil {
			findings[j] = a.acts[credit.Author.ID].finding(change.New[j], credit)
		}
	}
	added := mask(change.Added, len(change.New))
	slide(findings, change.New, added, func(j int) bool { return !verdict.Lines[j].Foreign })
	for j := range Respaced(change) {
		added[j] = false
	}
	a.dropRetired(findings, change, verdict)
	passInwards(findings, change.New, added, verdict.Lines)
	followBlocks(findings, change.New, added, verdict.Lines)
	for j := range findings {
		if !added[j] {
			findings[j] = finding{}
		}
	}
	return findings
}

func (a *attribution) account(change Change, verdict replay.Verdict) account {
	c := account{Change: change, findings: a.findings(change, verdict), removers: make([]*act, len(verdict.Removers))}
	// A change without lines, such as a rename, still belongs to who made it.
	if last := verdict.Last; last != nil && len(change.Added)+len(change.Removed) == 0 && a.acts[last.ID].explains(change, a.Since) {
		c.lineless = a.acts[last.ID]
	}
	for n, remover := range verdict.Removers {
		if remover != nil && !a.spent[deed{a.acts[remover.ID], change.Path}] {
			c.removers[n] = a.acts[remover.ID]
		}
	}
	return c
}

// An act is a call's work on files, done in one manner.
type act struct {
	replay.Author
	event
	origin   Origin
	evidence Evidence
	spelled  map[lines.Key]bool // lines that a command has in its own text
	renames  bool
}

// plain is the finding for a line that is just as the act left it.
func (a *act) plain() finding { return finding{act: a, origin: a.origin, evidence: a.evidence} }

func (a *act) finding(line string, credit replay.Credit) finding {
	f := a.plain()
	if a.spelled != nil && a.spelled[lines.KeyOf(line)] {
		f.origin = Agent
	}
	switch credit.Fate {
	case replay.Intact:
	case replay.Formatted:
		f.evidence = EvidenceFormatted
	case replay.Moved:
		f.evidence = EvidenceMoved
	case replay.Altered:
		// Without a result, the edit may never have happened at all.
		if a.origin != Agent || a.step.Call.Outcome != Succeeded {
			return finding{}
		}
		f.origin, f.evidence, f.wrote = Edited, EvidenceSimilar, credit.Wrote
	}
	return f
}

// explains reports whether the act accounts for a change that has no lines.
func (a *act) explains(change Change, since time.Time) bool {
	if change.OldPath != "" && change.OldPath != change.Path {
		return a.renames
	}
	return change.Blob != change.OldBlob && !a.step.Time.Before(since) && a.step.Call.Outcome == Succeeded
}

func mask(indexes []int, length int) []bool {
	set := make([]bool, length)
	for _, i := range indexes {
		set[i] = true
	}
	return set
}
