// Package hub is the part of GitHub's REST API that the Action uses, with
// paging, retries and rate limits taken care of.
package hub

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/google/go-github/v62/github"
)

const (
	requestTimeout = 30 * time.Second
	pageSize       = 100
)

// Options say where a client connects, and as whom.
type Options struct {
	APIURL     string
	Repository string // OWNER/REPO
	Token      string
	// Wait passes the time before a retry, whose cause it is told.
	Wait func(ctx context.Context, delay time.Duration, cause error) error
	// Timeout bounds one request. Zero means 30 seconds.
	Timeout time.Duration
}

// A Client works on one repository.
type Client struct {
	api         *github.Client
	owner, repo string
	wait        func(context.Context, time.Duration, error) error
}

// New returns a client.
func New(options Options) (*Client, error) {
	owner, repo, _ := strings.Cut(options.Repository, "/")
	if owner == "" || repo == "" {
		return nil, fmt.Errorf("the repository %q is not of the form OWNER/REPO", options.Repository)
	}
	base, err := url.Parse(options.APIURL + "/")
	if err != nil || base.Host == "" {
		return nil, fmt.Errorf("the API's address %q is not a URL", options.APIURL)
	}
	if options.Timeout == 0 {
		options.Timeout = requestTimeout
	}
	api := github.NewClient(&http.Client{Timeout: options.Timeout, CheckRedirect: stayOnHost}).WithAuthToken(options.Token)
	// WithEnterpriseURLs would guess at a path that the runner has given already.
	api.BaseURL = base
	return &Client{api: api, owner: owner, repo: repo, wait: options.Wait}, nil
}

// stayOnHost is needed because go-github adds the token to every request,
// wherever a redirect leads.
func stayOnHost(next *http.Request, earlier []*http.Request) error {
	if first := earlier[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme || len(earlier) > 5 {
		return http.ErrUseLastResponse
	}
	return nil
}

// eachPage hands list's items to visit, until they end or it returns false.
func eachPage[T any](ctx context.Context, c *Client, list func(github.ListOptions) ([]T, *github.Response, error), visit func(T) bool) error {
	for page := 1; page != 0; {
		var items []T
		var response *github.Response
		err := c.retry(ctx, func() (err error) {
			items, response, err = list(github.ListOptions{Page: page, PerPage: pageSize})
			return err
		})
		if err != nil {
			return err
		}
		for _, item := range items {
			if !visit(item) {
				return nil
			}
		}
		page = response.NextPage
	}
	return nil
}
