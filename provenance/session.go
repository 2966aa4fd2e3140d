package provenance

import core "github.com/git-ctx/ctx/internal/provenance"

// A Session is one conversation with an agent, subagents included. Agent is the
// agent's short name, and ID, Title and Version are the agent's own. Dir is where
// it was started, Steps are in order, and Usage has one entry for each response.
//
// Paths are absolute and use forward slashes. After [Slim], and in a note, they
// are relative to the repository's root.
type Session = core.Session

// A Step is one event of a session. It has an ID that is unique in the session,
// a Kind, a Time, and a Seq that orders steps of equal time. Text is what was
// said, Model is the model that said it, and Thread is the id of a subagent.
// A step of the kind [ToolCall] has a Call.
type Step = core.Step

// StepKind says who acted in a step, and how. Later releases may add kinds.
type StepKind = core.StepKind

// The kinds of step.
const (
	Prompt    = core.Prompt    // typed by a person
	Message   = core.Message   // said by the agent
	Closing   = core.Closing   // the message that ended a turn; made by Slim
	Reasoning = core.Reasoning // thought by the agent
	ToolCall  = core.ToolCall  // a use of a tool
	Plan      = core.Plan      // put to the person for approval
	Question  = core.Question  // asked through a tool
	Answer    = core.Answer    // the person's, to the question before it
	Refusal   = core.Refusal   // the person's words in declining a call or a plan
	Offer     = core.Offer     // the part of a message that a prompt took up; made by Slim
	Brief     = core.Brief     // what a subagent was told
	Tasks     = core.Tasks     // the agent's task list
)

// A Call is one use of a tool. Tool is the agent's name for it, and Action says
// what it does. Target is the path, pattern, shell command or subagent's task,
// and Dir is the working directory. Edits are its changes to files; those of a
// shell command are worked out from Target.
//
// Outcome, Ended, ExitCode and Output tell how it ended, and Commit is the id of
// a commit that it made.
type Call = core.Call

// Action is what a tool does, whatever its agent calls it.
type Action = core.Action

// The actions.
const (
	ActionRead     = core.ActionRead
	ActionSearch   = core.ActionSearch
	ActionEdit     = core.ActionEdit
	ActionCommand  = core.ActionCommand
	ActionDelegate = core.ActionDelegate
	ActionOther    = core.ActionOther
)

// Outcome is how a call ended.
type Outcome = core.Outcome

// The outcomes.
const (
	Pending   = core.Pending // there is no result yet
	Succeeded = core.Succeeded
	Failed    = core.Failed
)

// An Edit is a change that a call made, or tried to make, to the file at Path.
// Op says which of From, Old, New, All and Hunks describe it. Before is the whole
// file as the edit found it, or nil if that is unknown.
type Edit = core.Edit

// EditOp is the way in which an edit changes a file.
type EditOp = core.EditOp

// The edit operations, with the fields of [Edit] that each uses.
const (
	OpWrite   = core.OpWrite   // New is the whole file
	OpReplace = core.OpReplace // Old becomes New, once or All
	OpPatch   = core.OpPatch   // Hunks
	OpDelete  = core.OpDelete  // none
	OpMove    = core.OpMove    // From becomes Path, then Hunks apply
)

// A Hunk is part of a unified diff. Each of its Lines starts with ' ', '-' or '+',
// and has no line ending. OldStart and NewStart count from 1, and are 0 if unknown.
type Hunk = core.Hunk

// Usage is the cost in Tokens of one response, with its ID, Time, Thread and Model.
type Usage = core.Usage

// Tokens counts a model's Input, Output, CacheRead and CacheWrite. Input excludes
// cached tokens, and Output includes reasoning.
type Tokens = core.Tokens
