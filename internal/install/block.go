package install

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-ctx/ctx/internal/system/disk"
)

// The marks around what ctx adds to someone else's file.
const (
	blockStart = "# >>> ctx: added by `ctx init`, removed by `ctx uninstall` >>>"
	blockEnd   = "# <<< ctx <<<"
	// madeByCtx, inside a block, says that the file goes when the block does.
	madeByCtx = "# ctx made this file. Your own lines can go below the block."
)

const byteOrderMark = "\ufeff"

func block(body string) string { return blockStart + "\n" + body + blockEnd + "\n" }

// cutBlock splits a file's text at ctx's block. If it has none, all is before.
// An editor or a checkout may have changed the line ends since it was written.
func cutBlock(text string) (before, body, after string, found bool) {
	before, rest, started := strings.Cut(text, blockStart)
	body, rest, ended := strings.Cut(rest, blockEnd)
	if !started || !ended {
		return text, "", "", false
	}
	_, after, _ = strings.Cut(rest, "\n")
	return before, body, after, true
}

// readText returns a file's text, and whether it could be read.
func readText(path string) (string, bool) {
	data, err := os.ReadFile(path)
	return string(data), err == nil
}

func hasBlock(path string) bool {
	text, _ := readText(path)
	_, _, _, found := cutBlock(text)
	return found
}

// writeText replaces a file in one step, so that a hook that is running, or a
// crash, never sees half of it. An existing file keeps its mode.
func writeText(path, text string, mode fs.FileMode) error {
	if old, readable := readText(path); readable && old == text {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return disk.Replace(path, []byte(text), disk.ModeOr(path, mode))
}

// removeBlock takes ctx's block out of a file, and removes the file if ctx made
// it and nobody has added to it.
func removeBlock(path string) error {
	text, _ := readText(path)
	before, body, after, found := cutBlock(text)
	if !found {
		return nil
	}
	if rest := before + after; !strings.Contains(body, madeByCtx) || !isEmptyScript(rest) {
		return writeText(path, rest, 0o644)
	}
	return os.Remove(path)
}

func isEmptyScript(text string) bool {
	text = strings.TrimSpace(strings.TrimPrefix(text, byteOrderMark))
	return text == "" || text+"\n" == shebang
}
