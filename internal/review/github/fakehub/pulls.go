package fakehub

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/review/forgetest"
)

// A Pull is a pull request to [Repository].
type Pull struct {
	Number           int
	BaseBranch, Base string
	HeadBranch, Head string
	HeadRepository   string // empty once a fork is deleted
	MergedAt         time.Time
	MergedAs         string
	Trunk            string // of its stack, if it is in one
}

// SetPull stores a pull request, under the next number if it has none.
func (s *Server) SetPull(pull Pull) Pull {
	s.mu.Lock()
	defer s.mu.Unlock()
	if pull.Number == 0 {
		s.pulls = append(s.pulls, nil)
		pull.Number = len(s.pulls)
	}
	s.pulls[pull.Number-1] = &pull
	return pull
}

// Pull returns a pull request that exists.
func (s *Server) Pull(number int) (pull Pull) {
	s.locked(func() { pull = *s.pulls[number-1] })
	return pull
}

// Payload returns a pull request as the API and events show it.
func (s *Server) Payload(pull Pull) map[string]any {
	payload := object{
		"number": pull.Number, "state": pull.state(), "merged_at": nil, "updated_at": cmp.Or(pull.MergedAt, time.Now()),
		"merge_commit_sha": strings.Repeat("e", 40), // a test merge
		"base":             object{"ref": pull.BaseBranch, "sha": pull.Base, "repo": s.repositoryJSON(Repository)},
		"head":             object{"ref": pull.HeadBranch, "sha": pull.Head, "repo": s.repositoryJSON(pull.HeadRepository)},
	}
	if pull.Trunk != "" {
		payload["stack"] = object{"base": object{"ref": pull.Trunk}}
	}
	if pull.MergedAs != "" {
		payload["merged_at"], payload["merge_commit_sha"] = pull.MergedAt, pull.MergedAs
	}
	return payload
}

func (p Pull) state() string {
	if p.MergedAs != "" {
		return "closed"
	}
	return "open"
}

func (s *Server) repositoryJSON(name string) object {
	if name == "" {
		return nil
	}
	return object{"full_name": name, "clone_url": s.URL + "/" + name + ".git"}
}

// findPull answers the call itself if there is no such pull request.
func (s *Server) findPull(c call, param string) *Pull {
	if number := c.number(param); number >= 1 && number <= int64(len(s.pulls)) {
		return s.pulls[number-1]
	}
	forgetest.Refuse(c, http.StatusNotFound, "")
	return nil
}

func (s *Server) getPull(c call) {
	if pull := s.findPull(c, "pull_number"); pull != nil {
		payload := s.Payload(*pull)
		payload["merged"] = pull.MergedAs != ""
		forgetest.Answer(c, http.StatusOK, payload)
	}
}

func (s *Server) listPulls(c call) {
	query := c.request.URL.Query()
	state, head := cmp.Or(query.Get("state"), "open"), query.Get("head")
	var items []object
	for _, p := range slices.Backward(s.pulls) {
		owner, _, _ := strings.Cut(p.HeadRepository, "/")
		if (state == "all" || state == p.state()) && (head == "" || head == owner+":"+p.HeadBranch) {
			items = append(items, s.Payload(*p))
		}
	}
	forgetest.AnswerPage(c, c.request, pageSize, items)
}
