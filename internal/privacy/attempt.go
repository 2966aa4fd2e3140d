package privacy

import (
	"encoding/json"
	"errors"
	"os"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/disk"
	"github.com/git-ctx/ctx/internal/system/hint"
)

const failureFile = "publish-failure.json"

// A Failure says why notes were not published.
type Failure struct {
	Time  time.Time `json:"time"`
	Cause string    `json:"cause"`
	Next  string    `json:"next"` // the command that mends it
}

// LastFailure returns the failure of the latest attempt to publish, if it failed.
func LastFailure(repo *git.Repo) (Failure, bool) {
	var failure Failure
	data, err := os.ReadFile(repo.StatePath(failureFile))
	ok := err == nil && json.Unmarshal(data, &failure) == nil
	return failure, ok
}

// recordAttempt keeps an attempt's failure, or clears the last one.
func recordAttempt(repo *git.Repo, failure error) error {
	path := repo.StatePath(failureFile)
	if failure == nil {
		return disk.Remove(path)
	}
	data, err := json.Marshal(Failure{time.Now().UTC().Truncate(time.Second), failure.Error(), hint.Of(failure)})
	if err = errors.Join(err, os.MkdirAll(repo.StatePath(), 0o777)); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}
