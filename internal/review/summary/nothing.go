package summary

import (
	"fmt"

	"github.com/git-ctx/ctx/internal/system/hint"
)

// NothingToTell returns the negative answer for a range, as the user named it, that owes agents nothing.
func (r *Report) NothingToTell(base, head string) error {
	switch {
	case r.Commits == 0:
		return hint.Negative(hint.Wrap(fmt.Errorf("%s has no commit that %s lacks", head, base), "ctx summary BASE..HEAD"))
	case !r.HasAgentWork():
		return hint.Negative(hint.Wrap(fmt.Errorf("no agent's work is recorded in %s..%s", base, head), "ctx status says why a commit has no note"))
	}
	return nil
}
