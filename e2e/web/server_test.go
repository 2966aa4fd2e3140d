package web_test

import (
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/agent/agentsim"
)

func fetch(t *testing.T, method, address string, header map[string]string) (*http.Response, string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, nil)
	if err != nil {
		t.Fatal(err)
	}
	for name, value := range header {
		request.Header.Set(name, value)
	}
	request.Host = header["Host"]
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response, string(body)
}

// crawl follows every link, and returns the pages by their addresses. No link may
// be broken or leave the site, and no stored text may become markup.
func crawl(t *testing.T, starts ...string) map[string]string {
	t.Helper()
	links := regexp.MustCompile(`<[^<>]* (?:href|src|action|data-pane)="([^"]+)"`)
	pages := map[string]string{}
	for queue := starts; len(queue) > 0; queue = queue[1:] {
		address, anchor, _ := strings.Cut(queue[0], "#")
		if _, seen := pages[address]; !seen {
			response, body := fetch(t, http.MethodGet, address, nil)
			if pages[address] = body; response.StatusCode != http.StatusOK && !strings.Contains(address, "logo.png") {
				t.Errorf("%s: %s", address, response.Status)
			}
			if strings.Contains(body, "<script>") || strings.Contains(body, "<img src=x") || strings.ContainsAny(body, "\x1b\u202e") {
				t.Errorf("%s has stored text that is not escaped", address)
			}
			for _, link := range links.FindAllStringSubmatch(body, -1) {
				target, err := response.Request.URL.Parse(html.UnescapeString(link[1]))
				if err != nil || target.Host != response.Request.URL.Host {
					t.Fatalf("%s links to %s", address, link[1])
				}
				queue = append(queue, target.String())
			}
		}
		if anchor != "" && !strings.Contains(pages[address], ` id="`+anchor+`"`) {
			t.Errorf("%s has no %s", address, anchor)
		}
	}
	return pages
}

func expectPages(t *testing.T, pages map[string]string, wanted map[string]string) {
	t.Helper()
	for part, text := range wanted {
		found := false
		for address, body := range pages {
			found = found || strings.Contains(address, part) && strings.Contains(body, text)
		}
		if !found {
			t.Errorf("no page like %q has %q", part, text)
		}
	}
}

func TestServer(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	unnoted := agentsim.New(s.Home, s.Home, "only-in-a-log")
	unnoted.Prompt("private")
	root := strings.TrimSuffix(s.serve(), "/")
	host := root[:strings.LastIndex(root, "/")]

	t.Run("pages", func(t *testing.T) {
		pages := crawl(t, root+"/", root+"/search?q="+url.QueryEscape("lib/x.py:90: KeyError: 'tax'"), root+"/earlier/cart.py?line=2")
		expectPages(t, pages, map[string]string{
			"/blame/cart.py": "Evidence is strong",
			"/blame/docs/":   `&gt;\x1b[2J\u202e`,
			"/commit/":       "<b>whole</b> <code>cents</code>",
			"/session":       "购物车",
			"/search":        "<mark>KeyError</mark>",
			"/earlier/":      "item.price for item in items)",
			"/stats":         "of 4 lines by agents survive",
			"/?path=cart.py": "2 commits, 1 with a transcript",
		})
		expectPages(t, pages, map[string]string{"/stats": "<h2>Cost</h2><dl class=\"totals\"><dt>In all</dt><dd>$0.0"})
	})

	t.Run("bad input", func(t *testing.T) {
		for path, want := range map[string]string{
			"/nowhere":                   "there is no page",
			"/blame/absent.py":           "has no file absent.py",
			"/blame/logo.png":            "binary",
			"/blame/docs":                "is a directory",
			"/blame/.git/config":         "never been committed",
			"/blame/..%2f.gitconfig":     "not a path in this repository",
			"/blame/cart.py?rev=--help":  "--help",
			"/earlier/cart.py?line=99":   "out of range",
			"/commit/nonesuch":           "nonesuch",
			"/?rev=--output=written":     "--output",
			"/?path=../x":                "not a path in this repository",
			"/session?id=only-in-a-log":  "no such session",
			"/search?q=total&kind=smell": "not a kind",
		} {
			if response, body := fetch(t, http.MethodGet, root+path, nil); response.StatusCode != http.StatusNotFound || !strings.Contains(body, want) {
				_, message, _ := strings.Cut(body, `role="alert"`)
				t.Errorf("%s: %s, without %q: %.200s", path, response.Status, want, message)
			}
		}
		if status := s.Git("status", "--porcelain"); status != "" {
			t.Errorf("the work tree changed: %s", status)
		}
	})

	t.Run("guards", func(t *testing.T) {
		for _, test := range []struct {
			method string
			header map[string]string
			want   int
		}{
			{http.MethodGet, map[string]string{"Host": "localhost:9"}, http.StatusOK},
			{http.MethodGet, map[string]string{"Host": "[::1]"}, http.StatusOK},
			{http.MethodGet, map[string]string{"Host": "example.test"}, http.StatusForbidden},
			{http.MethodGet, map[string]string{"Host": "127.0.0.1.example.test"}, http.StatusForbidden},
			{http.MethodGet, map[string]string{"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, http.StatusOK},
			{http.MethodGet, map[string]string{"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "script"}, http.StatusForbidden},
			{http.MethodPost, nil, http.StatusMethodNotAllowed},
		} {
			response, _ := fetch(t, test.method, root+"/", test.header)
			if policy := response.Header.Get("Content-Security-Policy"); response.StatusCode != test.want || !strings.HasPrefix(policy, "default-src 'none'") {
				t.Errorf("%s %v: %s, with the policy %q", test.method, test.header, response.Status, policy)
			}
		}
	})

	t.Run("other users", func(t *testing.T) {
		other, err := url.Parse(s.serve())
		if err != nil {
			t.Fatal(err)
		}
		for _, start := range []string{host, host + strings.TrimSuffix(other.Path, "/"), root[:len(root)-1]} {
			for _, page := range []string{"/", "/files", "/blame/cart.py", "/commit/HEAD~", "/pane/HEAD~", "/session?id=session-1", "/search?q=total"} {
				if response, body := fetch(t, http.MethodGet, start+page, nil); response.StatusCode != http.StatusForbidden || !strings.Contains(body, "address that it printed") {
					t.Errorf("%s: %s: %.200s", start+page, response.Status, body)
				}
			}
		}
	})

	t.Run("port in use", func(t *testing.T) {
		out, err := s.command("web", "--port", host[strings.LastIndex(host, ":")+1:]).CombinedOutput()
		if err == nil || !strings.Contains(string(out), "hint: ctx web --port 0") {
			t.Errorf("got %q, %v", out, err)
		}
	})

	t.Run("first page", func(t *testing.T) {
		for target, want := range map[string]string{
			"cart.py:3":   "/blame/cart.py#L3",
			"HEAD~":       "/commit/" + s.Git("rev-parse", "HEAD~"),
			"HEAD~..HEAD": "/?rev=HEAD~..HEAD",
			"docs":        "/?path=docs",
			"session":     "/session?id=session-1",
		} {
			if address := s.serve(target); !strings.HasSuffix(address, want) {
				t.Errorf("%s opens %s", target, address)
			}
		}
	})
}

func TestExportedLinksAllWork(t *testing.T) {
	t.Parallel()
	dir := newShop(t).export("HEAD")
	files := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		content, err := os.ReadFile(filepath.Join(dir, r.URL.Path))
		if err != nil {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write(content)
	}))
	defer files.Close()
	expectPages(t, crawl(t, files.URL+"/index.html"), map[string]string{
		"/file-":          "Evidence is strong",
		"/commit-":        `.html#L3"`,
		"/pane-":          "KeyError",
		"/session-":       "购物车",
		"/search-data.js": "KeyError",
	})
}
