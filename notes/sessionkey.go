package notes

import "strings"

// SessionKey returns the short digest that stands for a session in the ids of its records.
func SessionKey(agent, id string) string { return sessionKey(agent, id) }

// SessionKeys returns the key of each session that the tombstone takes any prose
// from. A key may be there more than once.
func (t Tombstone) SessionKeys() []string {
	var keys []string
	if t.Session != "" {
		keys = append(keys, sessionKey(t.Agent, t.Session))
	}
	for _, id := range t.Records {
		if parts := strings.SplitN(id, "/", 3); len(parts) == 3 {
			keys = append(keys, parts[1])
		}
	}
	return keys
}
