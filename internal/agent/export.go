package agent

import (
	"fmt"
	"io"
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
