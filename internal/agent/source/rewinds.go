package source

import (
	"cmp"
	"slices"
	"strconv"
)

// maxRewinds bounds what a cursor holds about a log's rewinds.
const maxRewinds = 32

// Rollbacks gives prompts their Follows in a log that takes turns back by
// number. It is a part of a decoder's state.
type Rollbacks struct {
	Live  int      `json:"live,omitempty"`  // turns that stand
	Count int      `json:"count,omitempty"` // of rollbacks
	Forks [][2]int `json:"forks,omitempty"` // for each one that still matters, the turns that it left and its number
}

// Back takes back the last turns.
func (r *Rollbacks) Back(turns int64) {
	if turns <= 0 {
		return
	}
	r.Live, r.Count = int(max(0, int64(r.Live)-turns)), r.Count+1
	kept := slices.DeleteFunc(slices.Clone(r.Forks), func(fork [2]int) bool { return fork[0] >= r.Live })
	r.Forks = append(kept[max(0, len(kept)-maxRewinds):], [2]int{r.Live, r.Count})
}

// Next starts a turn, and returns what it follows. The number of turns before it
// is not enough, since another branch may have been as long.
func (r *Rollbacks) Next() (follows string) {
	branch := 0
	for _, fork := range r.Forks {
		if fork[0] < r.Live {
			branch = fork[1]
		}
	}
	r.Live++
	return strconv.Itoa(branch) + "." + strconv.Itoa(r.Live-1)
}

// Rewinds gives prompts their Follows in a log that names the first prompt to
// take back. It is a part of a decoder's state.
type Rewinds struct {
	To       string      `json:"to,omitempty"`       // the place of the next prompt, after a rewind
	Replaced [][2]string `json:"replaced,omitempty"` // a prompt, and the first one that had its place
}

// Back takes back a prompt and all after it.
func (r *Rewinds) Back(prompt string) { r.To = r.place(prompt) }

// Next returns what a new prompt follows.
func (r *Rewinds) Next(prompt string) (follows string) {
	if r.To != "" {
		r.Replaced = append(slices.Clip(r.Replaced[max(0, len(r.Replaced)-maxRewinds):]), [2]string{prompt, r.To})
		r.To = ""
	}
	return PartID(r.place(prompt), "before")
}

func (r *Rewinds) place(prompt string) (first string) {
	for _, pair := range r.Replaced {
		if pair[0] == prompt {
			first = pair[1]
		}
	}
	return cmp.Or(first, prompt)
}
