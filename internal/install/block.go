package install

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-ctx/ctx/internal/disk"
)

// The marks around what ctx adds to someone else's file.
const (
	blockStart = "# >>> ctx: added by `ctx init`, removed by `ctx uninstall` >>>\n"
	blockEnd   = "# <<< ctx <<<\n"
	// madeByCtx, inside a block, says that the file goes when the block does.
	madeByCtx = "# ctx made this file. Your own lines can go below the block.\n"
)

func block(body string) string { return blockStart + body + blockEnd }

// cutBlock splits a file's text at ctx's block. If it has none, all is before.
func cutBlock(text string) (before, body, after string, found bool) {
	before, rest, started := strings.Cut(text, blockStart)
	body, after, ended := strings.Cut(rest, blockEnd)
	if !started || !ended {
		return text, "", "", false
	}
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
	if rest := before + after; !strings.Contains(body, madeByCtx) || rest != "" && rest != shebang {
		return writeText(path, rest, 0o644)
	}
	return os.Remove(path)
}
