package warehouse

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/git-ctx/ctx/internal/audit/audittest"
	"github.com/git-ctx/ctx/internal/audit/index"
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
