//go:build integration

package web_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/git-ctx/ctx/internal/testkit/testrepo"
)

// A tab is a page in Chromium. Any error in its console, such as a breach of the
// content security policy, fails the test.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func openTab(t *testing.T) tab {
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatal(err)
	}
	_, env := testrepo.NewHome(t)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.WindowSize(1280, 800),
		chromedp.NoInheritEnv, chromedp.Env(env...), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(time.Minute))
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err == nil {
				t.Errorf("console: %s", message)
			}
		}
	}()
	t.Cleanup(func() {
		_ = chromedp.Cancel(ctx) // waits until the browser has left its home
		cancel()
		<-done
	})
	return tab{t, ctx}
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// await waits until an expression is true of a loaded page, across any navigation.
func (b tab) await(expression string) {
	b.t.Helper()
	for deadline := time.Now().Add(45 * time.Second); ; time.Sleep(40 * time.Millisecond) {
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`document.readyState === "complete" && Boolean(`+expression+`)`))
		if holds {
			return
		}
		if time.Now().After(deadline) {
			text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](`location.href + "\n" + document.body.innerText`))
			b.t.Fatalf("never true: %s (%v)\n%s", expression, err, text)
		}
	}
}

// see waits until a visible element has a text.
func (b tab) see(selector, text string) {
	b.t.Helper()
	b.await(fmt.Sprintf(`[...document.querySelectorAll(%q)].some(e => e.checkVisibility() && e.textContent.includes(%q))`, selector, text))
}

func (b tab) press(keys string) { b.t.Helper(); b.do(chromedp.KeyEvent(keys)) }

func (b tab) click(selector string) { b.t.Helper(); b.do(chromedp.Click(chromedp.CSS(selector))) }

// tour does what must work alike on served and on static pages, mostly by keyboard.
func (b tab) tour(start string) {
	b.do(chromedp.Navigate(start))
	b.see(".rows", "<script>document.title='taken'</script>")
	b.press("jj" + kb.Enter)
	b.see(".step.failed", `KeyError: 'price'`)
	b.see(".prompt", `onerror=alert(1)>\x1b[2J\u202e`)
	b.see("#tests", "No test run is recorded after the last edit")
	b.see("#findings li", "Tests failed, and no later pass covers them")
	b.see(".hunk .added.agent", "+    return round(subtotal)")
	b.see(".reasons .asked", "Add a total to the 购物车")
	b.press("nn")
	b.see(".failed summary:focus", "failed")
	b.click(`.timeline a[href="#step-5"] rect`)
	b.see(".step.current .written", "return round(subtotal)")

	// From the step to its line, which leads back to the step.
	b.click(".step.current a.path")
	b.see(".line.current", "return round(subtotal)")
	b.see("#pane .step.current .written", "return round(subtotal)")
	b.see("#card", "Add a total to the 购物车")
	b.click("#card .whole")
	b.see("#pane .step.current.prompt", "Add a total")
	b.await(`location.hash === "#L3" && /commit.*#step-1$/.test(document.querySelector("#pane .number").href)`)
	b.click("#L3 code")
	b.press("kk")
	b.see("#pane .step.current .written", "def total(items)")
	b.await(`location.hash === "#L1"`)
	b.press(kb.Enter + "j")
	b.see("#pane .failed summary:focus", "pytest")
	b.see(".line.current", "def total")

	b.press("f")
	b.see("#files", "cart.py")
	b.press("j" + kb.Enter)
	b.see("#L4", "VERSION")
	b.click("#L3 code")
	b.see("#pane .step.current", "round")
	b.click("#L4 code")
	b.see("#card", "no transcript")
	b.await(`!document.querySelector("#pane").checkVisibility() && !document.title.includes("taken")`)

	b.press("/购物" + kb.Enter)
	b.see("mark", "购物")
	b.press("/lib/tax.py:77: KeyError: 'rate'" + kb.Enter)
	b.see("mark", "KeyError")
	b.press("j" + kb.Enter)
	b.see(".step.current", "pytest")

	b.press("f")
	b.see("#files", "cart.py")
	b.do(chromedp.SendKeys(chromedp.CSS("#filter"), "50%"))
	b.press(kb.Escape + "j" + kb.Enter)
	b.see("h1", oddName)
	b.press("n")
	b.see(".line.current", "<script>")
	b.see("#pane .step.current", oddName)
}

func TestPagesInChromium(t *testing.T) {
	s := newShop(t)
	latest := "file://" + filepath.ToSlash(s.ctx("web", "--out", filepath.Join(s.Home, "latest"), "HEAD~..HEAD"))
	static, root := "file://"+filepath.ToSlash(filepath.Join(s.export("HEAD"), "index.html")), s.serve()
	// In a subtest the tab, which may still be loading, closes before the server is killed.
	t.Run("tab", func(t *testing.T) {
		b := openTab(t)
		b.keepPlace(root)
		b.leaveRange(latest)
		b.browse(static, root)
	})
}

// keepPlace checks that no key or link loses what the reader had chosen.
func (b tab) keepPlace(root string) {
	// The line comes from the address, and Enter may come before its transcript.
	b.do(chromedp.Navigate(root + "blame/cart.py#L1"))
	b.await(`(document.activeElement.blur(), true)`)
	b.press(kb.Enter)
	b.see("#pane summary:focus", "cart.py")
	b.press("j")
	b.see("#pane .failed summary:focus", "pytest")
	b.await(`location.hash === "#L1"`)
	b.await(`(location.href = document.querySelector("#pane .failed .number").href)`)
	b.see(".wide .step.current", "pytest")

	b.do(chromedp.Navigate(root + "files"))
	b.do(chromedp.SendKeys(chromedp.CSS("#filter"), "z"+kb.Enter))
	b.await(`location.search === "?filter=z" && ![...document.querySelectorAll("#files a")].some(e => e.checkVisibility())`)
	b.do(chromedp.SendKeys(chromedp.CSS("#filter"), kb.End+kb.Backspace))
	b.see("#files a", "cart.py")

	b.do(chromedp.Navigate(root + "?path=docs/"))
	b.see(".rows", "Add the total")

	b.do(chromedp.Navigate(root + "search?q=walrus"))
	b.click(".rows + p a")
	b.await(`scrollY > 0 && document.querySelector(".rows > :target")?.previousElementSibling`)

	b.do(chromedp.Navigate(root + "stats"))
	b.await(`document.querySelector(".chart rect:not(.faint)").getBBox().width < document.querySelector(".chart rect.faint").getBBox().width`)
}

// leaveRange looks at static pages whose lines have transcripts only elsewhere.
func (b tab) leaveRange(start string) {
	b.do(chromedp.Navigate(start))
	b.press("f")
	b.see("#files", "cart.py")
	b.click("#files a")
	b.see(".outside .gutter", "agent, no page")
}

func (b tab) browse(static, root string) {
	b.tour(static)
	b.tour(root)

	// A line that a person changed leads to the agent's version.
	b.do(chromedp.Navigate(root + "blame/cart.py#L2"))
	b.see("#card", "changed later")
	b.see("#pane .step.current", "for item in items)")

	const dark = `Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)) < 50`
	b.await("!(" + dark + ")")
	b.press("t")
	b.do(chromedp.Reload())
	b.await(dark)
	b.press("?")
	b.see("#keys", "Light or dark")

	b.do(chromedp.EmulateViewport(360, 700))
	for _, page := range []string{"", "files", "stats", "commit/HEAD~", "session?id=session-1", "search?q=total", "blame/cart.py#L3"} {
		b.do(chromedp.Navigate(root + page))
		b.await(`document.documentElement.scrollWidth <= innerWidth`)
	}
	b.do(chromedp.EmulateViewport(700, 700))
	b.see(".line.current", "return round")
	b.see("h1", "cart.py")
	b.click("#close")
	b.await(`!document.querySelector("#side").checkVisibility()`)
}
