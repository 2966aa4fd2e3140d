package agent

import (
	"fmt"
	"io"

	"github.com/git-ctx/ctx/internal/agent/source"
)

// NeedsExport reports whether a log must be copied with [Export]. The file at
// its Path may then hold other sessions and credentials, or only a part of it.
func NeedsExport(log Log) bool { return readerOf(log.Agent).Export != nil }

// Export writes such a log as JSON Lines, which [Open] reads back.
func Export(log Log, w io.Writer) error {
	if !NeedsExport(log) {
		return fmt.Errorf("exporting %s: a log of %s is copied as it is", log.Path, log.Agent)
	}
	if err := readerOf(log.Agent).Export(log, w); err != nil {
		return fmt.Errorf("exporting session %s from %s: %w", log.Session, log.Path, err)
	}
	return nil
}

// Companions lists the files that belong with a log and are not logs
// themselves, such as saved tool output.
func Companions(log Log) []string {
	if list := readerOf(log.Agent).Companions; list != nil {
		return list(log)
	}
	return nil
}

// SharedFiles lists, by agent, the files of traces and audit records. Each record
// names its session or its trace, if it belongs to one.
func SharedFiles(env Env) map[string][]string {
	files := map[string][]string{}
	for _, reader := range readers() {
		if reader.SharedFiles != nil {
			files[reader.Name] = reader.SharedFiles(env)
		}
	}
	return files
}

// OpenFile opens a log or a companion, and decompresses it if its name says so.
func OpenFile(path string) (io.ReadCloser, error) { return source.OpenFile(path) }
