package notes

// SessionKey returns the short digest that stands for a session in the ids of its records.
func SessionKey(agent, id string) string { return digest(agent + ":" + id)[:12] }

// SessionKeys returns the key of each session that the tombstone takes any prose
// from. A key may be there more than once.
func (t Tombstone) SessionKeys() []string {
	var keys []string
	if t.Session != "" {
		keys = append(keys, SessionKey(t.Agent, t.Session))
	}
	for _, id := range t.Records {
		if key := (Record{ID: id}).sessionKey(); key != "" && !IsStepMark(id) {
			keys = append(keys, key)
		}
	}
	return keys
}
