package notes

import (
	"context"

	"github.com/git-ctx/ctx/internal/git"
	core "github.com/git-ctx/ctx/internal/store/notes"
)

// A Location says where a repository is: the absolute paths of its WorkTree, GitDir
// and CommonDir, and the Env that git runs with.
type Location git.Location

// Locate finds the repository that holds dir. Git runs with env, which is usually
// the process's whole environment.
func Locate(ctx context.Context, dir string, env []string) (Location, error) {
	repo, err := git.Open(ctx, dir, env)
	if err != nil {
		return Location{}, err
	}
	return Location(repo.Location), nil
}

// A Store is the notes of one repository: its own, and those it has fetched. It
// runs the git binary, and any number of goroutines and processes may use it at
// once. Commits are named by their full ids.
type Store struct{ core *core.Store }

// Open returns a repository's store. It does no I/O.
func Open(location Location) *Store {
	return &Store{core.In(&git.Repo{Location: git.Location(location)})}
}

// Read returns the notes of those commits that have one. Each is the union of the
// local and the fetched copies, less the prose that any tombstone names.
func (s *Store) Read(ctx context.Context, commits ...string) (map[string]*Note, error) {
	found, err := s.core.Read(ctx, commits...)
	return public(found), err
}

// List returns every commit that has a note, with the ids of some blobs. While
// those stay the same, so does the note.
func (s *Store) List(ctx context.Context) (map[string][]string, error) { return s.core.List(ctx) }

// Add joins each note to the one that its commit has. If it is interrupted, the
// next write finishes the job.
func (s *Store) Add(ctx context.Context, notes map[string]*Note) error {
	added := make(map[string]*core.Note, len(notes))
	for commit, note := range notes {
		added[commit] = note.core()
	}
	return s.core.Add(ctx, added)
}

// Forget removes the prose that the tombstones name from the local and the fetched
// notes, and from their history. It returns the blobs that held the prose, which
// stay in the object database until git prunes them.
func (s *Store) Forget(ctx context.Context, tombstones ...Tombstone) (blobs []string, err error) {
	return s.core.Forget(ctx, tombstones...)
}

// ForgetRemote removes the prose from a remote's notes. If their history holds it,
// a forced push replaces that history, but keeps any note that was pushed meanwhile.
// Call [Store.Forget] afterwards, for the copy that this fetched.
func (s *Store) ForgetRemote(ctx context.Context, remote Remote, tombstones ...Tombstone) (rewritten bool, err error) {
	return s.core.ForgetRemote(ctx, remote, tombstones...)
}

// A Remote is a repository with which notes are exchanged. Name is a configured
// remote or a URL. If URL is set, it is contacted in place of Name. If Unattended is
// set, git fails when it would ask for a password.
type Remote = core.Remote

// Fetch brings a remote's notes, so that [Store.Read] sees them. The local notes do
// not change, and a remote without notes is no error.
func (s *Store) Fetch(ctx context.Context, remote Remote) error { return s.core.Fetch(ctx, remote) }

// A Level says how much of a note is shared.
type Level = core.Level

// The sharing levels. Each includes the one before.
const (
	Lines   = core.Lines   // ids, paths and origins
	Prompts = core.Prompts // the prompts, title and closing messages too
	Full    = core.Full    // the steps and tokens too
)

// PublishOptions says what [Store.Publish] may send, and where.
type PublishOptions struct {
	Remote Remote
	Level  Level
	// Commits are ids that the code's remote has. Only the notes on them and on
	// their ancestors leave, and additions to the notes that Remote has already.
	Commits []string
	DryRun  bool // fetch, but send nothing
}

// A Publication is what left, or in a dry run would leave: the records that the remote lacked.
type Publication struct {
	Notes      map[string]*Note // by commit
	Tombstones *Note
}

// Publish adds the changed local notes, and all tombstones, to a remote's notes. It
// never forces, and tries again when another push gets in first. It does not consult
// ctx's settings: the caller decides what may be shared.
func (s *Store) Publish(ctx context.Context, options PublishOptions) (Publication, error) {
	sent, err := s.core.Publish(ctx, core.PublishOptions(options))
	return Publication{public(sent.Notes), (*Note)(sent.Tombstones)}, err
}

func public(notes map[string]*core.Note) map[string]*Note {
	converted := make(map[string]*Note, len(notes))
	for commit, note := range notes {
		converted[commit] = (*Note)(note)
	}
	return converted
}
