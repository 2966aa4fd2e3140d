// Package warehouse exports the audit's tables as Parquet, into a folder that
// many machines share. A machine has one file for each table and day, and touches
// no other.
package warehouse

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-ctx/ctx/internal/audit/facts"
	"github.com/git-ctx/ctx/internal/audit/index"
	"github.com/git-ctx/ctx/internal/system/environ"
)

// A Result counts what an export did.
type Result struct {
	Rows               int
	Slimmed            int // sessions that are known only from notes
	Written, Unchanged int // files
}

// Export adds the rows that a filter takes to the folder dir. What an earlier
// export wrote stays, even if its logs are gone.
func Export(ctx context.Context, source index.Source, filter index.Filter, dir string) (result Result, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return result, err
	}
	err = index.Use(ctx, source, func(x *index.Index) error {
		machine, err := machineName(source.Env)
		if err != nil {
			return fmt.Errorf("naming this machine's files: %w", err)
		}
		result = Result{}
		return exportTables(x, filter, destination{ctx, dir, machine + ".parquet", &result})
	})
	return result, err
}

func exportTables(x *index.Index, filter index.Filter, to destination) error {
	sessions := &table[sessionRow]{destination: to, name: "sessions"}
	turns := &table[turnRow]{destination: to, name: "turns"}
	calls := &table[callRow]{destination: to, name: "tool_calls"}
	commits := &table[commitRow]{destination: to, name: "commits"}
	files := &table[fileRow]{destination: to, name: "commit_files"}
	err := x.Visit(filter, index.Visitor{
		Session: func(s index.SessionRow) error {
			if s.FromNotes {
				to.result.Slimmed++
			}
			return sessions.add(s.Started, newSessionRow(s))
		},
		Turn:   func(o index.Owner, t facts.Turn) error { return turns.add(t.Time, newTurnRow(o, t)) },
		Call:   func(o index.Owner, c facts.Call) error { return calls.add(c.Time, newCallRow(o, c)) },
		Commit: func(c index.CommitRow) error { return commits.add(c.Time, newCommitRow(c)) },
		File:   func(key int64, f index.FileRow) error { return files.add(f.Time, newFileRow(key, f)) },
	})
	if err != nil {
		return err
	}
	return errors.Join(sessions.close(), turns.close(), calls.close(), commits.close(), files.close())
}

// machineName is random, so that it says nothing of the machine or its user.
func machineName(env []string) (string, error) {
	state := environ.StateDir(env)
	if state == "" {
		return "", errors.New("HOME is not set")
	}
	path := filepath.Join(state, "ctx", "export-name")
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if name := strings.TrimSpace(string(content)); name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == "" {
		return name, nil
	}
	name := strings.ToLower(rand.Text())
	return name, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(name+"\n"), 0o600))
}
