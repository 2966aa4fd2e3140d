package summary

import (
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
)

// mergeRequests is in the address of every merge request on GitLab.
const mergeRequests = "/-/merge_requests/"

// fileLink leads to a file in the pull request's diff, and to a line unless it is 0.
func (p page) fileLink(path string, line int) string {
	const width = 60
	text := code(shortenPath(path, width), width)
	switch project, _, onGitLab := strings.Cut(p.pullURL, mergeRequests); {
	case p.pullURL == "":
		return text
	case onGitLab && line > 0: // the anchor of a line in the diff would need its place in the old version too
		return fmt.Sprintf("[%s](%s/-/blob/%s/%s?plain=1#L%d)", text, project, p.Head, strings.ReplaceAll(url.PathEscape(path), "%2F", "/"), line)
	case onGitLab:
		return fmt.Sprintf("[%s](%s/diffs#%x)", text, p.pullURL, sha1.Sum([]byte(path)))
	case line > 0:
		return fmt.Sprintf("[%s](%s/files#diff-%xR%d)", text, p.pullURL, sha256.Sum256([]byte(path)), line)
	}
	return fmt.Sprintf("[%s](%s/files#diff-%x)", text, p.pullURL, sha256.Sum256([]byte(path)))
}

func (p page) commitLink(id string) string {
	switch {
	case p.pullURL == "":
		return "`" + git.Short(id) + "`"
	case strings.Contains(p.pullURL, mergeRequests):
		return fmt.Sprintf("[`%s`](%s/diffs?commit_id=%s)", git.Short(id), p.pullURL, id)
	}
	return fmt.Sprintf("[`%s`](%s/commits/%s)", git.Short(id), p.pullURL, id)
}
