package provenance

import (
	"time"

	"github.com/git-ctx/ctx/internal/shell"
)

// A Session is one conversation with an agent, subagents included, or a part
// of one.
//
// Paths in a session read from a log are absolute and use forward slashes.
// In a slimmed session they are relative to the repository's root.
type Session struct {
	Agent    string // the agent's short name, in lower case
	ID       string // the agent's own id for the session
	Version  string // the agent's version
	Dir      string // where the agent was started
	Title    string // the agent's own title, never one made from a prompt
	Headless bool   // nobody was there to answer a permission request
	Steps    []Step // in the order of [CompareSteps]
	Usage    []Usage
	Charges  []Charge   // a note has them only as their responses' shares
	Omitted  []Omission // what slimming left out
}

// A SessionName names a session among those of all agents.
type SessionName struct{ Agent, ID string }

// StepKind says who acted in a step, and how.
type StepKind string

// The kinds of step.
const (
	Prompt    StepKind = "prompt"    // typed by a person; never injected text
	Message   StepKind = "message"   // said by the agent
	Closing   StepKind = "closing"   // the message that ended a turn; slimming tells it from Message
	Reasoning StepKind = "reasoning" // thought by the agent
	ToolCall  StepKind = "call"
	Plan      StepKind = "plan"     // put to the person for approval, in Markdown
	Question  StepKind = "question" // asked through a tool; each option is a line "- label: description"
	Answer    StepKind = "answer"   // the person's, to the question just before it
	Refusal   StepKind = "refusal"  // the person's words in declining a call or a plan
	Offer     StepKind = "offer"    // the part of an earlier message that the prompt before it took up; made by slimming
	Brief     StepKind = "brief"    // what the subagent of its thread was told
	Tasks     StepKind = "tasks"    // a change to the agent's task list; once slimmed, a Markdown checklist
)

// A Step is one event of a session. ID, Time and Seq are the same however
// often, and from wherever, the log is read.
type Step struct {
	ID     string // unique in the session; for a call, the agent's tool call id
	Kind   StepKind
	Time   time.Time // zero if the log has none
	Seq    int64     // grows along one log; orders steps of equal time
	Thread string    // the subagent's id; empty for the main agent
	Model  string
	Text   string // for a call, the agent's own description of it, if any
	Whole  int    // the bytes that Text had, if slimming cut it
	Call   *Call  // set when Kind is ToolCall
	// Follows names what a prompt came after, where the log says. A later prompt
	// that follows the same has rewound the conversation. Slimming drops it.
	Follows string
	// List is what a step of the kind Tasks changes. Slimming puts the list in Text.
	List *[]Item
}

// Items returns the step's changes to the task list. None means that it was cleared.
func (s Step) Items() []Item {
	if s.List == nil {
		return nil
	}
	return *s.List
}

// An Item is an entry of an agent's task list.
type Item struct {
	// Key names the entry in later changes. Items without one are the whole list anew.
	Key     string
	Text    string // empty where only the state changes
	Done    bool
	Dropped bool // cancelled or deleted
}

// Action is what a tool does, whatever its agent calls it.
type Action string

// The actions.
const (
	ActionRead     Action = "read"
	ActionSearch   Action = "search"
	ActionEdit     Action = "edit"
	ActionCommand  Action = "command"
	ActionDelegate Action = "delegate"
	ActionOther    Action = "other"
)

// Outcome is how a call really ended, whatever its agent flagged.
type Outcome string

// The outcomes.
const (
	Pending   Outcome = "pending" // the log has no result yet
	Succeeded Outcome = "ok"
	Failed    Outcome = "failed"
)

// A Call is one use of a tool.
type Call struct {
	Tool     string // the agent's name for the tool
	Action   Action
	Target   string        // the path, search pattern, whole shell command or subagent's task
	Dir      string        // the working directory
	Dialect  shell.Dialect // of a command, where the log says; dropped by slimming
	Outcome  Outcome
	Ended    time.Time
	ExitCode int       // of a failed command, where the log has it
	Output   string    // the start and end of the result; empty for a file that was read
	Shown    string    // more of a result that shows files, where asked for; dropped by slimming
	Commit   string    // the id, perhaps abbreviated, of a commit that the call made
	Edits    []Edit    // dropped by slimming
	Excerpts []Excerpt // made by slimming
}

// EditOp is the way an edit changes a file.
type EditOp string

// The edit operations, with the fields of [Edit] that each uses.
const (
	OpWrite   EditOp = "write"   // New is the whole file
	OpReplace EditOp = "replace" // Old becomes New, once or All; an empty Old inserts
	OpPatch   EditOp = "patch"   // Hunks
	OpDelete  EditOp = "delete"
	OpMove    EditOp = "move" // From becomes Path, then Hunks apply
)

// An Edit is a change that a call made, or tried to make, to one file.
type Edit struct {
	Op       EditOp
	Path     string
	From     string
	Old, New string
	All      bool
	// Before is the whole file as the edit found it: nil if unknown, and empty
	// if the file was new.
	Before *string
	// Hunks may accompany any operation, where the agent logged its effect.
	Hunks []Hunk
	// Observed marks a change that the agent saw a shell command make, rather
	// than text that it gave to an edit tool.
	Observed bool
	// Amended marks an edit that a person changed before accepting it. Old and
	// New are then what the agent proposed.
	Amended bool
}

// A Hunk is part of a unified diff. Each line starts with ' ', '-' or '+', and
// has no line ending. The starts count from 1, and are 0 where unknown.
type Hunk struct {
	OldStart, NewStart int
	Lines              []string
}

// An Excerpt is a short piece of an edit that failed or was abandoned.
type Excerpt struct {
	Path string
	Text string
}

// An Omission tells a reader that steps were left out, and why.
type Omission struct {
	Steps  int
	Reason string
}
