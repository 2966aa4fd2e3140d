package fakehub

import (
	"encoding/json"
	"net/http"
	"slices"
	"unicode/utf8"

	"github.com/git-ctx/ctx/internal/review/forgetest"
)

const maxCommentLength = 65536

// A Comment is a comment on a pull request.
type Comment struct {
	ID           int64
	Pull         int
	Author, Body string
}

// AddComment posts a comment.
func (s *Server) AddComment(pull int, author, body string) {
	s.locked(func() { s.addComment(pull, author, body) })
}

// RemoveComments deletes every comment.
func (s *Server) RemoveComments() { s.locked(func() { s.comments = nil }) }

// Comments returns a pull request's comments, oldest first.
func (s *Server) Comments(pull int) (comments []Comment) {
	s.locked(func() { comments = s.commentsOn(pull) })
	return comments
}

func (s *Server) commentsOn(pull int) (comments []Comment) {
	for _, comment := range s.comments {
		if comment.Pull == pull {
			comments = append(comments, *comment)
		}
	}
	return comments
}

func (s *Server) addComment(pull int, author, body string) *Comment {
	s.lastID++
	s.comments = append(s.comments, &Comment{s.lastID, pull, author, body})
	return s.comments[len(s.comments)-1]
}

func (c Comment) json() object {
	return object{"id": c.ID, "body": c.Body, "user": object{"login": c.Author}}
}

func (s *Server) listComments(c call) {
	if pull := s.findPull(c, "issue_number"); pull != nil {
		var items []object
		for _, comment := range s.commentsOn(pull.Number) {
			items = append(items, comment.json())
		}
		forgetest.AnswerPage(c, c.request, pageSize, items)
	}
}

func (s *Server) createComment(c call) {
	if pull := s.findPull(c, "issue_number"); pull != nil {
		if body, ok := readBody(c); ok {
			forgetest.Answer(c, http.StatusCreated, s.addComment(pull.Number, c.login, body).json())
		}
	}
}

func (s *Server) updateComment(c call) {
	if i := s.findComment(c); i >= 0 {
		if body, ok := readBody(c); ok {
			s.comments[i].Body = body
			forgetest.Answer(c, http.StatusOK, s.comments[i].json())
		}
	}
}

func (s *Server) deleteComment(c call) {
	if i := s.findComment(c); i >= 0 {
		s.comments = slices.Delete(s.comments, i, i+1)
		c.WriteHeader(http.StatusNoContent)
	}
}

// findComment answers the call itself if there is no such comment.
func (s *Server) findComment(c call) int {
	i := slices.IndexFunc(s.comments, func(comment *Comment) bool { return comment.ID == c.number("comment_id") })
	if i < 0 {
		forgetest.Refuse(c, http.StatusNotFound, "")
	}
	return i
}

// readBody answers the call itself if GitHub would refuse the body.
func readBody(c call) (string, bool) {
	var comment struct{ Body string }
	if err := json.NewDecoder(c.request.Body).Decode(&comment); err != nil || comment.Body == "" {
		forgetest.Refuse(c, http.StatusUnprocessableEntity, "Body cannot be blank")
		return "", false
	}
	if utf8.RuneCountInString(comment.Body) > maxCommentLength {
		forgetest.Refuse(c, http.StatusUnprocessableEntity, "Body is too long (maximum is 65536 characters)")
		return "", false
	}
	return comment.Body, true
}
