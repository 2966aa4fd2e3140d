package state

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/disk"
)

// Migrate rescues what the first release kept among disposable state: opt-outs in
// the history, and remainders in the cache. The file of opt-outs, which it writes
// last, shows that this is done.
func Migrate(repo *git.Repo) error {
	optOuts := OptOutsOf(repo)
	if disk.Exists(optOuts.path) || !disk.Exists(repo.StatePath()) {
		return nil
	}
	var err error
	cache, queue := repo.StatePath("cache"), string(QueueOf(repo))
	files, _ := os.ReadDir(cache) // then there is nothing to move
	for _, file := range files {
		if name := file.Name(); strings.HasPrefix(name, remainderPrefix) {
			err = errors.Join(err, os.MkdirAll(queue, 0o777), os.Rename(filepath.Join(cache, name), filepath.Join(queue, name)))
		}
	}
	history := optOuts.history.Read()
	if len(history) == 0 {
		return err
	}
	return errors.Join(err, disk.Replace(optOuts.path, disabledIn(history), disk.ModeOr(string(optOuts.history), 0o644)))
}
