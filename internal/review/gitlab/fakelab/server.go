// Package fakelab is a GitLab on loopback, for tests. It serves real git
// repositories, all private, and the part of the REST API that the job uses. It
// enforces permissions and paging, and notes each quick action that it would run.
package fakelab

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/review/forgetest"
	"github.com/git-ctx/ctx/internal/testkit/harness"
)

// The project that has merge requests, and its fork.
const (
	Project, ProjectID = "acme/web/shop", 7
	Fork, ForkID       = "eve/shop", 8
)

// JobToken is CI_JOB_TOKEN. It may read merge requests and their comments.
const JobToken = "job-token"

// A Role is a member's.
type Role int

// The roles.
const (
	Guest Role = iota
	Reporter
	Developer
)

// A Grant is what an access token may do.
type Grant struct {
	User  int64
	Role  Role
	Scope string // api, read_api or write_repository
}

// A Server is a running fake.
type Server struct {
	*httptest.Server
	root   string
	grants map[string]Grant
	git    http.Handler

	mu           sync.Mutex
	jobsMayPush  bool
	requests     []Request
	notes        []Note
	lastNote     int64
	quickActions []string
	faults       map[string]int
}

// New starts a server whose repositories are at root/PROJECT.git.
func New(root string, grants map[string]Grant) (s *Server, err error) {
	s = &Server{root: root, grants: grants, faults: map[string]int{}}
	if s.git, err = harness.GitHandler(root); err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/", s.serveGit)
	s.route(mux)
	s.Server = httptest.NewServer(mux)
	return s, nil
}

// Dir returns the folder of a project's repository.
func (s *Server) Dir(project string) string { return filepath.Join(s.root, project+".git") }

// LetJobsPush turns on "Allow Git push requests to the repository".
func (s *Server) LetJobsPush() { s.locked(func() { s.jobsMayPush = true }) }

// Fail answers the next API request of a method with a status, after it has taken effect.
func (s *Server) Fail(method string, status int) { s.locked(func() { s.faults[method] = status }) }

func (s *Server) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *Server) serveGit(w http.ResponseWriter, r *http.Request) {
	user, token, _ := r.BasicAuth()
	grant, valid := s.grants[token]
	mayRead := grant.Role >= Reporter && slices.Contains([]string{"api", "write_repository"}, grant.Scope)
	mayPush := mayRead && grant.Role >= Developer
	if token == JobToken && user == "gitlab-ci-token" {
		valid, mayRead = true, true
		s.locked(func() { mayPush = s.jobsMayPush && strings.HasPrefix(r.URL.Path, "/"+Project+".git/") })
	}
	switch {
	case !valid:
		w.Header().Set("WWW-Authenticate", `Basic realm="GitLab"`)
		http.Error(w, "HTTP Basic: Access denied.", http.StatusUnauthorized)
	case !mayRead || !mayPush && strings.Contains(r.URL.String(), "git-receive-pack"):
		http.Error(w, "You are not allowed to do that in this project.", http.StatusForbidden)
	default:
		s.git.ServeHTTP(w, r)
	}
}

// A call is a request to the API by someone who may make it.
type call struct {
	http.ResponseWriter
	request *http.Request
	user    int64
}

// guard lets through the tokens that may use an endpoint.
func (s *Server) guard(forJobs bool, least Role, handle func(call)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		grant, valid := s.grants[r.Header.Get("Private-Token")]
		if forJobs && r.Header.Get("Job-Token") == JobToken {
			grant, valid = Grant{Role: Developer, Scope: "read_api"}, true
		}
		switch status := s.faults[r.Method]; {
		case !valid:
			forgetest.Refuse(w, http.StatusUnauthorized, "401 Unauthorized")
		case grant.Scope != "api" && (grant.Scope != "read_api" || r.Method != http.MethodGet):
			forgetest.Refuse(w, http.StatusForbidden, "insufficient_scope")
		case grant.Role < least:
			forgetest.Refuse(w, http.StatusNotFound, "404 Not found")
		case status != 0:
			delete(s.faults, r.Method)
			handle(call{httptest.NewRecorder(), r, grant.User})
			w.Header().Set("Retry-After", "1")
			forgetest.Refuse(w, status, "")
		default:
			handle(call{w, r, grant.User})
		}
	}
}
