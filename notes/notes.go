package notes

import core "github.com/git-ctx/ctx/internal/store/notes"

type (
	Note      = core.Note
	Tombstone = core.Tombstone
	Store     = core.Store
	Location  = core.Location
)

const Ref = core.Ref

func Parse(data []byte) *Note    { return core.Parse(data) }
func Merge(notes ...*Note) *Note { return core.Merge(notes...) }
func Open(at Location) *Store    { return core.Open(at) }
