// Package agentsim plays an agent for the demo, tests and benchmarks: it changes
// real files, and logs what it did as Claude Code does.
package agentsim

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent/source"
)

// What the simulated agent says it is.
const (
	Agent   = "claude-code"
	Model   = "claude-sonnet-4-5"
	version = "2.1.0"
)

type object = map[string]any

// A Session appends to one log. After the first error its methods do nothing,
// and [Session.Err] returns that error.
type Session struct {
	ID  string
	Dir string // the working directory
	Log string
	// Now gives each record its time.
	Now func() time.Time

	thread   string
	records  int
	calls    int
	lastUUID string
	err      error
}

// New returns a session that starts in dir, for the user whose home is given.
func New(home, dir, id string) *Session {
	return &Session{ID: id, Dir: dir, Log: filepath.Join(home, ".claude", "projects", source.Dashed(dir), id+".jsonl"), Now: time.Now}
}

// Subagent returns a subagent of the session, which has a log of its own.
func (s *Session) Subagent(name string) *Session {
	log := filepath.Join(strings.TrimSuffix(s.Log, ".jsonl"), "subagents", "agent-"+name+".jsonl")
	return &Session{ID: s.ID, Dir: s.Dir, Log: log, Now: s.Now, thread: name}
}

// Env returns the variables that the agent adds for its shell commands.
func (s *Session) Env() []string {
	return []string{"CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=" + s.ID}
}

// Err returns the first error that the session met.
func (s *Session) Err() error { return s.err }

// Prompt logs what a person typed.
func (s *Session) Prompt(text string) {
	s.record(object{"type": "user", "promptSource": "typed", "message": object{"role": "user", "content": text}})
}

// Say logs a message from the agent.
func (s *Session) Say(text string) { s.respond(object{"type": "text", "text": text}) }

// Think logs the agent's reasoning.
func (s *Session) Think(text string) { s.respond(object{"type": "thinking", "thinking": text}) }

// Title logs the agent's title for the session.
func (s *Session) Title(title string) {
	s.appendLine(object{"type": "ai-title", "aiTitle": title, "sessionId": s.ID})
}

func (s *Session) respond(block object) {
	s.record(object{"type": "assistant", "message": object{
		"id": "msg_" + s.unique()[:24], "role": "assistant", "model": Model, "content": []object{block},
		"usage": object{"input_tokens": 100, "output_tokens": 50, "cache_read_input_tokens": 1000, "cache_creation_input_tokens": 10},
	}})
}

// call logs the start of a tool call. Ids count up, so that tests can name them.
func (s *Session) call(tool string, input object) string {
	s.calls++
	id := fmt.Sprintf("toolu_%s%s_%d", s.ID[:min(len(s.ID), 8)], s.thread, s.calls)
	s.respond(object{"type": "tool_use", "id": id, "name": tool, "input": input})
	return id
}

func (s *Session) result(id, text string, details object) {
	s.answer(object{"type": "tool_result", "tool_use_id": id, "content": text}, details)
}

func (s *Session) failure(id, text string) {
	s.answer(object{"type": "tool_result", "tool_use_id": id, "content": text, "is_error": true}, "Error: "+text)
}

func (s *Session) answer(block object, details any) {
	s.record(object{"type": "user", "message": object{"role": "user", "content": []object{block}}, "toolUseResult": details})
}

func (s *Session) record(fields object) {
	fields["parentUuid"] = nil
	if s.lastUUID != "" {
		fields["parentUuid"] = s.lastUUID
	}
	u := s.unique()
	s.lastUUID = strings.Join([]string{u[:8], u[8:12], u[12:16], u[16:20], u[20:32]}, "-")
	fields["uuid"], fields["sessionId"], fields["cwd"], fields["version"] = s.lastUUID, s.ID, s.Dir, version
	fields["timestamp"] = s.Now().UTC().Format("2006-01-02T15:04:05.000Z")
	fields["isSidechain"] = s.thread != ""
	if s.thread != "" {
		fields["agentId"] = s.thread
	}
	s.appendLine(fields)
}

// unique returns random-looking digits that belong to the next record.
func (s *Session) unique() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s/%s/%d", s.ID, s.thread, s.records))
	return hex.EncodeToString(sum[:])
}

func (s *Session) appendLine(fields object) {
	s.records++
	s.try(func() error {
		if err := os.MkdirAll(filepath.Dir(s.Log), 0o700); err != nil {
			return err
		}
		log, err := os.OpenFile(s.Log, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		encoder := json.NewEncoder(log)
		encoder.SetEscapeHTML(false)
		return errors.Join(encoder.Encode(fields), log.Close())
	})
}

func (s *Session) try(step func() error) {
	if s.err == nil {
		s.err = step()
	}
}
