package git

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/system/disk"
)

// signingTime bounds the wait for a key, which may be one that waits for a touch.
const signingTime = 5 * time.Second

// GnuPG's agent asks for a passphrase in a window of its own, whatever the
// environment says. Only an option stops it, and git's settings take no options.
const silentGnuPG = "#!/bin/sh\nexec \"$CTX_SIGNER\" --batch --pinentry-mode=error \"$@\"\n"

// SignedCommit makes a commit of the user's, signed as their settings say, and
// returns its id. It returns "" if commit.gpgSign is off. It fails rather than ask
// for a passphrase. An empty parent makes a root commit.
func (r *Repo) SignedCommit(ctx context.Context, tree, parent, message string) (string, error) {
	config, err := r.Config(ctx)
	if on, _ := ParseBool(config.Get("commit.gpgSign")); !on { // git itself refuses a bad value
		return "", err
	}
	args := []string{"commit-tree", "-S", "-m", message, tree}
	if parent != "" {
		args = append(args, "-p", parent)
	}
	format, program := cmp.Or(config.Get("gpg.format"), "openpgp"), ""
	if format != "ssh" {
		dir, err := os.MkdirTemp(r.CommonDir, "ctx-sign-") // the system's folder may forbid running programs
		if err != nil {
			return "", err
		}
		defer func() { _ = os.RemoveAll(dir) }()
		wrapper := filepath.Join(dir, "sign")
		if err := disk.Replace(wrapper, []byte(silentGnuPG), 0o700); err != nil {
			return "", err
		}
		args, program = append([]string{"-c", "gpg." + format + ".program=" + wrapper}, args...), r.gnuPG(config, format)
	}
	ctx, cancel := context.WithTimeout(ctx, signingTime)
	defer cancel()
	out, err := r.Command(ctx, args...).Unattended().Env("CTX_SIGNER=" + program).Output()
	if id := strings.TrimSpace(string(out)); IsID(id) {
		return id, nil
	}
	return "", cmp.Or(err, errors.New("git commit-tree made no commit"))
}

// gnuPG returns the program that git would sign with.
func (r *Repo) gnuPG(config Config, format string) string {
	program := cmp.Or(config.Get("gpg.openpgp.program"), config.Get("gpg.program"), "gpg")
	if format == "x509" {
		program = cmp.Or(config.Get("gpg.x509.program"), "gpgsm")
	}
	if rest, inHome := strings.CutPrefix(program, "~/"); inHome {
		return filepath.Join(r.Getenv("HOME"), rest)
	}
	return program
}
