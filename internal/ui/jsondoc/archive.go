package jsondoc

import (
	"github.com/git-ctx/ctx/internal/store/archive"
)

// Archive is the document of ctx archive.
type Archive struct {
	Version   int      `json:"version"`
	Dir       string   `json:"dir"`
	Archived  int      `json:"archived"`
	Unchanged int      `json:"unchanged"`
	Forgotten int      `json:"forgotten"`
	Expired   int      `json:"expired"`
	ReadBytes int64    `json:"read_bytes"`
	Sessions  int      `json:"sessions"`
	Bytes     int64    `json:"bytes"`
	Problems  []string `json:"problems"`
}

// NewArchive converts the report on the archive in dir.
func NewArchive(dir string, r archive.Report) Archive {
	return Archive{Version, dir, r.Saved, r.Unchanged, r.Forgotten, r.Expired, r.Read, r.Sessions, r.Size, each(r.Problems, error.Error)}
}
