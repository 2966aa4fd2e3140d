package shell

import (
	"slices"
	"strings"
	"sync"
)

// The bounds keep the remembered trees to a few megabytes at worst.
const (
	maxRecent     = 64
	maxRecentText = 1 << 10
)

// recent holds the trees of short commands. Recording asks many things about each
// command, and an agent repeats its own.
var recent = struct {
	sync.Mutex
	trees map[Command]tree
}{trees: map[Command]tree{}}

// parse returns a tree whose statements are shared, and must not be changed.
func (c Command) parse() tree {
	if len(c.Text) > maxRecentText {
		return c.parseAnew()
	}
	key := Command{Text: c.Text, Dialect: c.Dialect}
	recent.Lock()
	t, found := recent.trees[key]
	recent.Unlock()
	if !found {
		key.Text = strings.Clone(key.Text) // it may be a piece of a long record
		t = key.parseAnew()
		recent.Lock()
		if len(recent.trees) == maxRecent {
			clear(recent.trees)
		}
		recent.trees[key] = t
		recent.Unlock()
	}
	t.quoted = slices.Clone(t.quoted)
	return t
}
