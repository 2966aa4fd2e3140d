package jsondoc

import (
	"github.com/git-ctx/ctx/internal/capture"
)

// Backfill is the document of ctx backfill.
type Backfill struct {
	Version   int         `json:"version"`
	DryRun    bool        `json:"dry_run"`
	Logs      int         `json:"logs"`
	Examined  int         `json:"examined"`
	HadNote   int         `json:"had_note"`
	Recovered []Recovered `json:"recovered"`
	Recorded  []Recorded  `json:"recorded"`
	Warnings  []string    `json:"warnings"`
}

// A Recovered is a commit that got the note of its earlier versions.
type Recovered struct {
	Commit string   `json:"commit"`
	Link   string   `json:"link"`
	From   []string `json:"from"`
}

// A Recorded is a commit that got a note from the logs.
type Recorded struct {
	Commit   string   `json:"commit"`
	Sessions []string `json:"sessions"`
	Lines    int      `json:"lines"`
}

// NewBackfill converts the report of a backfill.
func NewBackfill(report capture.BackfillReport, dryRun bool) Backfill {
	document := Backfill{
		Version, dryRun, report.Logs, report.Examined, report.HadNote, []Recovered{}, []Recorded{},
		list(report.Warnings),
	}
	for _, recovered := range report.Recovered {
		document.Recovered = append(document.Recovered, Recovered{recovered.Commit.ID, string(recovered.Method), recovered.From})
	}
	for _, recorded := range report.Recorded {
		document.Recorded = append(document.Recorded, Recorded{recorded.Commit.ID, list(recorded.Sessions), recorded.Lines})
	}
	return document
}
