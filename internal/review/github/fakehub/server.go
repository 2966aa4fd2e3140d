// Package fakehub is a GitHub on loopback, for tests. It serves real git
// repositories and the part of the REST API that the Action uses. It checks each
// request against GitHub's OpenAPI description (see openapi.jq), and enforces
// permissions, paging and the size of a comment.
package fakehub

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/routers"

	"github.com/git-ctx/ctx/internal/review/forgetest"
	"github.com/git-ctx/ctx/internal/testkit/harness"
)

const (
	// Repository is the one repository that has pull requests.
	Repository = "acme/shop"
	// Bot is the author of what a workflow's token writes.
	Bot = "github-actions[bot]"

	apiPrefix = "/api/v3" // as on GitHub Enterprise Server
)

// Access is how far a token may use one permission.
type Access int

// The levels of access.
const (
	None Access = iota
	Read
	Write
)

// A Grant is what a token may do.
type Grant struct {
	Login                  string
	Repository             string // empty for all
	Contents, PullRequests Access
}

// A Fault is a bad answer to the next requests that match it.
type Fault struct {
	Request string // a part of "METHOD /path"
	Times   int
	Status  int // zero never answers
	Header  map[string]string
	Message string
	// Late lets the request take effect before the fault is sent.
	Late bool
	// Before, if set, runs in place of a bad answer, and the request then goes on.
	Before func()
}

// A Server is a running fake.
type Server struct {
	URL, APIURL string

	root   string
	server *httptest.Server
	git    http.Handler
	router routers.Router

	mu         sync.Mutex
	grants     map[string]Grant
	private    map[string]bool
	pulls      []*Pull
	comments   []*Comment
	lastID     int64
	faults     []*Fault
	requests   []string
	violations []string
}

// New starts a server whose repositories are at root/OWNER/REPO.git.
func New(root string) (*Server, error) {
	s := &Server{root: root, grants: map[string]Grant{}, private: map[string]bool{}}
	var err error
	if s.git, err = harness.GitHandler(root); err != nil {
		return nil, err
	}
	if s.router, err = loadDescription(); err != nil {
		return nil, err
	}
	s.server = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL, s.APIURL = s.server.URL, s.server.URL+apiPrefix
	return s, nil
}

// Close stops the server. It fails if any request broke GitHub's contract.
func (s *Server) Close() error {
	s.server.Close()
	if len(s.violations) > 0 {
		return fmt.Errorf("requests that GitHub does not describe:\n%s", strings.Join(s.violations, "\n"))
	}
	return nil
}

// Allow makes a token valid.
func (s *Server) Allow(token string, grant Grant) { s.locked(func() { s.grants[token] = grant }) }

// MakePrivate hides a repository from tokens that are not for it.
func (s *Server) MakePrivate(repository string) { s.locked(func() { s.private[repository] = true }) }

// Inject adds a fault.
func (s *Server) Inject(fault Fault) { s.locked(func() { s.faults = append(s.faults, &fault) }) }

// TakeRequests returns each "METHOD /path" since the last call.
func (s *Server) TakeRequests() (requests []string) {
	s.locked(func() { requests, s.requests = s.requests, nil })
	return requests
}

func (s *Server) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	handle := s.serveGit
	if strings.HasPrefix(r.URL.Path, apiPrefix+"/") {
		handle = s.serveAPI
	}
	switch fault := s.record(r.Method + " " + strings.TrimPrefix(r.URL.Path, apiPrefix)); {
	case fault == nil:
		handle(w, r)
	case fault.Before != nil:
		fault.Before()
		handle(w, r)
	case fault.Status == 0:
		<-r.Context().Done()
	default:
		if fault.Late {
			handle(httptest.NewRecorder(), r)
		}
		for name, value := range fault.Header {
			w.Header().Set(name, value)
		}
		forgetest.Refuse(w, fault.Status, fault.Message)
	}
}

// record notes a request, and returns the fault that it meets, if any.
func (s *Server) record(request string) *Fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	i := slices.IndexFunc(s.faults, func(f *Fault) bool { return f.Times > 0 && strings.Contains(request, f.Request) })
	if i < 0 {
		return nil
	}
	s.faults[i].Times--
	return s.faults[i]
}

func (s *Server) serveGit(w http.ResponseWriter, r *http.Request) {
	repository, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), ".git/")
	_, token, signedIn := r.BasicAuth()
	var grant Grant
	var valid, private bool
	s.locked(func() {
		grant, valid = s.grants[token]
		private = s.private[repository]
	})
	access := None
	if grant.Repository == "" || grant.Repository == repository {
		access = grant.Contents
	}
	pushing := strings.Contains(r.URL.String(), "git-receive-pack")
	switch {
	case len(r.Header.Values("Authorization")) > 1:
		http.Error(w, `Duplicate header: "Authorization"`, http.StatusBadRequest)
	case !valid && (signedIn || private || pushing):
		w.Header().Set("WWW-Authenticate", `Basic realm="GitHub"`)
		http.Error(w, "Invalid username or token.", http.StatusUnauthorized)
	case private && access == None:
		http.Error(w, "Repository not found.", http.StatusNotFound)
	case pushing && access < Write:
		http.Error(w, "Write access to repository not granted.", http.StatusForbidden)
	default:
		s.git.ServeHTTP(w, r)
	}
}
