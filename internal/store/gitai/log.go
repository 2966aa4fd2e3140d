// Package gitai reads and writes the notes of Git AI, another tool that records
// which lines agents wrote: refs/notes/ai, schema authorship/3.
package gitai

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/plaintext"
)

// Evidence marks a line that is credited on the word of Git AI's note.
const Evidence provenance.Evidence = "git-ai"

const (
	schemaFamily = "authorship/3."
	divider      = "---"
	indent       = "  "
)

// A Log is one of Git AI's notes.
type Log struct {
	Commit string // whose version of each file the line numbers are for
	Files  []File
}

// A File is what a log says of one file. Where entries overlap, the last wins.
type File struct {
	Path    string
	Entries []Entry
}

// An Entry is the lines of one source. If that is not a known session, its
// origin is [provenance.Other].
type Entry struct {
	provenance.Source
	Ranges []Range
}

// A Range is lines from First to Last, counted from 1.
type Range struct{ First, Last int }

type metadata struct {
	Schema   string            `json:"schema_version"`
	Commit   string            `json:"base_commit_sha"`
	Prompts  map[string]record `json:"prompts"` // the older form of Sessions, which Git AI still requires
	Sessions map[string]record `json:"sessions"`
}

type record struct {
	Agent agentID `json:"agent_id"`
}

type agentID struct {
	Tool  string `json:"tool"`
	ID    string `json:"id"`
	Model string `json:"model"`
}

// unknownModel stands in for a model, since the field is required.
const unknownModel = "unknown"

// Parse reads a note. Real ones often break the schema, so it skips what makes no
// sense, and returns an empty log for anything that is no such note.
func Parse(data []byte) Log {
	data, _ = plaintext.Decode(data) // a path may be in any encoding
	text := "\n" + strings.ReplaceAll(string(data), "\r\n", "\n")
	attestations, rest, _ := strings.Cut(text, "\n"+divider+"\n")
	var meta metadata
	// After git has joined two notes, there is more than one object, and no telling whose lines are right.
	if json.Unmarshal([]byte(rest), &meta) != nil || !strings.HasPrefix(meta.Schema, schemaFamily) {
		return Log{}
	}
	entries, path := map[string][]Entry{}, ""
	for line := range strings.SplitSeq(attestations, "\n") {
		entry, indented := strings.CutPrefix(line, indent)
		if key, ranges, found := strings.Cut(entry, " "); indented && found && path != "" {
			entries[path] = append(entries[path], Entry{meta.source(key), parseRanges(ranges)})
		} else if !indented && line != "" {
			path = unquote(line)
		}
	}
	log := Log{Commit: meta.Commit}
	for _, path := range slices.Sorted(maps.Keys(entries)) {
		log.Files = append(log.Files, File{path, entries[path]})
	}
	return log
}

func (m metadata) source(key string) provenance.Source {
	session, trace, _ := strings.Cut(key, "::")
	known := m.Prompts
	if strings.HasPrefix(key, "s_") {
		known = m.Sessions
	}
	id := known[session].Agent
	if id.Tool == "" || id.Tool == "human" || id.ID == "" {
		return provenance.Source{Origin: provenance.Other}
	}
	if id.Model == unknownModel {
		id.Model = ""
	}
	return provenance.Source{
		Origin: provenance.Agent, Agent: agent.FromGitAIName(id.Tool), Session: id.ID, Call: trace, Model: id.Model, Evidence: Evidence,
	}
}

func unquote(path string) string {
	if len(path) > 2 && path[0] == '"' && path[len(path)-1] == '"' {
		return path[1 : len(path)-1]
	}
	return path
}

func parseRanges(list string) []Range {
	var ranges []Range
	for item := range strings.SplitSeq(list, ",") {
		from, to, spans := strings.Cut(strings.TrimSpace(item), "-")
		if !spans {
			to = from
		}
		first, firstErr := strconv.Atoi(from)
		last, lastErr := strconv.Atoi(to)
		if firstErr == nil && lastErr == nil && 1 <= first && first <= last {
			ranges = append(ranges, Range{first, last})
		}
	}
	return ranges
}

// CanName reports whether the format, which has no escapes, can hold a path.
func CanName(path string) bool { return !strings.ContainsAny(path, "\"\r\n") }

// Bytes returns the note. Every path must pass [CanName]. A session has one model
// in this format: that of its first entry.
func (l Log) Bytes() []byte {
	var note bytes.Buffer
	meta := metadata{schemaFamily + "0.0", l.Commit, map[string]record{}, map[string]record{}}
	for _, file := range l.Files {
		if strings.ContainsAny(file.Path, " \t") || file.Path == divider {
			file.Path = `"` + file.Path + `"`
		}
		fmt.Fprintln(&note, file.Path)
		for _, entry := range file.Entries {
			id := agentID{agent.GitAIName(entry.Agent), entry.Session, entry.Model}
			if id.Model == "" {
				id.Model = unknownModel
			}
			session := "s_" + shortHash(id.Tool+":"+id.ID)
			if _, known := meta.Sessions[session]; !known {
				meta.Sessions[session] = record{id}
			}
			// Git AI's trace ids are random. These come from the call, so an export can be repeated.
			fmt.Fprintf(&note, "%s%s::t_%s %s\n", indent, session, shortHash(id.ID+":"+entry.Call), formatRanges(entry.Ranges))
		}
	}
	text, _ := json.MarshalIndent(meta, "", indent) // it has only strings
	fmt.Fprintf(&note, "%s\n%s\n", divider, text)
	return note.Bytes()
}

func shortHash(text string) string { return fmt.Sprintf("%.7x", sha256.Sum256([]byte(text))) }

func formatRanges(ranges []Range) string {
	items := make([]string, len(ranges))
	for i, r := range ranges {
		if items[i] = strconv.Itoa(r.First); r.Last > r.First {
			items[i] += "-" + strconv.Itoa(r.Last)
		}
	}
	return strings.Join(items, ",")
}
