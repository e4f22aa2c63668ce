//go:build !wasm

package e2e

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

const root = "../../.."

var screenshots = flag.String("screenshots", "", "a folder in which to save pictures of the page")

func findChromium(tb testing.TB) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") == "true" {
		tb.Fatal("chromium is not on PATH")
	}
	tb.Skip("chromium is not on PATH")
	return ""
}

// build compiles one of the main module's programs, and returns its path.
func build(tb testing.TB, pkg string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "program.exe")
	if out, err := exec.Command("go", "build", "-C", root, "-o", path, pkg).CombinedOutput(); err != nil {
		tb.Fatalf("building %s: %v\n%s", pkg, err, out)
	}
	return path
}

// serve starts the example, and returns the address that it prints.
func serve(tb testing.TB) string {
	tb.Helper()
	server := exec.CommandContext(tb.Context(), build(tb, "./examples/browser"))
	server.Dir, server.Stderr = root, tb.Output()
	out, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = server.Wait() }) // the context has killed it
	line, err := bufio.NewReader(out).ReadString('\n')
	url := regexp.MustCompile(`http://127\.0\.0\.1:\d+/`).FindString(line)
	if url == "" {
		tb.Fatalf("the server printed %q, and no loopback address: %v", line, err)
	}
	return url
}

// A site is the example's server, and a browser to visit it with.
type site struct {
	browser context.Context
	url     string
}

func newSite(tb testing.TB) site {
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(findChromium(tb)), chromedp.Headless, chromedp.DisableGPU, chromedp.NoFirstRun,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium will not run its sandbox as root
	}
	for _, feature := range []string{"quic", "background-networking", "component-update", "sync", "dev-shm-usage"} {
		options = append(options, chromedp.Flag("disable-"+feature, true))
	}
	url := serve(tb)
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	tb.Cleanup(release)
	browser, quit := chromedp.NewContext(allocator)
	tb.Cleanup(quit)
	if err := chromedp.Do(browser); err != nil {
		tb.Fatal(err)
	}
	return site{browser, url}
}

// A page is a tab. Any error in its console fails the test.
type page struct {
	testing.TB
	ctx context.Context
}

func (s site) open(tb testing.TB) page {
	tab, closeTab := chromedp.NewContext(s.browser)
	hang := 5 * time.Minute
	if _, ok := tb.(*testing.B); ok {
		hang = time.Hour // the modp groups are slow
	}
	ctx, cancel := context.WithTimeout(tab, hang)
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for m, err := range messages {
			if err != nil {
				return
			}
			if m.Type == chromedp.ConsoleError || m.Type == chromedp.ConsoleException {
				tb.Errorf("console: %v", m)
			}
		}
	}()
	tb.Cleanup(func() { closeTab(); cancel(); <-done })
	p := page{tb, ctx}
	p.do(chromedp.EmulateViewport(1200, 900), chromedp.Navigate(s.url))
	return p
}

func (p page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.Fatal(err)
	}
}

func get[T any](p page, action chromedp.Action[T]) T {
	p.Helper()
	value, err := chromedp.Run(p.ctx, action)
	if err != nil {
		p.Fatal(err)
	}
	return value
}

func (p page) click(id string) { p.do(chromedp.Click(chromedp.ID(id))) }

// choose picks an option of a select, which must have it.
func (p page) choose(id, value string) {
	p.Helper()
	if !get(p, chromedp.Evaluate[bool](fmt.Sprintf(`{
		const select = document.getElementById(%q);
		select.value = %q;
		select.dispatchEvent(new Event("change", {bubbles: true}));
		select.selectedIndex >= 0;
	}`, id, value))) {
		p.Fatalf("#%s has no option %q", id, value)
	}
}

// texts returns the text of each element that matches.
func (p page) texts(selector string) []string {
	return get(p, chromedp.Evaluate[[]string](fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.textContent)`, selector)))
}

// await waits until an element matches.
func (p page) await(selector string) {
	p.Helper()
	get(p, chromedp.Poll[bool](fmt.Sprintf(`document.querySelector(%q) !== null`, selector),
		chromedp.WithPollingMutation(), chromedp.WithPollingTimeout(0)))
}

// settle waits for a section's job to end.
func (p page) settle(id string) {
	p.await("#" + id + ":is([data-state=done], [data-state=failed])")
}

// expect checks that the first element that matches has text like the pattern, and returns the groups.
func (p page) expect(selector, pattern string) []string {
	p.Helper()
	texts := append(p.texts(selector), "")
	groups := regexp.MustCompile(pattern).FindStringSubmatch(texts[0])
	if groups == nil {
		p.Fatalf("%s says %q, want %q", selector, texts[0], pattern)
	}
	return groups
}

func (p page) expectCount(selector string, want int) {
	p.Helper()
	if got := p.texts(selector); len(got) != want {
		p.Errorf("%s matches %q, want %d", selector, got, want)
	}
}

func (p page) screenshot(name string) {
	if *screenshots == "" {
		return
	}
	p.do(chromedp.Sleep(500 * time.Millisecond)) // for the cards to finish turning
	picture := get(p, chromedp.FullScreenshot(100))
	if err := errors.Join(os.MkdirAll(*screenshots, 0o755), os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o644)); err != nil {
		p.Fatal(err)
	}
}
