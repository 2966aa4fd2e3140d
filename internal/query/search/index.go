package search

import (
	"cmp"
	"context"
	"database/sql"
	"hash/fnv"
	"maps"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/store/transcripts"
)

// A corpus is what the index must hold, by commit.
type corpus struct {
	versions    map[string]int64       // each changes with the note, and with the tombstones in force
	transcripts map[string]*notes.Note // from Markdown, for commits without a note
}

func (x *Index) corpus(ctx context.Context) (corpus, error) {
	blobs, err := x.store.List(ctx)
	if err != nil {
		return corpus{}, err
	}
	c := corpus{versions: make(map[string]int64, len(blobs))}
	c.transcripts, err = transcripts.All(ctx, x.repo)
	for commit, ids := range blobs {
		c.versions[commit] = hash(strings.Join(ids, " "))
		delete(c.transcripts, commit)
	}
	for commit, note := range c.transcripts {
		c.versions[commit] = hash(string(note.Bytes()))
	}
	return c, err
}

func hash(text string) int64 {
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(text)) // a hash cannot fail
	return int64(sum.Sum64())
}

// update makes the index hold each note once, as it is now.
func (x *Index) update(ctx context.Context, tx *sql.Tx, c corpus) error {
	const batch = 256 // notes in memory at once
	missing, stale := maps.Clone(c.versions), []int64{}
	var id, version int64
	var commit string
	err := each(tx, "SELECT id, commit_id, version FROM notes", nil, []any{&id, &commit, &version}, func() {
		if c.versions[commit] == version {
			delete(missing, commit)
		} else {
			stale = append(stale, id)
		}
	})
	if err == nil && len(stale) > 0 {
		// Deleted words stay in the table until it is optimized.
		_, err = tx.Exec(`
			DELETE FROM words WHERE rowid IN (SELECT id FROM documents WHERE note IN (SELECT value FROM json_each(?1)));
			DELETE FROM documents WHERE note IN (SELECT value FROM json_each(?1));
			DELETE FROM notes WHERE id IN (SELECT value FROM json_each(?1));
			INSERT INTO words (words) VALUES ('optimize')`, list(stale))
	}
	if err != nil {
		return err
	}
	for commits := range slices.Chunk(slices.Sorted(maps.Keys(missing)), batch) {
		stored, err := x.store.Read(ctx, commits...)
		if err != nil {
			return refusal{err}
		}
		for _, commit := range commits {
			if err := insert(tx, commit, missing[commit], cmp.Or(stored[commit], c.transcripts[commit])); err != nil {
				return err
			}
		}
	}
	return nil
}

func insert(tx *sql.Tx, commit string, version int64, note *notes.Note) error {
	var id, count, total int64
	if err := tx.QueryRow("SELECT coalesce(max(id), 0) + 1 FROM notes").Scan(&id); err != nil {
		return err
	}
	addDocument, err := tx.Prepare("INSERT INTO documents (note, key, kind, agent, time, length) VALUES (?, ?, ?, ?, ?, ?)")
	if err != nil {
		return err
	}
	defer addDocument.Close()
	addWords, err := tx.Prepare("INSERT INTO words (rowid, stems) VALUES (last_insert_rowid(), ?)")
	if err != nil {
		return err
	}
	defer addWords.Close()
	for _, session := range note.Sessions() {
		for _, d := range documents(session) {
			stems, length := stemsOf(d.text)
			if _, err := addDocument.Exec(id, d.key, string(d.kind), session.Agent, d.time.UnixMilli(), length); err != nil {
				return err
			}
			if _, err := addWords.Exec(stems); err != nil {
				return err
			}
			count, total = count+1, total+length
		}
	}
	_, err = tx.Exec("INSERT INTO notes VALUES (?, ?, ?, ?, ?, ?)", id, commit, version, note.Newer() > 0, count, total)
	return err
}

// stemsOf returns a text as it is indexed, and its length in whole words.
func stemsOf(text string) (_ string, length int64) {
	var stems strings.Builder
	for w := range words(text) {
		stems.WriteString(w.stem)
		if stems.WriteByte(' '); !w.part {
			length++
		}
	}
	return stems.String(), length
}
