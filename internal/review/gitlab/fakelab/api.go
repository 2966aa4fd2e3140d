package fakelab

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/review/forgetest"
)

const pageSize = 20

type object = forgetest.Object

// A Note is a comment on a merge request.
type Note struct {
	ID, Author int64
	Request    int
	Body       string
	System     bool
}

func (s *Server) route(mux *http.ServeMux) {
	const forJobs, notForJobs = true, false
	requests := fmt.Sprintf("/api/v4/projects/%d/merge_requests", ProjectID)
	mux.Handle("GET /api/v4/user", s.guard(notForJobs, Guest, func(c call) { forgetest.Answer(c, http.StatusOK, object{"id": c.user}) }))
	mux.Handle(fmt.Sprintf("GET /api/v4/projects/%d", ForkID), s.guard(notForJobs, Guest, func(c call) {
		forgetest.Answer(c, http.StatusOK, object{"id": ForkID, "http_url_to_repo": s.URL + "/" + Fork + ".git"})
	}))
	mux.Handle("GET "+requests, s.guard(forJobs, Reporter, s.listRequests))
	mux.Handle("GET "+requests+"/{iid}", s.guard(forJobs, Reporter, s.onRequest(getRequest)))
	mux.Handle("GET "+requests+"/{iid}/notes", s.guard(forJobs, Reporter, s.onRequest(s.listNotes)))
	mux.Handle("POST "+requests+"/{iid}/notes", s.guard(notForJobs, Reporter, s.onRequest(s.createNote)))
	mux.Handle("PUT "+requests+"/{iid}/notes/{id}", s.guard(notForJobs, Reporter, s.onRequest(s.changeNote)))
	mux.Handle("DELETE "+requests+"/{iid}/notes/{id}", s.guard(notForJobs, Reporter, s.onRequest(s.changeNote)))
}

func (s *Server) onRequest(handle func(call, Request)) func(call) {
	return func(c call) {
		if number, _ := strconv.Atoi(c.request.PathValue("iid")); number >= 1 && number <= len(s.requests) {
			handle(c, s.requests[number-1])
		} else {
			forgetest.Refuse(c, http.StatusNotFound, "404 Not found")
		}
	}
}

func (r Request) json() object {
	orNull := func(id string) any {
		if id == "" {
			return nil
		}
		return id
	}
	described := object{
		"id": 1000 + r.Number, "iid": r.Number, "state": "opened", "updated_at": r.updated, "sha": r.Head,
		"source_branch": r.Source, "target_branch": "main", "source_project_id": r.SourceID(), "target_project_id": ProjectID,
		"merge_commit_sha": orNull(r.mergeCommit), "squash_commit_sha": orNull(r.squashCommit),
	}
	if r.merged {
		described["state"], described["merged_at"] = "merged", r.updated
	}
	return described
}

func getRequest(c call, r Request) {
	described := r.json()
	described["diff_refs"] = object{"base_sha": r.Base, "head_sha": r.Head} // which a list lacks
	forgetest.Answer(c, http.StatusOK, described)
}

func (s *Server) listRequests(c call) {
	query := c.request.URL.Query()
	since, _ := time.Parse(time.RFC3339, query.Get("updated_after"))
	var items []object
	for _, r := range slices.Backward(s.requests) {
		if described := r.json(); r.updated.After(since) && (!query.Has("state") || described["state"] == query.Get("state")) {
			items = append(items, described)
		}
	}
	forgetest.AnswerPage(c, c.request, pageSize, items)
}

// AddNote posts a comment.
func (s *Server) AddNote(note Note) { s.locked(func() { s.addNote(note) }) }

func (s *Server) addNote(note Note) Note {
	s.lastNote++
	note.ID = s.lastNote
	s.notes = append(s.notes, note)
	return note
}

// Notes returns the comments, oldest first, and the quick actions that they have run.
func (s *Server) Notes() (notes []Note, quickActions []string) {
	s.locked(func() { notes, quickActions = slices.Clone(s.notes), slices.Clone(s.quickActions) })
	return notes, quickActions
}

func (n Note) json() object {
	return object{"id": n.ID, "body": n.Body, "system": n.System, "author": object{"id": n.Author}}
}

func (s *Server) listNotes(c call, r Request) {
	var items []object
	for _, note := range s.notes {
		if note.Request == r.Number {
			items = append(items, note.json())
		}
	}
	if c.request.URL.Query().Get("sort") != "asc" {
		slices.Reverse(items)
	}
	forgetest.AnswerPage(c, c.request, pageSize, items)
}

func (s *Server) createNote(c call, r Request) {
	if body, ok := s.readBody(c); ok {
		forgetest.Answer(c, http.StatusCreated, s.addNote(Note{Author: c.user, Request: r.Number, Body: body}).json())
	}
}

func (s *Server) changeNote(c call, r Request) {
	i := slices.IndexFunc(s.notes, func(n Note) bool { return n.Request == r.Number && fmt.Sprint(n.ID) == c.request.PathValue("id") })
	switch {
	case i < 0:
		forgetest.Refuse(c, http.StatusNotFound, "404 Not found")
	case s.notes[i].Author != c.user || s.notes[i].System:
		forgetest.Refuse(c, http.StatusForbidden, "403 Forbidden")
	case c.request.Method == http.MethodDelete:
		s.notes = slices.Delete(s.notes, i, i+1)
		c.WriteHeader(http.StatusNoContent)
	default:
		if body, ok := s.readBody(c); ok {
			s.notes[i].Body = body
			forgetest.Answer(c, http.StatusOK, s.notes[i].json())
		}
	}
}

// readBody takes for a quick action whatever any version of GitLab might, and
// answers the call itself if GitLab would refuse the body.
func (s *Server) readBody(c call) (string, bool) {
	var note struct{ Body string }
	if err := json.NewDecoder(c.request.Body).Decode(&note); err != nil || note.Body == "" || len([]rune(note.Body)) > 1_000_000 {
		forgetest.Refuse(c, http.StatusBadRequest, "body is invalid")
		return "", false
	}
	body, quickAction := strings.ReplaceAll(note.Body, "\r", ""), regexp.MustCompile(`(?m)^[ \t]*/.*`)
	s.quickActions = append(s.quickActions, quickAction.FindAllString(body, -1)...)
	return strings.TrimSpace(quickAction.ReplaceAllString(body, "")), true
}
