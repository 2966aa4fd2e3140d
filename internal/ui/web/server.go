package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/query/search"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// DefaultPort is tried first, so that a tunnel keeps working from one run to the next.
const DefaultPort = 7428

// Listen opens a port on loopback. Port 0 is any that is free.
func Listen(port int) (net.Listener, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, hint.Wrap(fmt.Errorf("cannot listen on port %d: %w", port, cmp.Or(errors.Unwrap(err), err)), "ctx web --port 0 takes any free port")
	}
	return listener, nil
}

// Serve answers requests until ctx ends.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx }}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // nothing is being written that could be lost
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// A Server answers for the pages of a repository. Each request reads it afresh.
type Server struct {
	http.Handler
	First  string // the path of the first page, with the key
	Ticket string // a path that leads there once
}

type server struct {
	*site
	index *search.Index
	key   accessKey
}

// NewServer returns a server with a new key. The first page's address is one that a
// function such as [CommitAddress] returns.
func NewServer(q *query.Query, first string) Server {
	key := newKey()
	s := &server{newSite(q, served{key}), search.New(q), key}
	mux := http.NewServeMux()
	for pattern, route := range map[string]route{
		"/{$}":               s.history,
		"/files":             s.files,
		"/stats":             s.stats,
		"/search":            s.search,
		"/blame/{path...}":   s.blame,
		"/earlier/{path...}": s.earlier,
		"/commit/{rev...}":   s.commit,
		"/pane/{rev}":        s.pane,
		"/session":           s.session,
		"/":                  s.notFound,
	} {
		mux.Handle("GET "+key.to(pattern), s.handle(route))
	}
	mux.Handle("GET "+key.to("/assets/{name}"), http.StripPrefix(string(key), http.FileServerFS(embedded)))
	once := &ticket{key: newKey(), page: key.to(first)}
	return Server{guard(mux, key, once), once.page, string(once.key)}
}

// guard keeps other users and other sites out. A site's name that resolves to loopback fails the
// check of the host, and their pages may link to ours but load nothing from here.
func guard(next http.Handler, key accessKey, once *ticket) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy+"; frame-ancestors 'none'")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cache-Control", "no-store") // forgotten text must not live on in the browser
		switch {
		case !isLoopback(r.Host):
			http.Error(w, "ctx web answers only to localhost and 127.0.0.1", http.StatusForbidden)
		case strings.HasSuffix(r.Header.Get("Sec-Fetch-Site"), "-site") && r.Header.Get("Sec-Fetch-Dest") != "document":
			http.Error(w, "ctx web does not answer other sites", http.StatusForbidden)
		case key.opens(r.URL.Path):
			next.ServeHTTP(w, r)
		case !once.redeem(w, r):
			http.Error(w, "ctx web answers only under the address that it printed, which is new at each start", http.StatusForbidden)
		}
	})
}

// isLoopback accepts any port, since a tunnel may change it.
func isLoopback(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	return strings.EqualFold(host, "localhost") || net.ParseIP(strings.Trim(host, "[]")).IsLoopback()
}

type route func(*http.Request) (page, error)

// handle shows an error as a page. One with a hint is about what was asked for.
func (s *server) handle(route route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		status := http.StatusOK
		p, err := route(r)
		if err != nil {
			status, p = http.StatusNotFound, errorPage(err)
			if hint.Of(err) == "" {
				status = http.StatusInternalServerError
			}
		}
		html, err := s.execute(p)
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, html) // the browser has gone
	}
}
