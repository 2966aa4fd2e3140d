package jsondoc

import (
	"math"
	"time"

	"github.com/git-ctx/ctx/internal/query/search"
)

// Search is the document of ctx search.
type Search struct {
	Version int    `json:"version"`
	Query   string `json:"query"`
	Hits    []Hit  `json:"hits"`
	More    bool   `json:"more"`
}

// A Hit is a step that was found.
type Hit struct {
	Commit    string      `json:"commit"`
	Subject   string      `json:"subject"`
	Reachable bool        `json:"reachable"`
	Agent     string      `json:"agent"`
	Session   string      `json:"session"`
	Task      string      `json:"task"`
	Step      int         `json:"step"`
	ID        string      `json:"id"`
	Kind      search.Kind `json:"kind"`
	Time      time.Time   `json:"time,omitzero"`
	Snippet   string      `json:"snippet"`
	Score     float64     `json:"score"`
}

// NewSearch returns a search's document.
func NewSearch(result *search.Result) Search {
	return Search{Version, result.Text, each(result.Hits, func(hit search.Hit) Hit {
		return Hit{
			hit.Commit.ID, hit.Commit.Subject(), !hit.Unreachable, hit.Agent, hit.Session, hit.Task,
			hit.Step, hit.StepID, hit.Kind, printable(hit.Time), hit.Snippet.String(), math.Round(hit.Score*1000) / 1000,
		}
	}), result.More}
}
