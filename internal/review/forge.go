// Package review keeps one comment on a pull or merge request, and carries notes
// to the commits that the merge button makes. It needs no checkout and runs
// nothing of a request's: it fetches what it reads into a scratch repository.
//
// The packages github and gitlab each turn their runner's variables into a [Job].
package review

import (
	"context"
	"net/http"
	"time"
)

// A Forge is the API of one repository. Its methods make one attempt, and give
// an [APIError] when the server refuses or does not answer.
type Forge interface {
	// Request returns a request as it is now.
	Request(ctx context.Context, number int) (Request, error)
	// Merged returns at least the requests merged since a time, last updated
	// first. One with no Base.Commit is a sketch, which Request completes.
	Merged(ctx context.Context, since time.Time) ([]Request, error)
	// Comments returns what the token's user wrote on a request, oldest first.
	Comments(ctx context.Context, number int) ([]Comment, error)
	// SaveComment edits a comment, or creates one that has no id.
	SaveComment(ctx context.Context, number int, comment Comment) error
	DeleteComment(ctx context.Context, number int, id int64) error
}

// A Request is a pull request or a merge request.
type Request struct {
	Number     int
	URL        string
	Ref        string // where the base's repository keeps the head
	Base, Head Branch
	// Trunk is the branch on which it lands. In a stack, Base is the layer below.
	Trunk    string
	FromFork bool
	ForkURL  string // empty if the fork is deleted or hidden
	// MergedAs is the last commit that the merge made, or the head if the forge
	// names none. It is empty until the request is merged.
	MergedAs string
	MergedAt time.Time
}

// A Branch is one side of a request.
type Branch struct{ Name, Commit string }

// A Comment is one on a request.
type Comment struct {
	ID   int64
	Body string
}

// StayOnHost is a redirect policy. The API clients would otherwise send the
// token wherever a redirect leads.
func StayOnHost(next *http.Request, earlier []*http.Request) error {
	if first := earlier[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme || len(earlier) > 5 {
		return http.ErrUseLastResponse
	}
	return nil
}
