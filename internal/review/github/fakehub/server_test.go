package fakehub

import (
	"net/http"
	"strings"
	"testing"
)

// The tests of the Action are only as strict as this fake is.
func TestFakeRefusesWhatGitHubWould(t *testing.T) {
	const comments = "/repos/acme/shop/issues/1/comments"
	for _, test := range []struct {
		name, token, method, path, body string
		status                          int
		violation                       bool
	}{
		{"a good comment", "write", "POST", comments, `{"body":"hi"}`, 201, false},
		{"no body", "write", "POST", comments, `{"text":"hi"}`, 400, true},
		{"a body of the wrong type", "write", "POST", comments, `{"body":1}`, 400, true},
		{"a body that is too long", "write", "POST", comments, `{"body":"` + strings.Repeat("x", 65537) + `"}`, 422, false},
		{"a read-only token", "read", "POST", comments, `{"body":"hi"}`, 403, false},
		{"an unknown token", "nobody", "GET", comments, "", 401, false},
		{"an unknown path", "write", "GET", "/user", "", 400, true},
		{"an unknown parameter", "write", "GET", comments + "?sort=created", "", 400, true},
		{"a value outside an enum", "write", "GET", "/repos/acme/shop/pulls?state=merged", "", 400, true},
	} {
		t.Run(test.name, func(t *testing.T) {
			server, err := New(t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			server.Allow("write", Grant{Login: Bot, PullRequests: Write})
			server.Allow("read", Grant{Login: Bot, PullRequests: Read})
			server.SetPull(Pull{})
			request, _ := http.NewRequest(test.method, server.APIURL+test.path, strings.NewReader(test.body))
			request.Header = http.Header{"Authorization": {"Bearer " + test.token}, "Content-Type": {"application/json"}, "X-Github-Api-Version": {apiVersion}}
			response, err := http.DefaultClient.Do(request)
			if err != nil {
				t.Fatal(err)
			}
			response.Body.Close()
			if err := server.Close(); response.StatusCode != test.status || (err != nil) != test.violation {
				t.Errorf("status = %d, violations = %v", response.StatusCode, err)
			}
		})
	}
}
