// Command packaging writes the files that a release ships beside the programs:
// completions, manual pages, the git-ctx link and third parties' licences.
//
//	go run ./tools/packaging DIR
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/git-ctx/ctx/internal/ui/cli"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: packaging DIR")
		os.Exit(2)
	}
	dir := os.Args[1]
	if err := errors.Join(writeCompletions(dir), writeManual(dir), writeLinks(dir), writeLicences(dir)); err != nil {
		fmt.Fprintln(os.Stderr, "packaging:", err)
		os.Exit(1)
	}
}

func writeCompletions(dir string) error {
	for shell, name := range map[string]string{"bash": "ctx.bash", "zsh": "_ctx", "fish": "ctx.fish", "powershell": "ctx.ps1"} {
		var script bytes.Buffer
		app := cli.App{Stdout: &script, Stderr: os.Stderr}
		if app.Run(context.Background(), []string{"ctx", "completion", shell}) != 0 {
			return fmt.Errorf("no completion for %s", shell)
		}
		if err := write(filepath.Join(dir, "completions", name), script.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

// writeLinks makes git ctx work. A zip file has no links, but git for Windows
// runs scripts.
func writeLinks(dir string) error {
	const script = "#!/bin/sh\nexec \"$(dirname \"$0\")/ctx.exe\" \"$@\"\n"
	link := filepath.Join(dir, "unix", "git-ctx")
	return errors.Join(
		write(filepath.Join(dir, "windows", "git-ctx"), []byte(script)),
		write(filepath.Join(dir, "unix", "ctx"), nil), // GoReleaser refuses a link that leads nowhere
		os.RemoveAll(link),
		os.Symlink("ctx", link),
	)
}

func write(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}
