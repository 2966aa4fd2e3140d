package source

// CachePath returns the file in which a reader may remember what a search learnt, or "" if there is none.
func (s Scope) CachePath(name string) string {
	if s.Table == nil {
		return ""
	}
	return s.Table.path + "-" + name
}
