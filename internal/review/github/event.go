package github

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/git-ctx/ctx/internal/review"
	"github.com/git-ctx/ctx/internal/system/plaintext"
)

// An event is the little that is taken from a payload. All else comes from the
// API, because a payload is old when a job is run again.
type event struct {
	Action      string
	PullRequest struct {
		Number int
		Merged bool
		Head   struct{ SHA string }
	} `json:"pull_request"`
	WorkflowRun struct {
		HeadSHA        string `json:"head_sha"`
		HeadBranch     string `json:"head_branch"`
		HeadRepository struct {
			FullName string `json:"full_name"`
		} `json:"head_repository"`
	} `json:"workflow_run"`
	Ref, Before, After string // of a push
}

func readEvent(path string) (event, error) {
	var e event
	data, err := os.ReadFile(path)
	if err == nil {
		data, _ = plaintext.Decode(data) // a stray byte in a title is no reason to stop
		err = json.Unmarshal(data, &e)
	}
	if err != nil {
		return e, fmt.Errorf("cannot read the event at GITHUB_EVENT_PATH: %w", err)
	}
	return e, nil
}

// mode returns what an event of that name calls for, or "".
func (e event) mode(name string) review.Mode {
	switch name {
	case "pull_request", "pull_request_target":
		if e.Action != "closed" {
			return review.ModeComment
		}
		if e.PullRequest.Merged {
			return review.ModeCarry
		}
	case "workflow_run":
		return review.ModeComment
	case "push", "schedule", "workflow_dispatch":
		return review.ModeCarry
	}
	return ""
}
