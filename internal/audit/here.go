package audit

import (
	"context"

	"github.com/git-ctx/ctx/internal/audit/index"
)

// QueryHere is [Query] for a statement that may see only the source's repository.
func QueryHere(ctx context.Context, source Source, statement string, limits Limits) (table *Table, err error) {
	err = index.Use(ctx, source, func(x *index.Index) error {
		table, err = x.QueryHere(ctx, statement, limits)
		return err
	})
	return table, err
}

// IsHere reports whether the session with an id belongs to the source's repository.
func IsHere(ctx context.Context, source Source, session string) (here bool, err error) {
	err = index.Use(ctx, source, func(x *index.Index) error {
		here, err = x.IsHere(session)
		return err
	})
	return here, err
}
