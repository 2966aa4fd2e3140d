package agent_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/agent/readertest"
)

const otherSessions = 5000

// BenchmarkFindInCrowdedStore looks for a repository's logs among thousands of
// other projects', for the agents whose folders do not name the project.
func BenchmarkFindInCrowdedStore(b *testing.B) {
	for name, fill := range map[string]func(*testing.B, string){
		"codex": eachSession(func(i int) map[string]string {
			return map[string]string{fmt.Sprintf(".codex/sessions/2026/01/%d/rollout-%d.jsonl", i%200, i): fmt.Sprintf(
				`{"type":"session_meta","payload":{"id":"%d","cwd":"/other/%d","base_instructions":%q}}`, i, i%50, strings.Repeat("x", 4000))}
		}),
		"copilot-cli": eachSession(func(i int) map[string]string {
			dir := fmt.Sprintf(".copilot/session-state/%d/", i)
			return map[string]string{dir + "events.jsonl": "{}", dir + "workspace.yaml": fmt.Sprintf("cwd: /other/%d\n", i%50)}
		}),
		"gemini-cli": eachSession(func(i int) map[string]string {
			dir := fmt.Sprintf(".gemini/tmp/%d/", i%50)
			return map[string]string{dir + ".project_root": fmt.Sprint("/other/", i%50), dir + fmt.Sprintf("chats/session-%d.jsonl", i): "{}"}
		}),
		"opencode": fillDatabase,
	} {
		b.Run(name, func(b *testing.B) {
			env := agent.Env{Home: b.TempDir()}
			fill(b, env.Home)
			for age, since := range map[string]time.Time{"all": {}, "recent": time.Now().Add(-time.Hour)} {
				b.Run(age, func(b *testing.B) {
					for b.Loop() {
						if logs, problems := agent.Find(env, agent.Scope{Dirs: []string{"/repo"}, Since: since}); len(logs)+len(problems) > 0 {
							b.Fatal(logs, problems)
						}
					}
				})
			}
		})
	}
}

func eachSession(files func(i int) map[string]string) func(*testing.B, string) {
	return func(b *testing.B, home string) {
		old := time.Now().AddDate(0, -1, 0)
		for i := range otherSessions {
			for name, content := range files(i) {
				path := filepath.Join(home, name)
				if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(content), 0o600) != nil || os.Chtimes(path, old, old) != nil {
					b.Fatal("cannot write ", path)
				}
			}
		}
	}
}

func fillDatabase(b *testing.B, home string) {
	if err := os.CopyFS(home, os.DirFS(readertest.Path("opencode/home"))); err != nil {
		b.Fatal(err)
	}
	db, err := sql.Open("sqlite", filepath.Join(home, ".local/share/opencode/opencode.db"))
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = db.Close() })
	_, err = db.ExecContext(b.Context(), `DELETE FROM session;
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
		INSERT INTO session (id, project_id, slug, directory, title, version, time_created, time_updated)
		SELECT i, 'p', '', '/other/' || (i % 50), 'Title', '1', i, i FROM n`, otherSessions)
	if err != nil {
		b.Fatal(err)
	}
}
