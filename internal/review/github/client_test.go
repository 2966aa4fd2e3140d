package github

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/review"
	"github.com/git-ctx/ctx/internal/review/github/fakehub"
	"github.com/git-ctx/ctx/internal/review/github/runner"
	"github.com/git-ctx/ctx/internal/review/summary"
)

const marker = summary.Marker

type fixture struct {
	*fakehub.Server
	t      *testing.T
	client *client
	job    review.Job
	log    strings.Builder
	waits  []time.Duration
}

func newFixture(t *testing.T) *fixture {
	server, err := fakehub.New(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := server.Close(); err != nil {
			t.Error(err)
		}
	})
	server.Allow("token", fakehub.Grant{Login: fakehub.Bot, PullRequests: fakehub.Write})
	server.SetPull(fakehub.Pull{Head: "head", HeadRepository: "eve/shop", HeadBranch: "fix"})
	f := &fixture{Server: server, t: t}
	f.connect(review.RequestTimeout)
	return f
}

func (f *fixture) connect(timeout time.Duration) {
	log := runner.New(&f.log, nil)
	var err error
	f.client, err = newClient(f.APIURL, review.Site{Repository: fakehub.Repository, Token: "token"}, log, timeout)
	must(f.t, err)
	f.job = review.Job{Forge: f.client, Log: log, After: func(delay time.Duration) <-chan time.Time {
		f.waits = append(f.waits, delay)
		return time.After(0)
	}}
}

func (f *fixture) set(text string) (review.Outcome, error) {
	if text != "" {
		text = marker + text
	}
	return f.job.SetComment(f.t.Context(), review.Request{Number: 1, Head: review.Branch{Commit: "head"}}, text)
}

func (f *fixture) mustSet(text string, want review.Outcome) {
	f.t.Helper()
	if got, err := f.set(text); got != want || err != nil {
		f.t.Fatalf("outcome = %q, error = %v; want %q", got, err, want)
	}
}

func (f *fixture) expectBodies(skip int, want ...string) {
	f.t.Helper()
	var got []string
	for _, comment := range f.Comments(1)[skip:] {
		got = append(got, comment.Body)
	}
	if !slices.Equal(got, want) {
		f.t.Errorf("comments = %q, want %q", got, want)
	}
}

func TestCommentIsFoundOnAnyPageByMarkerAndAuthor(t *testing.T) {
	f := newFixture(t)
	for i := range 250 {
		f.AddComment(1, "reviewer", fmt.Sprint(i))
	}
	f.AddComment(1, "eve", marker+"pasted")
	f.AddComment(1, fakehub.Bot, "quoted: "+marker)
	f.mustSet("one", review.Created)
	f.mustSet("two", review.Updated)
	f.expectBodies(250, marker+"pasted", "quoted: "+marker, marker+"two")

	f.TakeRequests()
	f.mustSet("two", review.Unchanged)
	if requests := f.TakeRequests(); slices.ContainsFunc(requests, func(r string) bool { return !strings.HasPrefix(r, "GET ") }) {
		t.Errorf("unchanged text was sent: %q", requests)
	}
	f.mustSet("", review.Deleted)
	f.mustSet("", review.NotNeeded)
	f.expectBodies(250, marker+"pasted", "quoted: "+marker)
}

func TestDuplicatesFromARaceAreRemoved(t *testing.T) {
	f := newFixture(t)
	f.AddComment(1, fakehub.Bot, marker+"a")
	f.AddComment(1, fakehub.Bot, marker+"b")
	f.mustSet("c", review.Updated)
	f.expectBodies(0, marker+"c")
}

func TestStaleRunWritesNothing(t *testing.T) {
	f := newFixture(t)
	f.mustSet("newer", review.Created)
	for text, now := range map[string]fakehub.Pull{"older": {Number: 1, Head: "moved"}, "": {Number: 1, Head: "head", BaseBranch: "another"}} {
		f.SetPull(now)
		if _, err := f.set(text); !errors.Is(err, review.ErrStale) {
			t.Errorf("error = %v", err)
		}
	}
	f.expectBodies(0, marker+"newer")
}

func TestCommentDeletedDuringAnEditIsCreatedAgain(t *testing.T) {
	f := newFixture(t)
	f.mustSet("one", review.Created)
	f.Inject(fakehub.Fault{Request: "PATCH", Times: 1, Before: f.RemoveComments})
	f.mustSet("two", review.Created)
	f.expectBodies(0, marker+"two")
}

func TestCreateThatOnlySeemedToFailIsNotRepeated(t *testing.T) {
	f := newFixture(t)
	f.Inject(fakehub.Fault{Request: "POST", Times: 1, Status: 502, Late: true})
	f.mustSet("one", review.Unchanged)
	f.expectBodies(0, marker+"one")
}

func TestAnotherAuthorIsReported(t *testing.T) {
	f := newFixture(t)
	f.Allow("token", fakehub.Grant{Login: "robot", PullRequests: fakehub.Write})
	if f.mustSet("one", review.Created); !strings.Contains(f.log.String(), "::warning::ctx: the comment was posted as robot") {
		t.Errorf("the log says %q", &f.log)
	}
}

func TestRetries(t *testing.T) {
	type header = map[string]string
	exhausted := func(reset time.Duration) header {
		return header{"X-Ratelimit-Remaining": "0", "X-Ratelimit-Reset": strconv.FormatInt(time.Now().Add(reset).Unix(), 10)}
	}
	const second = time.Second
	for name, test := range map[string]struct {
		fault fakehub.Fault
		waits []time.Duration
		err   string
	}{
		"server errors":        {fault: fakehub.Fault{Times: 3, Status: 503}, waits: []time.Duration{second, 2 * second, 4 * second}},
		"429 with Retry-After": {fault: fakehub.Fault{Times: 1, Status: 429, Header: header{"Retry-After": "7"}}, waits: []time.Duration{7 * second}},
		"403 with Retry-After": {fault: fakehub.Fault{Times: 1, Status: 403, Header: header{"Retry-After": "9"}}, waits: []time.Duration{9 * second}},
		"429 alone":            {fault: fakehub.Fault{Times: 2, Status: 429}, waits: []time.Duration{time.Minute, 2 * time.Minute}},
		"403 in words":         {fault: fakehub.Fault{Times: 1, Status: 403, Message: "You have exceeded a secondary rate limit"}, waits: []time.Duration{time.Minute}},
		"403 until a reset":    {fault: fakehub.Fault{Times: 1, Status: 403, Header: exhausted(-time.Minute)}, waits: []time.Duration{second}},
		"429 until a reset":    {fault: fakehub.Fault{Times: 1, Status: 429, Header: exhausted(-time.Minute)}, waits: []time.Duration{second}},
		"a distant reset":      {fault: fakehub.Fault{Times: 1, Status: 403, Header: exhausted(time.Hour)}, err: "rate limit lasts"},
		"lasting errors":       {fault: fakehub.Fault{Times: 99, Status: 500}, waits: []time.Duration{second, 2 * second, 4 * second, 8 * second}, err: "gave up after 5"},
		"bad credentials":      {fault: fakehub.Fault{Times: 1, Status: 401}, err: "401"},
	} {
		for _, method := range []string{"GET", "POST"} {
			t.Run(name+" on "+method, func(t *testing.T) {
				f := newFixture(t)
				test.fault.Request = method
				f.Inject(test.fault)
				_, err := f.set("one")
				if (err == nil) != (test.err == "") || err != nil && !strings.Contains(err.Error(), test.err) || errors.Is(err, review.ErrDenied) {
					t.Errorf("error = %v, want %q", err, test.err)
				}
				if !slices.Equal(f.waits, test.waits) {
					t.Errorf("waits = %v, want %v", f.waits, test.waits)
				}
			})
		}
	}
}

func TestRequestWithNoAnswerTimesOutAndIsRetried(t *testing.T) {
	f := newFixture(t)
	f.connect(20 * time.Millisecond)
	f.Inject(fakehub.Fault{Request: "GET", Times: 99})
	if _, err := f.job.Request(t.Context(), 1); err == nil || !strings.Contains(err.Error(), "gave up after 5") {
		t.Errorf("error = %v", err)
	}
}

func TestMissingPermissionIsNamed(t *testing.T) {
	f := newFixture(t)
	f.Allow("token", fakehub.Grant{Login: fakehub.Bot, PullRequests: fakehub.Read})
	if _, err := f.set("one"); !errors.Is(err, review.ErrDenied) || !strings.Contains(err.Error(), "pull_requests=write") || f.waits != nil {
		t.Errorf("error = %v after the waits %v", err, f.waits)
	}
}

func TestTokenFollowsNoRedirectToAnotherHost(t *testing.T) {
	f, elsewhere := newFixture(t), newFixture(t)
	f.Inject(fakehub.Fault{Request: "GET", Times: 1, Status: 307, Header: map[string]string{"Location": elsewhere.APIURL + "/repos/acme/shop/pulls/1"}})
	if _, err := f.job.Request(t.Context(), 1); err == nil || elsewhere.TakeRequests() != nil {
		t.Errorf("the redirect was followed; error = %v", err)
	}
}

func TestOpenFromChecksCommitAndRepository(t *testing.T) {
	f := newFixture(t)
	f.SetPull(fakehub.Pull{Head: "other", HeadRepository: "eve/shop", HeadBranch: "fix"})
	f.SetPull(fakehub.Pull{Head: "head", HeadRepository: "eve/second", HeadBranch: "fix"})
	pulls, err := f.client.openFrom(t.Context(), "eve/shop", review.Branch{Name: "fix", Commit: "head"})
	if err != nil || len(pulls) != 1 || pulls[0].Number != 1 || pulls[0].MergedAs != "" {
		t.Errorf("pulls = %+v, error = %v", pulls, err)
	}
}
