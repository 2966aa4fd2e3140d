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

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/hint"
	"github.com/git-ctx/ctx/internal/search"
)

// DefaultPort is tried first, so that links keep working from one run to the next.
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

type server struct {
	*site
	index *search.Index
}

// Handler returns the pages of a repository. Each request reads it afresh.
func Handler(repo *git.Repo, cfg config.Config) http.Handler {
	s := &server{newSite(repo, cfg, served{}), search.New(repo, cfg)}
	mux := http.NewServeMux()
	for pattern, route := range map[string]route{
		"/{$}":               s.history,
		"/files":             s.files,
		"/search":            s.search,
		"/blame/{path...}":   s.blame,
		"/earlier/{path...}": s.earlier,
		"/commit/{rev...}":   s.commit,
		"/pane/{rev}":        s.pane,
		"/session":           s.session,
		"/":                  notFound,
	} {
		mux.Handle("GET "+pattern, s.handle(route))
	}
	mux.Handle("GET /assets/{name}", http.FileServerFS(embedded))
	return guard(mux, trustedUsers(repo.CommonDir))
}

// guard keeps other users and other sites out. A site's name that resolves to loopback fails the
// check of the host, and their pages may link to ours but load nothing from here.
func guard(next http.Handler, trusted []int) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy+"; frame-ancestors 'none'")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cache-Control", "no-store") // forgotten text must not live on in the browser
		switch {
		case isFromAnotherUser(r, trusted):
			http.Error(w, "ctx web answers only the user who started it and the repository's owner; ctx web --out DIR writes pages for others", http.StatusForbidden)
		case !isLoopback(r.Host):
			http.Error(w, "ctx web answers only to localhost and 127.0.0.1", http.StatusForbidden)
		case strings.HasSuffix(r.Header.Get("Sec-Fetch-Site"), "-site") && r.Header.Get("Sec-Fetch-Dest") != "document":
			http.Error(w, "ctx web does not answer other sites", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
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
