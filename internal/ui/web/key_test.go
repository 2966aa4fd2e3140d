package web

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestTheBrowsersTicketWorksOnce(t *testing.T) {
	key := newKey()
	once := &ticket{key: newKey(), page: key.to("/blame/a.py#L2")}
	handler, path := guard(http.NotFoundHandler(), key, once), string(once.key)
	for i, test := range []struct {
		path, location string
		status         int
	}{
		{"/", "", http.StatusForbidden},
		{path, once.page, http.StatusSeeOther},
		{path, "", http.StatusForbidden},
		{"/", "", http.StatusForbidden},
	} {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "http://localhost"+test.path, nil))
		if location := response.Header().Get("Location"); response.Code != test.status || location != test.location {
			t.Errorf("request %d: status %d, location %q", i+1, response.Code, location)
		}
	}
}
