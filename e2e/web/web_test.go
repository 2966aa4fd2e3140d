// Package web_test drives ctx web as a user does: the command, the server and, with
// the integration tag, the pages in Chromium.
package web_test

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/agentsim"
	"github.com/git-ctx/ctx/internal/testkit/harness"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func TestScripts(t *testing.T) { harness.RunScripts(t, "testdata", nil) }

// hostile is in a prompt, a command, an error, a message, a file and a commit.
const hostile = "</template></code><script>document.title='taken'</script><img src=x onerror=alert(1)>\x1b[2J\u202e"

// oddName has what is special in an address.
const oddName = "docs/50% #1 & 说明.md"

// A shop is a repository with three commits. The agent's, HEAD~, wrote lines 1 and 2
// of cart.py in step 2 and line 3 in step 5. A person then changed line 2 and added line 4.
type shop struct {
	*testrepo.Repo
	t *testing.T
}

func newShop(t *testing.T) shop {
	s := shop{testrepo.New(t), t}
	s.Write("logo.png", "\x89PNG\x00")
	s.CommitAll("Start")
	s.ctx("init")
	session := agentsim.New(s.Home, s.WorkTree, "session-1")
	session.Prompt("Add a total to the 购物车 " + hostile)
	session.Write("cart.py", "def total(items):\n    subtotal = sum(item.price for item in items)\n    return None\n")
	session.Command("pytest # "+hostile, func() (string, int) { return "shop/cart.py:3: KeyError: 'price' " + hostile, 1 })
	session.Think("It must return **whole** `cents` " + hostile)
	session.Edit("cart.py", "return None", "return round(subtotal)")
	session.Write(oddName, hostile+"\n")
	for i := range 25 { // more than one page of search
		session.Command("./feed walrus "+strconv.Itoa(i), func() (string, int) { return "", 0 })
	}
	if err := session.Err(); err != nil {
		t.Fatal(err)
	}
	s.CommitAll("Add the total " + hostile)
	s.Write("cart.py", "def total(items):\n    subtotal = sum(item.price for item in items if item)\n    return round(subtotal)\nVERSION = 2\n")
	s.CommitAll("Skip empty items")
	return s
}

func (s shop) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.t.Context(), filepath.Join(harness.Binaries(s.t), "ctx"), args...)
	cmd.Dir, cmd.Env = s.WorkTree, s.Env
	return cmd
}

func (s shop) ctx(args ...string) string {
	s.t.Helper()
	out, err := s.command(args...).Output()
	if err != nil {
		s.t.Fatalf("ctx %v: %v", args, err)
	}
	return strings.TrimSpace(string(out))
}

// serve starts ctx web, and returns the address that it prints.
func (s shop) serve(args ...string) string {
	s.t.Helper()
	cmd := s.command(append([]string{"web", "--port=0"}, args...)...)
	out, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		s.t.Fatalf("cannot start ctx web: %v", err)
	}
	s.t.Cleanup(func() { _ = cmd.Wait() }) // the end of the test kills it
	address, err := bufio.NewReader(out).ReadString('\n')
	if !strings.HasPrefix(address, "http://127.0.0.1:") {
		s.t.Fatalf("ctx web printed %q: %v", address, err)
	}
	return strings.TrimSpace(address)
}

// export returns the folder of a range's pages.
func (s shop) export(revisions string) string {
	index := s.ctx("web", "--out", filepath.Join(s.Home, "pages"), revisions)
	if _, err := os.Stat(index); err != nil {
		s.t.Fatal(err)
	}
	return filepath.Dir(index)
}
