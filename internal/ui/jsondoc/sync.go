package jsondoc

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/git-ctx/ctx/internal/privacy"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// Sync is the document of ctx sync.
type Sync struct {
	Version    int               `json:"version"`
	Remote     string            `json:"remote"`
	URL        string            `json:"url"`
	Level      notes.Level       `json:"level"` // empty without consent
	DryRun     bool              `json:"dry_run"`
	Fetched    int               `json:"fetched"`
	Notes      []SyncedNote      `json:"notes"`
	Tombstones []json.RawMessage `json:"tombstones"`
}

// A SyncedNote is the records of a note that were published, or would be.
type SyncedNote struct {
	Commit  string            `json:"commit"`
	Records []json.RawMessage `json:"records"`
}

// NewSync converts the result of a sync.
func NewSync(result privacy.SyncResult, dryRun bool) Sync {
	records := func(note *notes.Note) []json.RawMessage {
		return each(note.Records(), func(record notes.Record) json.RawMessage { return json.RawMessage(record.Line) })
	}
	document := Sync{
		Version: Version, Remote: result.Destination.Name(), URL: result.Destination.URL, Level: result.Level,
		DryRun: dryRun, Fetched: result.Fetched, Notes: []SyncedNote{}, Tombstones: records(result.Published.Tombstones),
	}
	for _, commit := range slices.Sorted(maps.Keys(result.Published.Notes)) {
		document.Notes = append(document.Notes, SyncedNote{commit, records(result.Published.Notes[commit])})
	}
	return document
}
