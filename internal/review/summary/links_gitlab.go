package summary

import (
	"crypto/sha1"
	"fmt"
	"net/url"
	"strings"
)

// mergeRequests is in the address of every merge request on GitLab.
const mergeRequests = "/-/merge_requests/"

func (p page) isOnGitLab() bool { return strings.Contains(p.pullURL, mergeRequests) }

// gitLabFileURL leads to a file in the diff, or to a line of the file itself: the
// anchor of a line in the diff would need its place in the old version too.
func (p page) gitLabFileURL(path string, line int) string {
	if line == 0 {
		return fmt.Sprintf("%s/diffs#%x", p.pullURL, sha1.Sum([]byte(path)))
	}
	project, _, _ := strings.Cut(p.pullURL, mergeRequests)
	return fmt.Sprintf("%s/-/blob/%s/%s?plain=1#L%d", project, p.Head, strings.ReplaceAll(url.PathEscape(path), "%2F", "/"), line)
}
