package provenance

// A SessionName names a session among those of all agents.
type SessionName struct{ Agent, ID string }
