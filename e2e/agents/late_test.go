package agents_test

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/agent/source"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

const taxCode = "def tax(amount):\n    return amount * 19 // 100\n"

// vscodeWindow returns a repository that VS Code has open, and the folder of its storage.
func vscodeWindow(t *testing.T) (repo *testrepo.Repo, storage string) {
	if runtime.GOOS == "windows" {
		t.Skip("the scripts are for a POSIX shell")
	}
	repo = testrepo.New(t)
	storage = filepath.Join(repo.Home, ".config", "Code", "User", "workspaceStorage", "1")
	testrepo.WriteFile(t, filepath.Join(storage, "workspace.json"), fmt.Sprintf(`{"folder":"file://%s"}`, repo.WorkTree))
	run(t, repo, "git commit -q --allow-empty -m Start && ctx init && git config ctx.deadline 1m")
	return repo, storage
}

// chatCreating returns a chat of one line, in which Copilot creates files, as name and content.
func chatCreating(repo *testrepo.Repo, at time.Time, files ...string) string {
	var calls, results []string
	for i := 0; i < len(files); i += 2 {
		input := fmt.Sprintf(`{"filePath":%q,"content":%q}`, filepath.Join(repo.WorkTree, files[i]), files[i+1])
		calls = append(calls, fmt.Sprintf(`{"id":"call-number-%c","name":"create_file","arguments":%q}`, 'a'+i, input))
		results = append(results, fmt.Sprintf(`"call-number-%c":{"content":[{"value":"The following files were successfully edited:"}]}`, 'a'+i))
	}
	return fmt.Sprintf(`{"kind":0,"v":{"sessionId":"chat","creationDate":1,"requests":[{"requestId":"r","timestamp":%d,"message":{"text":"Add a tax helper"},`+
		`"result":{"metadata":{"toolCallRounds":[{"toolCalls":[%s]}],"toolCallResults":{%s}}}}]}}`+"\n",
		at.UnixMilli(), strings.Join(calls, ","), strings.Join(results, ","))
}

func TestANoteComesOnceVSCodeHasSavedItsLog(t *testing.T) {
	const emptyChat = `{"kind":0,"v":{"sessionId":"chat","creationDate":1,"requests":[]}}` + "\n"
	for name, c := range map[string]struct{ early, variables, next string }{
		"a person's commit, then a command": {"chatSessions", "", "ctx log"},
		"an unsaved chat, then a commit":    {"GitHub.copilot-chat/transcripts", "", "git commit -q --allow-empty -m Next"},
		"the agent's commit, then a push":   {"chatSessions", "COPILOT_AGENT=1", "git init -q --bare ../remote && git push -q ../remote HEAD"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo, storage := vscodeWindow(t)
			edited := time.Now()
			testrepo.WriteFile(t, filepath.Join(storage, c.early, "chat.jsonl"), emptyChat)
			testrepo.WriteFile(t, filepath.Join(repo.WorkTree, "tax.py"), taxCode)
			commit := strings.TrimSpace(run(t, repo, "git add tax.py && "+c.variables+" git commit -q -m Tax && git rev-parse HEAD"))
			run(t, repo, "ctx log") // too soon
			testrepo.WriteFile(t, filepath.Join(storage, "chatSessions", "chat.jsonl"), chatCreating(repo, edited, "tax.py", taxCode))
			if note := run(t, repo, c.next+" && git notes --ref ctx show "+commit); !strings.Contains(note, `"origin":"agent"`) {
				t.Errorf("the note is %s", note)
			}
		})
	}
}

func TestTheArchiveWithholdsOneCallOfAChatThatIsOneLine(t *testing.T) {
	repo, storage := vscodeWindow(t)
	log := filepath.Join(storage, "chatSessions", "chat.jsonl")
	testrepo.WriteFile(t, log, chatCreating(repo, time.Now(), "tax.py", taxCode, "private/plan.txt", "the merger is in May\n"))
	testrepo.WriteFile(t, filepath.Join(repo.WorkTree, "tax.py"), taxCode)
	run(t, repo, "git config ctx.exclude 'private/**' && git add tax.py && git -c core.hooksPath= commit -q -m Tax && ctx archive")
	copies := 0
	must(t, filepath.WalkDir(repo.Home, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".jsonl"+source.Compressed) {
			return err
		}
		text, err := source.ReadFile(path, 1<<20)
		if copies++; strings.Contains(string(text), "merger") || !strings.Contains(string(text), "amount * 19") {
			t.Errorf("the copy is %s", text)
		}
		return err
	}))
	if copies != 1 {
		t.Errorf("there are %d copies", copies)
	}
}
