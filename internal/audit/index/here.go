package index

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"

	"github.com/git-ctx/ctx/internal/audit/readonly"
	"github.com/git-ctx/ctx/internal/system/environ"
)

// IsHere reports whether [Filter.Here] takes the session with an id.
func (x *Index) IsHere(session string) (bool, error) {
	sessions, err := x.candidates(Filter{Here: true})
	return slices.ContainsFunc(sessions, func(c candidate) bool { return c.ID == session }), err
}

// QueryHere is [Index.Query] on the rows of the source's repository. It runs on a
// copy that has no others, so no statement can find a way round the filter.
func (x *Index) QueryHere(ctx context.Context, statement string, limits readonly.Limits) (*readonly.Result, error) {
	dir, err := os.MkdirTemp(environ.Get(x.source.Env, "TMPDIR"), "ctx-audit-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := x.copyHere(ctx, databaseIn(dir)); err != nil {
		return nil, err
	}
	return readonly.Query(ctx, databaseIn(dir), statement, limits)
}

func (x *Index) copyHere(ctx context.Context, path string) error {
	sessions, err := x.candidates(Filter{Here: true})
	if err != nil {
		return err
	}
	numbers := make([]int64, len(sessions))
	for i, session := range sessions {
		numbers[i] = session.number
	}
	list, _ := json.Marshal(numbers) // numbers always encode
	db, err := connect(path)
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, `ATTACH ?1 AS whole; BEGIN;`+schema+`
		INSERT INTO session_rows SELECT * FROM whole.session_rows WHERE number IN (SELECT value FROM json_each(?2));
		INSERT INTO turn_rows SELECT * FROM whole.turn_rows WHERE session IN (SELECT number FROM session_rows);
		INSERT INTO call_rows SELECT * FROM whole.call_rows WHERE session IN (SELECT number FROM session_rows);
		INSERT INTO commit_rows SELECT * FROM whole.commit_rows WHERE raw_root = ?3;
		INSERT INTO file_rows SELECT * FROM whole.file_rows WHERE raw_root = ?3;
		INSERT INTO session_notes SELECT * FROM whole.session_notes WHERE raw_root = ?3;
		COMMIT`, readonly.URI(x.path)+"?mode=ro", string(list), x.here().root)
	return suspect(errors.Join(err, db.Close()))
}
