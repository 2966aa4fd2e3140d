package notetree

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
)

const (
	// Ref holds a repository's own notes.
	Ref = "refs/notes/ctx"
	// trackingPrefix does not start with Ref, so that a fetch never brings
	// another clone's tracking refs.
	trackingPrefix = "refs/notes/remotes/"
	trackingSuffix = "/ctx"
)

// TrackingRef returns the ref that holds the notes fetched from a remote, which
// is given by its name or its URL.
func TrackingRef(remote string) string {
	if !isRefName(remote) {
		remote = fmt.Sprintf("url-%.6x", sha256.Sum256([]byte(remote)))
	}
	return trackingPrefix + remote + trackingSuffix
}

// IsTrackingRef reports whether a ref holds the notes fetched from some remote.
func IsTrackingRef(ref string) bool {
	return strings.HasPrefix(ref, trackingPrefix) && strings.HasSuffix(ref, trackingSuffix)
}

// Refspec returns the refspec that fetches a remote's notes. It is a pattern,
// since a plain name makes every fetch fail while the remote has no notes.
func Refspec(remote string) string { return "+" + Ref + "*:" + TrackingRef(remote) + "*" }

// IsRefspec reports whether [Refspec] made refspec, for a remote of any name.
func IsRefspec(refspec string) bool { return strings.HasPrefix(refspec, "+"+Ref+"*:"+trackingPrefix) }

func isRefName(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part[0] == '.' || strings.HasSuffix(part, ".lock") {
			return false
		}
	}
	return !strings.Contains(name, "..") && !strings.Contains(name, "@{") &&
		!strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || strings.ContainsRune("~^:?*[\\\x7f", r) })
}

// TrackingRefs returns the refs that hold fetched notes.
func TrackingRefs(ctx context.Context, repo *git.Repo) ([]string, error) {
	if !repo.MayHaveRefs(trackingPrefix) {
		return nil, nil
	}
	out, err := repo.Run(ctx, "for-each-ref", "--format=%(objecttype) %(refname)", trackingPrefix)
	var refs []string
	for line := range strings.SplitSeq(string(out), "\n") {
		if ref, isCommit := strings.CutPrefix(line, "commit "); isCommit && IsTrackingRef(ref) {
			refs = append(refs, ref)
		}
	}
	return refs, err
}

// EmptyTree returns the id of the empty tree, in a repository whose ids look like id.
func EmptyTree(id string) string {
	if len(id) == 2*sha256.Size {
		return "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321"
	}
	return "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
}
