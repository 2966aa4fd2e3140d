//go:build integration && unix

package notes_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

func (c clone) run(program string, args ...string) {
	c.t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Env = c.Env
	if out, err := cmd.CombinedOutput(); err != nil {
		c.t.Fatalf("%s: %v\n%s", program, err, out)
	}
}

// prompter returns a program that stands for a dialog, and the file that it makes when it runs.
func (c clone) prompter() (program, asked string) {
	program, asked = filepath.Join(c.Home, "ask"), filepath.Join(c.Home, "asked")
	c.must(os.WriteFile(program, []byte("#!/bin/sh\ntouch '"+asked+"'\nexit 1\n"), 0o755))
	return program, asked
}

func (c clone) signWithSSH(passphrase, prompter string) {
	key := filepath.Join(c.Home, "key")
	c.run("ssh-keygen", "-q", "-t", "ed25519", "-N", passphrase, "-f", key)
	c.Env = append(c.Env, "SSH_ASKPASS="+prompter, "SSH_ASKPASS_REQUIRE=force")
	c.Git("config", "gpg.format", "ssh")
	c.Git("config", "user.signingKey", key)
}

func (c clone) signWithGnuPG(passphrase, prompter string) {
	home, err := os.MkdirTemp("", "gpg") // the agent's socket needs a short path
	c.must(err)
	c.Env = append(c.Env, "GNUPGHOME="+home)
	c.t.Cleanup(func() {
		c.run("gpgconf", "--homedir", home, "--kill", "gpg-agent")
		_ = os.RemoveAll(home)
	})
	testrepo.WriteFile(c.t, filepath.Join(home, "gpg-agent.conf"), "s2k-count 65536\npinentry-program "+prompter+"\n")
	c.run("gpg", "--batch", "--pinentry-mode=loopback", "--passphrase", passphrase, "--quick-generate-key", "Dev <dev@example.com>", "ed25519")
	c.run("gpgconf", "--homedir", home, "--reload", "gpg-agent") // it forgets the passphrase
}

func TestPublishedCommitsAreSignedWithoutAsking(t *testing.T) {
	for format, setUp := range map[string]func(clone, string, string){"ssh": clone.signWithSSH, "openpgp": clone.signWithGnuPG} {
		for _, passphrase := range []string{"", "open sesame"} {
			t.Run(format+" "+passphrase, func(t *testing.T) {
				remote, ann, _, commit := newTeam(t)
				prompter, asked := ann.prompter()
				setUp(ann, passphrase, prompter)
				ann = cloneOf(t, ann.Repo)
				ann.Git("config", "commit.gpgSign", "true")
				for _, text := range []string{"first", "second"} {
					ann.add(commit, prompted("s", text))
					ann.publish(notes.Full, commit)
				}
				remote.expect(commit, "first", "second")
				want := map[bool]int{true: 2}[passphrase == ""]
				if signed := strings.Count(remote.Git("log", "--format=raw", notes.Ref), "\ngpgsig "); signed != want || disk.Exists(asked) {
					t.Errorf("%d commits are signed, want %d; asked: %t", signed, want, disk.Exists(asked))
				}
			})
		}
	}
}
