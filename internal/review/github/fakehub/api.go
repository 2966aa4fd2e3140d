package fakehub

import (
	"cmp"
	_ "embed"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"

	"github.com/git-ctx/ctx/internal/review/forgetest"
)

//go:embed openapi.json
var description []byte

// apiVersion is the last one in which a pull request has merge_commit_sha.
const apiVersion = "2022-11-28"

const pageSize = 30

type object = forgetest.Object

// A call is a valid request by someone who may make it.
type call struct {
	http.ResponseWriter
	request *http.Request
	params  map[string]string
	login   string
}

func (c call) number(param string) int64 {
	number, _ := strconv.ParseInt(c.params[param], 10, 64) // checked against the description
	return number
}

func loadDescription() (routers.Router, error) {
	document, err := openapi3.NewLoader().LoadFromData(description)
	if err != nil {
		return nil, err
	}
	document.AddServer(&openapi3.Server{URL: apiPrefix})
	return legacy.NewRouter(document)
}

func (s *Server) serveAPI(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	operation, params, err := s.validate(r)
	if err != nil {
		s.violations = append(s.violations, fmt.Sprintf("%s %s: %v", r.Method, r.URL, err))
		forgetest.Refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	needed, accepted := Write, "pull_requests=write"
	if r.Method == http.MethodGet {
		needed, accepted = Read, "pull_requests=read"
	}
	w.Header().Set("X-Accepted-GitHub-Permissions", accepted)
	switch grant, valid := s.grants[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]; {
	case !valid:
		forgetest.Refuse(w, http.StatusUnauthorized, "Bad credentials")
	case params["owner"]+"/"+params["repo"] != Repository || cmp.Or(grant.Repository, Repository) != Repository:
		forgetest.Refuse(w, http.StatusNotFound, "Not Found")
	case grant.PullRequests < needed:
		forgetest.Refuse(w, http.StatusForbidden, "Resource not accessible by integration")
	default:
		s.operations()[operation](call{w, r, params, grant.Login})
	}
}

func (s *Server) operations() map[string]func(call) {
	return map[string]func(call){
		"pulls/get":             s.getPull,
		"pulls/list":            s.listPulls,
		"issues/list-comments":  s.listComments,
		"issues/create-comment": s.createComment,
		"issues/update-comment": s.updateComment,
		"issues/delete-comment": s.deleteComment,
	}
}

func (s *Server) validate(r *http.Request) (operation string, params map[string]string, err error) {
	route, params, err := s.router.FindRoute(r)
	if err != nil {
		return "", nil, err
	}
	if version := r.Header.Get("X-GitHub-Api-Version"); version != apiVersion {
		return "", nil, fmt.Errorf("API version %q", version)
	}
	for name := range r.URL.Query() {
		if route.Operation.Parameters.GetByInAndName("query", name) == nil {
			return "", nil, fmt.Errorf("unknown parameter %q", name)
		}
	}
	input := &openapi3filter.RequestValidationInput{
		Request: r, PathParams: params, Route: route, Options: &openapi3filter.Options{SkipSettingDefaults: true},
	}
	return route.Operation.OperationID, params, openapi3filter.ValidateRequest(r.Context(), input)
}
