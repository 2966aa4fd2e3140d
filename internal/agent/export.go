package agent

import (
	"fmt"
	"io"
)

// An exporter is a reader whose logs are not files of their own.
type exporter interface {
	Export(log Log, w io.Writer) error
}

// NeedsExport reports whether a log must be copied with [Export]. The file at
// its Path may then hold other sessions and credentials, or only a part of it.
func NeedsExport(log Log) bool {
	reader, _ := readerOf(log.Agent)
	_, needed := reader.(exporter)
	return needed
}

// Export writes such a log as JSON Lines, which [Open] reads back.
func Export(log Log, w io.Writer) error {
	reader, _ := readerOf(log.Agent)
	from, able := reader.(exporter)
	if !able {
		return fmt.Errorf("exporting %s: a log of %s is copied as it is", log.Path, log.Agent)
	}
	if err := from.Export(log, w); err != nil {
		return fmt.Errorf("exporting session %s from %s: %w", log.Session, log.Path, err)
	}
	return nil
}
