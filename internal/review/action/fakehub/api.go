package fakehub

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"
)

//go:embed openapi.json
var description []byte

// apiVersion is the last one in which a pull request has merge_commit_sha.
const apiVersion = "2022-11-28"

type object = map[string]any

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
		refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	needed, accepted := Write, "pull_requests=write"
	if r.Method == http.MethodGet {
		needed, accepted = Read, "pull_requests=read"
	}
	w.Header().Set("X-Accepted-GitHub-Permissions", accepted)
	switch grant, valid := s.grants[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]; {
	case !valid:
		refuse(w, http.StatusUnauthorized, "Bad credentials")
	case params["owner"]+"/"+params["repo"] != Repository || cmp.Or(grant.Repository, Repository) != Repository:
		refuse(w, http.StatusNotFound, "Not Found")
	case grant.PullRequests < needed:
		refuse(w, http.StatusForbidden, "Resource not accessible by integration")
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

		"repos/list-pull-requests-associated-with-commit": s.listPullsOfCommit,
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

// answerPage sends the page of items that was asked for: 30 by default, 100 at most.
func (s *Server) answerPage(c call, items []object) {
	query := c.request.URL.Query()
	page, _ := strconv.Atoi(query.Get("page"))
	size, _ := strconv.Atoi(query.Get("per_page"))
	page, size = max(page, 1), min(cmp.Or(size, 30), 100)
	if page*size < len(items) {
		query.Set("page", strconv.Itoa(page+1))
		c.Header().Set("Link", fmt.Sprintf(`<%s%s?%s>; rel="next"`, s.URL, c.request.URL.Path, query.Encode()))
	}
	answer(c, http.StatusOK, append([]object{}, items[min((page-1)*size, len(items)):min(page*size, len(items))]...))
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client may have gone
}

func refuse(w http.ResponseWriter, status int, message string) {
	answer(w, status, object{"message": cmp.Or(message, http.StatusText(status))})
}
