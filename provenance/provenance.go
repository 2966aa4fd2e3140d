package provenance

import (
	core "github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/slim"
)

type (
	Session     = core.Session
	Step        = core.Step
	StepKind    = core.StepKind
	Call        = core.Call
	Change      = core.Change
	Input       = core.Input
	Result      = core.Result
	Claim       = core.Claim
	Run         = core.Run
	Source      = core.Source
	Fingerprint = core.Fingerprint
	SlimOptions = slim.Options
)

const (
	Prompt        = core.Prompt
	Message       = core.Message
	ToolCall      = core.ToolCall
	ActionCommand = core.ActionCommand
	Succeeded     = core.Succeeded
	Agent         = core.Agent
)

func Attribute(in Input) Result                      { return core.Attribute(in) }
func Resolve(change Change, claims []Claim) []Source { return core.Resolve(change, claims) }
func Slim(session Session, opts SlimOptions) Session { return slim.Session(session, opts) }
func Touched(call *Call) []string                    { return core.Touched(call) }
func FingerprintOf(line string) Fingerprint          { return core.FingerprintOf(line) }
