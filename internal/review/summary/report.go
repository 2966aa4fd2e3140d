// Package summary tells a reviewer what a range of commits owes to agents: what
// was asked, which lines came of it, and where to look first. [Build] gathers a
// [Report], and [Report.Markdown] writes it as a pull request's comment.
package summary

import (
	"fmt"
	"time"

	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/provenance/cost"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/system/hint"
)

const reportVersion = 1

// A Report describes the net diff of a range. Its JSON form is public: within a
// version, fields are only added. All of its text is untrusted.
type Report struct {
	Version int         `json:"version"`
	Base    string      `json:"base"` // the merge base
	Head    string      `json:"head"`
	Share   int         `json:"share"` // of Lines, the percentage that is the agents'
	Lines   query.Tally `json:"lines"` // generated files aside
	Commits int         `json:"commits"`
	// Unrecorded counts the commits that change something and have no note.
	Unrecorded int `json:"unrecorded_commits"`
	// MissingNotes is the commits that have a session's trailer, but no note.
	MissingNotes []string  `json:"missing_notes"`
	Sessions     []Session `json:"sessions"` // earliest first
	Files        []File    `json:"files"`    // in the order in which to review them
	Findings     []Finding `json:"findings"` // most pressing first
	Cost         cost.Bill `json:"cost"`
	// Withheld says that the sessions' prose was left out on purpose.
	Withheld bool `json:"prose_withheld"`
}

// A File is one file of the net diff.
type File struct {
	Path      string      `json:"path"`
	Status    string      `json:"status"`    // added, modified, renamed or deleted
	Binary    bool        `json:"binary"`    // or otherwise without lines
	Generated bool        `json:"generated"` // a generated, lock or ignored file
	Lines     query.Tally `json:"lines"`
	Removed   int         `json:"removed"`
	Sessions  []int       `json:"session_numbers"`
	Purpose   string      `json:"purpose"` // what agents changed it for, in their conversation's words
}

// A Session is the part of an agent's session that is behind the range.
type Session struct {
	Number  int         `json:"number"` // from 1
	Agent   string      `json:"agent"`
	ID      string      `json:"session"`
	Models  []string    `json:"models"`
	Title   string      `json:"title"`
	Commits []string    `json:"commits"`
	Lines   query.Tally `json:"lines"` // generated files aside
	Tasks   []Task      `json:"tasks"`
	Report  string      `json:"report"` // the closing message after the last change
	Open    []string    `json:"open_items"`
	Steps   []Step      `json:"steps"`
	Omitted int         `json:"omitted_steps"` // that the notes do not hold
	Tokens  cost.Tokens `json:"tokens"`
	Cost    cost.Amount `json:"cost"`
	// LastTest is the last recorded run of tests whose result is known, or else the last of all.
	LastTest *TestRun `json:"last_test"`
}

// A Task is a request that led to changes, and the agent's answer. Either can be empty.
type Task struct {
	Task     string  `json:"task"` // in a line
	Asked    string  `json:"asked"`
	Quotes   []Quote `json:"quotes"`
	Reported string  `json:"reported"`
	Lines    int     `json:"lines"` // of the net diff
}

// A Quote is the telling part of a prompt, or of something that it leaned on.
type Quote struct {
	Role intent.Role `json:"role"`
	Text string      `json:"text"`
}

// A Step is a prompt, a tool call or a closing message.
type Step struct {
	Time   time.Time `json:"time,omitzero"`
	Kind   string    `json:"kind"`
	Tool   string    `json:"tool,omitempty"`
	Text   string    `json:"text"` // for a call, its target
	Failed bool      `json:"failed,omitempty"`
	Error  string    `json:"error,omitempty"`
}

// A TestRun is a command that ran tests.
type TestRun struct {
	Command string           `json:"command"`
	Result  query.TestResult `json:"result"`
	Output  string           `json:"output,omitempty"`    // of a failed run
	Later   bool             `json:"ran_again,omitempty"` // with no known result
}

// A Finding is a reason, from the record alone, to look somewhere first.
type Finding struct {
	Kind     FindingKind `json:"kind"`
	Session  int         `json:"session_number,omitempty"` // that it concerns
	Commit   string      `json:"commit,omitempty"`         // whose note has the evidence
	Command  string      `json:"command,omitempty"`        // that failed, or that went round a hook
	RanAgain bool        `json:"ran_again,omitempty"`      // the failed tests did, with no known result
	Quotes   []string    `json:"quotes,omitempty"`         // of the output, the report or the task list
	Places   []Place     `json:"places"`
}

// A FindingKind says what was found.
type FindingKind string

// The kinds of finding, most pressing first.
const (
	TestDeleted      FindingKind = "failing_test_deleted"
	TestSkipped      FindingKind = "failing_test_skipped"
	HookBypassed     FindingKind = "hook_bypassed"
	LastTestFailed   FindingKind = "last_test_failed"  // the last run that took in those tests
	CheckFailed      FindingKind = "last_check_failed" // a compiler or a linter
	ProblemReported  FindingKind = "problem_reported"
	ItemsOpen        FindingKind = "items_left_open"
	ChangedAfterTest FindingKind = "changed_after_last_test"
	NoTestRun        FindingKind = "no_test_run"
	ManyAttempts     FindingKind = "many_attempts"
	EditedAfterwards FindingKind = "edited_afterwards"
)

var findingTitles = map[FindingKind]string{
	TestDeleted: "A test that failed was deleted", TestSkipped: "A test that failed is now skipped", HookBypassed: "A hook was bypassed after git failed",
	LastTestFailed: "Tests failed, and no later pass covers them", CheckFailed: "A build or lint check was left failing",
	ProblemReported: "The agent reported a problem", ItemsOpen: "Left open on the agent's task list",
	ChangedAfterTest: "Changed after the last recorded test run", NoTestRun: "No test run is recorded",
	ManyAttempts: "Took many attempts", EditedAfterwards: "Edited after the agent wrote them",
}

// Title says in a few words what was found.
func (k FindingKind) Title() string { return findingTitles[k] }

// A Place is a file that a finding concerns.
type Place struct {
	Path   string `json:"path"`
	Line   int    `json:"line,omitempty"`   // the first one concerned
	Count  int    `json:"count,omitempty"`  // of attempts, or else of lines
	Failed int    `json:"failed,omitempty"` // attempts
	// Replaced counts the attempts that succeeded, but left nothing in the net diff.
	Replaced int `json:"replaced,omitempty"`
}

// HasAgentWork reports whether there is anything to tell a reviewer.
func (r *Report) HasAgentWork() bool { return len(r.Sessions) > 0 || len(r.MissingNotes) > 0 }

// NothingToTell returns the negative answer for a range, as the user named it, that owes agents nothing.
func (r *Report) NothingToTell(base, head string) error {
	switch {
	case r.Commits == 0:
		return hint.Negative(hint.Wrap(fmt.Errorf("%s has no commit that %s lacks", head, base), "ctx summary BASE..HEAD"))
	case !r.HasAgentWork():
		return hint.Negative(hint.Wrap(fmt.Errorf("no agent's work is recorded in %s..%s", base, head), "ctx status says why a commit has no note"))
	}
	return nil
}
