package query

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/git-ctx/ctx/internal/system/hint"
)

// Branch reads BASE, BASE..HEAD and BASE...HEAD alike, as a pull request does.
// Without them, it returns HEAD and the branch that it would be merged into.
func (q *Query) Branch(ctx context.Context, revisions string) (base, head string, err error) {
	if revisions != "" {
		base, head, _ = strings.Cut(revisions, "..")
		return cmp.Or(base, "HEAD"), cmp.Or(strings.TrimPrefix(head, "."), "HEAD"), nil
	}
	for _, base := range []string{"origin/HEAD", "main", "master"} {
		if _, err := q.repo.ResolveCommit(ctx, base); err == nil {
			return base, "HEAD", nil
		}
	}
	return "", "", hint.Wrap(errors.New("cannot tell which branch this one would be merged into"), "give a range, BASE..HEAD")
}
