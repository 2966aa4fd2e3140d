package gitlab

import (
	"io"
	"strings"
	"testing"
	"time"

	rest "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/git-ctx/ctx/internal/review"
	"github.com/git-ctx/ctx/internal/review/gitlab/fakelab"
	"github.com/git-ctx/ctx/internal/review/summary"
)

const botID = 5

func newFixture(t *testing.T) (*fakelab.Server, *client) {
	server, err := fakelab.New(t.TempDir(), map[string]fakelab.Grant{"token": {User: botID, Role: fakelab.Reporter, Scope: "api"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	server.Save(fakelab.Request{Head: "head"})
	c, err := newClient(server.URL+"/api/v4", "7", review.Site{}, rest.AccessTokenAuthSource{Token: "token"})
	if err == nil {
		err = c.signIn(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return server, c
}

func mustSet(t *testing.T, c *client, body string, want review.Outcome) {
	t.Helper()
	job := review.Job{Forge: c, Log: jobLog{io.Discard}, After: func(time.Duration) <-chan time.Time { return time.After(0) }}
	if got, err := job.SetComment(t.Context(), newRequest(c.site, 1, "main", review.Branch{Commit: "head"}), body); got != want || err != nil {
		t.Fatalf("outcome = %q, error = %v; want %q", got, err, want)
	}
}

func TestCommentIsFoundOnAnyPageByMarkerAndAuthor(t *testing.T) {
	server, c := newFixture(t)
	for range 250 {
		server.AddNote(fakelab.Note{Request: 1, Author: 9, Body: summary.Marker + "pasted"})
	}
	server.AddNote(fakelab.Note{Request: 1, Author: botID, Body: summary.Marker, System: true})
	server.AddNote(fakelab.Note{Request: 1, Author: botID, Body: "quoted: " + summary.Marker})
	server.Fail("POST", 502) // the comment is made all the same
	mustSet(t, c, summary.Marker+"one\n", review.Unchanged)
	server.Fail("GET", 429)
	mustSet(t, c, summary.Marker+"two\n", review.Updated)
	if notes, _ := server.Notes(); len(notes) != 253 || notes[252].Body != summary.Marker+"two" {
		t.Errorf("there are %d notes, and the last is %+v", len(notes), notes[len(notes)-1])
	}
	mustSet(t, c, "", review.Deleted)
	if notes, _ := server.Notes(); len(notes) != 252 {
		t.Errorf("%d notes are left", len(notes))
	}
}

func TestRequestsAreListedFromEveryPage(t *testing.T) {
	server, c := newFixture(t)
	for range 230 {
		server.Save(fakelab.Request{})
	}
	if open, err := c.updated(t.Context(), "opened", time.Now().Add(-time.Hour)); len(open) != 231 || err != nil {
		t.Errorf("found %d, error = %v", len(open), err)
	}
}

func TestNoLineRunsAsAQuickAction(t *testing.T) {
	server, c := newFixture(t)
	outcome := review.Created
	for _, text := range []string{"/close", "```\n/close\n```", "a\r\n/close\r\n", "\r/close", " \r /close", "  /close\n/close"} {
		mustSet(t, c, summary.Marker+"\n"+text, outcome)
		outcome = review.Updated
		if notes, ran := server.Notes(); len(ran) > 0 || strings.Count(notes[0].Body, "/close") != strings.Count(text, "/close") {
			t.Fatalf("%q ran %q, and was stored as %q", text, ran, notes[0].Body)
		}
	}
}
