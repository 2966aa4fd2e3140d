// Package opencode reads the sessions of OpenCode, and of Kilo Code, which is built
// on it. They are in a SQLite database, or in the JSON files that came before that.
package opencode

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// A product is one of the two. Its name is also that of its folder and its database.
type product string

const (
	openCode product = "opencode"
	kilo     product = "kilo"
)

// OpenCode returns the reader for OpenCode.
func OpenCode() source.Reader {
	const sessionVar = "OPENCODE_SESSION_ID"
	r := openCode.reader("OpenCode")
	r.SessionVars = []string{sessionVar}
	r.Claims = func(env source.Env) bool { return env.Var("KILO") == "" || env.Var(sessionVar) != "" }
	return r
}

// Kilo returns the reader for Kilo Code.
func Kilo() source.Reader { return kilo.reader("Kilo Code") }

func (p product) reader(displayName string) source.Reader {
	return source.Reader{
		Name: string(p), DisplayName: displayName, MarkerVars: []string{p.variable()}, Settings: string(p) + ".json",
		Locate: p.locate, Identify: p.identify, Scan: scan, Export: p.export,
	}
}

func (p product) variable() string { return strings.ToUpper(string(p)) }

func (p product) locate(s *source.Search) (logs []source.Log) {
	databases, folders := p.stores(s)
	for _, path := range databases {
		logs = append(logs, logsInDatabase(s, path)...)
	}
	known := map[string]bool{}
	for _, log := range logs {
		known[log.Session], known[log.Thread] = true, true
	}
	for _, root := range folders {
		logs = append(logs, root.logs(s, known)...)
	}
	return logs
}

// stores lists the database that a variable names, that of each release channel,
// and the folders of JSON files.
func (p product) stores(s *source.Search) (databases []string, folders []folder) {
	chosen := s.Var(p.variable() + "_DB")
	if filepath.IsAbs(chosen) {
		databases = append(databases, filepath.Clean(chosen))
	}
	for _, base := range slices.Compact([]string{s.Dir("XDG_DATA_HOME", ".local", "share"), s.Var("LOCALAPPDATA")}) {
		dir := source.Under(base, string(p))
		if chosen != "" && !filepath.IsAbs(chosen) {
			databases = append(databases, source.Under(dir, chosen))
		}
		for _, file := range s.ListAll(dir) {
			switch {
			case file == "storage":
				folders = append(folders, folder(filepath.Join(dir, file)))
			case strings.HasSuffix(file, ".db") && (strings.HasPrefix(file, string(p)) || strings.HasPrefix(file, string(openCode))):
				databases = append(databases, filepath.Join(dir, file))
			}
		}
	}
	slices.Sort(databases)
	return slices.Compact(databases), folders
}

// ownerOf tells by its place which product a database or a folder of files is from.
func ownerOf(store string) product {
	if strings.HasPrefix(filepath.Base(store), string(kilo)) || filepath.Base(filepath.Dir(store)) == string(kilo) {
		return kilo
	}
	return openCode
}

// identify returns every session in a database, a session's JSON file with those of
// its subagents, or an exported session.
func (p product) identify(s *source.Search, file source.Log) []source.Log {
	switch head := source.Head(file.Path, headSize); {
	case isDatabase(head) && ownerOf(file.Path) == p:
		return logsInDatabase(s, file.Path)
	case isExport(head):
		header, _, err := readExport(file.Path)
		if s.Report(err); err == nil && cmp.Or(header.Agent, openCode) == p {
			return []source.Log{source.Origin{Session: cmp.Or(header.Root, header.Session.ID), Thread: header.Session.ID}.Name(file)}
		}
	case isSessionFile(file.Path) && ownerOf(string(folderOf(file.Path))) == p:
		all := folderOf(file.Path).logs(new(source.Search), nil) // other sessions' problems do not matter
		logs := slices.DeleteFunc(all, func(log source.Log) bool { return log.Path != file.Path && log.Session != idOf(file) })
		if _, err := readSession(file.Path); err != nil && len(logs) == 0 {
			s.Report(fmt.Errorf("reading %s: %w", file.Path, err))
		}
		return logs
	}
	return nil
}

// scan splits a session before each of the user's messages. A cursor's Offset counts
// messages, and its Digest covers their stamps, so a message that changes or goes
// behind the cursor has the session read again.
func scan(log source.Log, from source.Cursor, yield func(source.Segment) bool) (source.Cursor, error) {
	start := from // of the turn that is being read
	err := withConversation(log, func(c conversation) error {
		var at source.Cursor
		for _, ref := range c.refs[:max(0, min(from.Offset, int64(len(c.refs))))] {
			at = advance(at, ref)
		}
		if at != from {
			return source.ErrReplaced
		}
		d := newDecoder(log, c.session)
		if at.Offset == 0 {
			d.damaged = c.damaged
		}
		for _, ref := range c.refs[at.Offset:] {
			m, err := c.load(ref)
			if err != nil {
				return err
			}
			info := lazyjson.Parse(m.info)
			// A prompt can be queued while the response before it is still changing.
			if info.Get("role").Is("user") && at != start && !d.responding {
				turn := d.endTurn(source.Segment{Start: start, End: at})
				if start = at; !yield(turn) {
					return nil
				}
			}
			d.b.StartRecord(at.Offset)
			d.message(m, info)
			at = advance(at, ref)
		}
		if at != start {
			yield(d.endTurn(source.Segment{Start: start, End: at, Open: true}))
		}
		return nil
	})
	if errors.Is(err, source.ErrUnknownLayout) && from != (source.Cursor{}) {
		err = source.ErrReplaced
	}
	if err != nil {
		return start, fmt.Errorf("reading %s: %w", log.Path, err)
	}
	return start, nil
}

func advance(at source.Cursor, past messageRef) source.Cursor {
	data := binary.BigEndian.AppendUint64([]byte(past.id), at.Digest)
	hash := fnv.New64a()
	_, _ = hash.Write(binary.AppendVarint(data, past.stamp))
	return source.Cursor{Offset: at.Offset + 1, Digest: hash.Sum64()}
}
