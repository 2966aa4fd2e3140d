package warehouse

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/git-ctx/ctx/internal/audit/audittest"
	"github.com/git-ctx/ctx/internal/audit/facts"
	"github.com/git-ctx/ctx/internal/audit/index"
	"github.com/git-ctx/ctx/internal/slim"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func TestExportsOnlyAddRows(t *testing.T) {
	home, env := testrepo.NewHome(t)
	dir := t.TempDir()
	export := func(wantWritten, wantFiles, wantTurns int) []string {
		t.Helper()
		result, err := Export(t.Context(), index.Source{Env: env}, index.Filter{}, dir)
		files, _ := filepath.Glob(filepath.Join(dir, "turns", "date=2026-03-0?", "*"))
		turns := 0
		for _, file := range files {
			rows, _ := parquet.ReadFile[turnRow](file)
			turns += len(rows)
		}
		if err != nil || result.Written != wantWritten || len(files) != wantFiles || turns != wantTurns {
			t.Fatalf("%+v, %v: %d turns in %v", result, err, turns, files)
		}
		return files
	}
	a, b := audittest.New("a", "/srv/shop").Prompt("Go").Say("One"), audittest.New("b", "/srv/shop").Prompt("Go").Say("Two")
	a.Save(t, home)
	export(5, 1, 1)
	export(0, 1, 1)

	if err := os.Remove(a.Path(home)); err != nil {
		t.Fatal(err)
	}
	b.Now = b.Now.Add(24 * time.Hour)
	b.Say("Three").Save(t, home)
	files := export(3, 2, 3)

	testrepo.WriteFile(t, files[0], "PAR1 damaged")
	if _, err := Export(t.Context(), index.Source{Env: env}, index.Filter{}, dir); err == nil || !strings.Contains(err.Error(), files[0]) {
		t.Errorf("a damaged export gave %v", err)
	}
}

func TestAnEarlierExportGetsTheKeysThatNotesShare(t *testing.T) {
	_, env := testrepo.NewHome(t)
	machine, err := machineName(env)
	if err != nil {
		t.Fatal(err)
	}
	type earlierRow struct {
		Identity
		Agent string `parquet:"agent,dict"`
		ID    string `parquet:"turn_id"`
	}
	const id = "msg_01T9HHcePA5LCWJRJK5KhQg9"
	dir := t.TempDir()
	path := filepath.Join(dir, "turns", "date=2026-03-02", machine+".parquet")
	testrepo.WriteFile(t, path, "")
	if err := parquet.WriteFile(path, []earlierRow{{Identity{facts.Hash("x", "", id), 5}, "x", id}}); err != nil {
		t.Fatal(err)
	}
	if _, err := Export(t.Context(), index.Source{Env: env}, index.Filter{}, dir); err != nil {
		t.Fatal(err)
	}
	noted := newTurnRow(index.Owner{Agent: "x", FromNotes: true}, facts.Turn{Event: facts.Event{ID: slim.ShortID(id)}})
	if rows, err := parquet.ReadFile[turnRow](path); err != nil || len(rows) != 1 || rows[0].Key != noted.Key || rows[0].Rank <= noted.Rank || rows[0].FromNotes {
		t.Errorf("%+v, %v; the copy in a note is %+v", rows, err, noted)
	}
}

// A lead exports a note's sum, and its author the responses in it.
func TestASumGivesWayToItsResponses(t *testing.T) {
	const id = "msg_0123456789abcdefghij"
	logged := newTurnRow(index.Owner{Agent: "x"}, facts.Turn{Event: facts.Event{ID: id}, Responses: 1})
	sum := facts.Turn{Event: facts.Event{ID: slim.ShortID(id)}, Responses: 20}
	sum.Output = 1000
	single := newTurnRow(index.Owner{Agent: "x", FromNotes: true}, facts.Turn{Event: sum.Event, Responses: 1})
	for _, want := range []turnRow{logged, single} {
		if rows := best([]turnRow{newTurnRow(index.Owner{Agent: "x", FromNotes: true}, sum), want}); len(rows) != 1 || rows[0] != want {
			t.Errorf("kept %+v", rows)
		}
	}
}
