package archive

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/agent"
)

// originals lists a session's files as they are now, its logs first.
func (s *session) originals() []original {
	var all, others []original
	for _, log := range s.logs {
		o := original{label: s.name, log: log, place: s.placeOf(log.Path)}
		o.Kind, o.Thread, o.Size, o.Modified = kindLog, log.Thread, log.Size, log.Modified
		if o.Whole = !isLines(log.Path); agent.NeedsExport(log) {
			o.Whole, o.place = false, s.placeOf(filepath.Join(log.Path, digest(log.Session+"/"+log.Thread)+".jsonl"))
		}
		all = append(all, o)
		for _, path := range agent.Companions(log) {
			kind := kindCompanion
			if !strings.Contains(path, log.Session) {
				kind = kindProject
			}
			others = s.withFile(others, kind, path, s.placeOf(path), nil)
		}
	}
	ids := append([]string{s.name.Session}, s.name.Traces...)
	for _, path := range s.links.of(s.name.Agent, ids) {
		place := s.placeOf(filepath.Join(filepath.Dir(path), s.name.key(), filepath.Base(path)))
		others = s.withFile(others, kindLinked, path, place, func(record []byte) bool {
			return slices.ContainsFunc(ownersOf(path, record), func(id string) bool { return slices.Contains(ids, id) })
		})
	}
	return append(all, others...)
}

// withFile adds a regular file. A link may lead anywhere, and is not followed.
func (s *session) withFile(all []original, kind kind, path, place string, keep func([]byte) bool) []original {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return all
	}
	o := original{label: s.name, log: agent.Log{Path: path}, place: place, keep: keep}
	o.Kind, o.Whole, o.Size, o.Modified = kind, !isLines(path), info.Size(), info.ModTime()
	if o.First.IsZero() {
		o.First = o.Modified
	}
	return append(all, o)
}

// placeOf mirrors a path, since readers look for some files beside a log.
func (a *Archive) placeOf(path string) string {
	path, _ = filepath.Abs(strings.TrimSuffix(path, suffix) + suffix) // it fails only without a working directory
	if rest, inside := below(a.user.Home, path); inside {
		return filepath.Join("home", rest)
	}
	return filepath.Join("root", strings.Replace(path, ":", "", 1))
}

func writeNothing(io.Writer) error { return nil }
