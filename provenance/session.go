package provenance

import "github.com/git-ctx/ctx/internal/session"

// The model of a conversation with an agent, the same for every agent.
type (
	// A Session is one conversation, subagents included, or a part of one.
	Session = session.Session
	// A Step is one event of a session.
	Step = session.Step
	// StepKind says who acted in a step, and how.
	StepKind = session.StepKind
	// An Item is an entry of an agent's task list.
	Item = session.Item
	// A Call is one use of a tool.
	Call = session.Call
	// Action is what a tool does, whatever its agent calls it.
	Action = session.Action
	// Outcome is how a call really ended, whatever its agent flagged.
	Outcome = session.Outcome
	// An Edit is a change that a call made, or tried to make, to one file.
	Edit = session.Edit
	// EditOp is the way an edit changes a file.
	EditOp = session.EditOp
	// A Hunk is part of a unified diff.
	Hunk = session.Hunk
	// An Excerpt is a short piece of an edit that failed or was abandoned.
	Excerpt = session.Excerpt
	// Usage is the cost of one model response.
	Usage = session.Usage
	// Tokens counts a model's tokens.
	Tokens = session.Tokens
	// An Omission tells a reader that steps were left out, and why.
	Omission = session.Omission
)

// The kinds of step.
const (
	Prompt    = session.Prompt
	Message   = session.Message
	Closing   = session.Closing
	Reasoning = session.Reasoning
	ToolCall  = session.ToolCall
	Plan      = session.Plan
	Question  = session.Question
	Answer    = session.Answer
	Refusal   = session.Refusal
	Offer     = session.Offer
	Brief     = session.Brief
	Tasks     = session.Tasks
)

// The actions.
const (
	ActionRead     = session.ActionRead
	ActionSearch   = session.ActionSearch
	ActionEdit     = session.ActionEdit
	ActionCommand  = session.ActionCommand
	ActionDelegate = session.ActionDelegate
	ActionOther    = session.ActionOther
)

// The outcomes.
const (
	Pending   = session.Pending
	Succeeded = session.Succeeded
	Failed    = session.Failed
)

// The edit operations.
const (
	OpWrite   = session.OpWrite
	OpReplace = session.OpReplace
	OpPatch   = session.OpPatch
	OpDelete  = session.OpDelete
	OpMove    = session.OpMove
)

// CompareSteps orders steps by time, then by their place in the log.
func CompareSteps(a, b Step) int { return session.CompareSteps(a, b) }

// Merge joins parts of one session, such as a subagent's log and its parent's.
// A step or response that is in several parts counts once, in its most complete form.
func Merge(parts ...Session) Session { return session.Merge(parts...) }
