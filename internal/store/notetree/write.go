package notetree

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"time"
)

const (
	// folderSize is the number of notes that a tree takes before new ones go a level deeper.
	folderSize = 256
	// scratchRef names a commit while fast-import builds it. It is never stored.
	scratchRef = "refs/ctx/scratch"
	// anonymous stands for a user who has no identity.
	anonymous = "ctx <ctx@localhost>"
)

// An Update describes a new commit of notes.
type Update struct {
	Base    Tip
	Notes   map[string][]byte // by commit; an empty note is removed
	Message string
	// Ref, if set, moves to the new commit, unless it has moved on from Base.
	// Without one the commit may be for a server, and follows commit.gpgSign.
	Ref string
	// Root leaves out Base's history: the commit has no parent.
	Root bool
}

// Write makes the commit, and returns its id. stream is an empty scratch file.
func (r *Reader) Write(ctx context.Context, update Update, stream *os.File) (string, error) {
	// After any failure here, fast-import does the work or says what is wrong.
	if len(update.Notes) == 1 && update.Ref != "" && !update.Root && r.loose.Writable(ctx) {
		commit, err := r.repo.MoveRef(ctx, update.Ref, update.Base.Commit, func() string {
			commit, err := r.buildSingle(ctx, update)
			if err != nil {
				return ""
			}
			return commit
		})
		if commit != "" {
			return commit, err
		}
	}
	buffer := bufio.NewWriterSize(stream, 64<<10)
	if err := errors.Join(r.encode(buffer, update, r.signature(ctx, update)), buffer.Flush()); err != nil {
		return "", err
	}
	if _, err := stream.Seek(0, io.SeekStart); err != nil {
		return "", err
	}
	commit, err := r.repo.FastImport(ctx, stream)
	if err != nil || update.Ref != "" {
		return commit, err
	}
	return r.signed(ctx, commit, update), nil
}

// signed returns a signed copy of a commit, if the user signs theirs and the key is
// at hand. Otherwise the commit goes as it is: a server that minds will say so.
func (r *Reader) signed(ctx context.Context, commit string, update Update) string {
	parent := update.Base.Commit
	if update.Root {
		parent = ""
	}
	signed, _ := r.repo.SignedCommit(ctx, commit+"^{tree}", parent, update.Message)
	return cmp.Or(signed, commit)
}

// signature is the user's, since servers check who made each commit.
func (r *Reader) signature(ctx context.Context, update Update) string {
	identity := r.repo.RecentIdentity
	if update.Ref == "" {
		identity = r.repo.Identity
	}
	return fmt.Sprintf("%s %d +0000", cmp.Or(identity(context.WithoutCancel(ctx)), anonymous), time.Now().Unix())
}

// encode leaves write errors to the flush. It names paths itself, because
// fast-import's own command for notes reads the whole tree.
func (r *Reader) encode(w *bufio.Writer, update Update, signature string) error {
	ref := update.Ref
	if ref == "" {
		ref = scratchRef
	}
	fmt.Fprintf(w, "commit %s\nmark :1\ncommitter %s\n", ref, signature)
	fmt.Fprintf(w, "data %d\n%s\n", len(update.Message)+1, update.Message)
	if base := update.Base; base.Commit != "" && update.Root {
		fmt.Fprintf(w, "M 040000 %s \"\"\n", base.Tree)
	} else if base.Commit != "" {
		fmt.Fprintf(w, "from %s\n", base.Commit)
	}
	for _, commit := range slices.Sorted(maps.Keys(update.Notes)) {
		if err := r.encodeNote(w, update, commit); err != nil {
			return err
		}
	}
	fmt.Fprint(w, "\nget-mark :1\n")
	if update.Ref == "" {
		fmt.Fprintf(w, "reset %s\n", scratchRef)
	}
	fmt.Fprint(w, "done\n")
	return nil
}

func (r *Reader) encodeNote(w *bufio.Writer, update Update, commit string) error {
	copies, err := r.Find(update.Base, commit)
	if err != nil {
		return err
	}
	path, err := r.place(update.Base, commit, len(update.Notes))
	if err != nil {
		return err
	}
	data := update.Notes[commit]
	for _, entry := range copies {
		if entry.Path != path || len(data) == 0 {
			fmt.Fprintf(w, "D %s\n", entry.Path)
		}
	}
	if len(data) > 0 {
		fmt.Fprintf(w, "M 100644 inline %s\ndata %d\n%s\n", path, len(data), data)
	}
	return nil
}

// place returns the path for one of a batch of notes: in the first tree on its
// way that has no folders and has room. So no tree that a write changes is large.
func (r *Reader) place(tip Tip, commit string, batch int) (string, error) {
	folder, rest, id := "", commit, tip.Tree
	for ; len(rest) > 2*folderDigits; batch /= folderSize {
		t, err := r.tree(id)
		if err != nil {
			return "", err
		}
		if len(t.folders) == 0 && len(t.notes)+batch < folderSize {
			break
		}
		name := rest[:folderDigits]
		id, folder, rest = hexID(t.folders[name]), folder+name+"/", rest[folderDigits:]
	}
	return folder + rest, nil
}
