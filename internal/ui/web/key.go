package web

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"strings"
	"sync"
)

// An accessKey is the unguessable start of a server's paths, such as "/k3x…". It keeps other
// users of the machine out. No cookie holds it, since a browser would send that to
// their ports too.
type accessKey string

// newKey returns a key for one run of a server.
func newKey() accessKey { return accessKey("/" + strings.ToLower(rand.Text())) }

// to returns the path of a page.
func (k accessKey) to(address string) string { return string(k) + address }

func (k accessKey) opens(path string) bool {
	return subtle.ConstantTimeCompare([]byte(path[:min(len(path), len(k))]), []byte(k)) == 1
}

// A ticket leads to a page once. A browser is started with one in place of the key,
// because any user can see a program's arguments.
type ticket struct {
	mutex sync.Mutex
	key   accessKey // empty once it is used
	page  string
}

// redeem redirects the first request that has the ticket, and reports whether it did.
func (t *ticket) redeem(w http.ResponseWriter, r *http.Request) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.key == "" || !t.key.opens(r.URL.Path) {
		return false
	}
	t.key = ""
	w.Header().Set("Location", t.page)
	w.WriteHeader(http.StatusSeeOther)
	return true
}
