package query

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/store/archive"
	"github.com/git-ctx/ctx/internal/system/plaintext"
)

// LocalLogs returns the logs, on this machine, of the session whose id is or
// starts with prefix. The main agent's comes first.
func LocalLogs(env []string, prefix string) ([]agent.Log, error) {
	// An agent whose logs cannot be listed is for ctx status to report.
	logs, _ := archive.Find(env, agent.Scope{})
	var ids []string
	for _, log := range logs {
		if log.Session != "" {
			ids = append(ids, log.Session)
		}
	}
	id, err := pickSession(prefix, ids)
	if err != nil {
		return nil, err
	}
	logs = slices.DeleteFunc(logs, func(log agent.Log) bool { return log.Session != id })
	slices.SortStableFunc(logs, func(a, b agent.Log) int { return strings.Compare(a.Thread, b.Thread) })
	return logs, nil
}

// ShowLocal returns a session from its local log, redacted. It needs no repository.
func ShowLocal(ctx context.Context, env []string, cfg config.Config, prefix string) (*Show, error) {
	logs, err := LocalLogs(env, prefix)
	if err != nil {
		return nil, err
	}
	session, _, err := agent.Read(logs...)
	if err != nil && len(session.Steps) == 0 {
		return nil, err
	}
	if session, err = archive.Open(env).Redact(ctx, session, cfg); err != nil {
		return nil, err
	}
	dir := filepath.ToSlash(session.Dir)
	if dir != "" {
		dir += "/"
	}
	for _, step := range session.Steps {
		if step.Call != nil {
			step.Call.Edits = nil
			step.Call.Target = strings.TrimPrefix(step.Call.Target, dir)
		}
	}
	return newShow(session.ID, nil, []provenance.Session{session}), nil
}

// CopyLog writes a local log, unredacted. A log that is not plain text, such as a
// database that holds other sessions too, is written as one JSON object a step.
func CopyLog(out io.Writer, log agent.Log) error {
	file, err := agent.OpenFile(log.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	content := bufio.NewReader(file)
	start, _ := content.Peek(64)
	if start, _ = plaintext.Decode(start); bytes.HasPrefix(bytes.TrimSpace(start), []byte("{")) {
		_, err := content.WriteTo(out)
		return err
	}
	session, _, err := agent.Read(log)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for _, step := range session.Steps {
		if writeErr := encoder.Encode(step); writeErr != nil {
			return errors.Join(err, writeErr)
		}
	}
	return err
}
