package query

import "github.com/git-ctx/ctx/internal/provenance"

// A Tally counts lines by origin. Its JSON form is public.
type Tally struct {
	Agent      int `json:"agent"`
	Edited     int `json:"edited"`
	Command    int `json:"command"`
	Other      int `json:"other"`
	Unrecorded int `json:"unrecorded"`
}

// Count adds one line.
func (t *Tally) Count(origin provenance.Origin) {
	switch origin {
	case provenance.Agent:
		t.Agent++
	case provenance.Edited:
		t.Edited++
	case provenance.Command:
		t.Command++
	case provenance.Unrecorded:
		t.Unrecorded++
	default:
		t.Other++
	}
}

// Add returns the sum of t and u.
func (t Tally) Add(u Tally) Tally {
	return Tally{t.Agent + u.Agent, t.Edited + u.Edited, t.Command + u.Command, t.Other + u.Other, t.Unrecorded + u.Unrecorded}
}

// Total returns the number of lines.
func (t Tally) Total() int { return t.Agent + t.Edited + t.Command + t.Other + t.Unrecorded }

// Credited returns the number of lines that a session had a part in.
func (t Tally) Credited() int { return t.Agent + t.Edited + t.Command }

// Percent returns the agents' share, which counts only lines of the origin
// agent. Rounding never turns "some" into 0, or "most" into 100.
func (t Tally) Percent() int {
	total := t.Total()
	switch t.Agent {
	case 0:
		return 0
	case total:
		return 100
	}
	return min(max((200*t.Agent+total)/(2*total), 1), 99)
}

func tallyFiles(files []File) Tally {
	var tally Tally
	for _, file := range files {
		if !file.Ignored {
			tally = tally.Add(file.Tally())
		}
	}
	return tally
}
