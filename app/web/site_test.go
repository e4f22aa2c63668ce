package web

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/andybalholm/brotli"
)

func smallEngine(context.Context) (engine, error) {
	return newEngine(compress([]byte("the module")), []byte("the loader")), nil
}

func ask(site *Site, method, address string, encodings ...string) *httptest.ResponseRecorder {
	w, r := httptest.NewRecorder(), httptest.NewRequest(method, address, nil)
	r.Header.Set("Accept-Encoding", strings.Join(encodings, ", "))
	site.ServeHTTP(w, r)
	return w
}

// filesOf returns the folder that a site's page loads its files from.
func filesOf(t *testing.T, site *Site) string {
	t.Helper()
	found := regexp.MustCompile(`src="(\w+)/main.js"`).FindStringSubmatch(ask(site, "GET", "/").Body.String())
	if found == nil {
		t.Fatal("the page has no script")
	}
	return "/" + found[1]
}

func TestSite(t *testing.T) {
	site := &Site{options: Options{Relay: true}, engine: smallEngine}
	files := filesOf(t, site)
	for _, test := range []struct {
		method, path      string
		status            int
		kind, body, cache string
	}{
		{"GET", "/", http.StatusOK, "text/html", `modulepreload" href="` + files[1:] + "/glue/dom.js", "no-cache"},
		{"GET", "/behind/a/proxy/", http.StatusOK, "text/html", "Take a seat", "no-cache"},
		{"GET", "/poker/site.json", http.StatusOK, "json", `{"relay":true}`, "no-cache"},
		{"GET", files + "/engine.wasm", http.StatusOK, "application/wasm", "the module", "immutable"},
		{"GET", "/poker" + files + "/wasm_exec.js", http.StatusOK, "javascript", "the loader", "immutable"},
		{"GET", files + "/index.html", http.StatusNotFound, "", "", "no-cache"},
		{"GET", files + "/messages.d.ts", http.StatusNotFound, "", "", "no-cache"},
		{"GET", files + "/../site.go", http.StatusNotFound, "", "", "no-cache"},
		{"GET", "/0123456789abcdef/main.js", http.StatusNotFound, "", "", "no-cache"},
		{"POST", "/", http.StatusMethodNotAllowed, "", "", ""},
	} {
		w := ask(site, test.method, test.path)
		if w.Code != test.status || !strings.Contains(w.Header().Get("Content-Type"), test.kind) ||
			!strings.Contains(w.Body.String(), test.body) || !strings.Contains(w.Header().Get("Cache-Control"), test.cache) {
			t.Errorf("%s %s: %d %v %.80q", test.method, test.path, w.Code, w.Header(), w.Body)
		}
		got := w.Header().Get("Content-Security-Policy")
		if !strings.HasPrefix(got, "default-src 'none';") || !strings.HasSuffix(got, "connect-src 'self'; frame-ancestors 'none'") {
			t.Errorf("%s has the policy %q", test.path, got)
		}
	}
}

func TestBrotliIsMadeOnceAVisitorFromElsewhereCouldUseIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		site := &Site{engine: smallEngine}
		module := filesOf(t, site) + "/engine.wasm"
		for range 2 {
			if got := ask(site, "GET", "http://127.0.0.1:7352"+module, "gzip", "br").Header().Get("Content-Encoding"); got != "gzip" {
				t.Errorf("on this machine the engine came in %q", got)
			}
			synctest.Wait()
		}
		ask(site, "GET", "https://poker.example"+module, "gzip", "br")
		synctest.Wait()
		w := ask(site, "GET", "https://poker.example"+module, "gzip", "br")
		plain, err := io.ReadAll(brotli.NewReader(w.Body))
		if w.Header().Get("Content-Encoding") != "br" || err != nil || string(plain) != "the module" {
			t.Errorf("got %v %q, %v", w.Header(), plain, err)
		}
	})
}

func TestVisitorsWaitForABuildAndCannotRepeatAFailedOneOften(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var warnings []string
		site := &Site{options: Options{Warn: func(text string) { warnings = append(warnings, text) }}}
		site.engine = func(context.Context) (engine, error) {
			time.Sleep(10 * time.Second)
			return engine{}, errors.New("nothing in /home/private")
		}
		if w := ask(site, "GET", "/"); w.Code != http.StatusServiceUnavailable || !strings.Contains(w.Body.String(), "waiting.js") {
			t.Errorf("during the build: %d %s", w.Code, w.Body)
		}
		time.Sleep(time.Minute)
		synctest.Wait()
		site.engine = smallEngine
		if page := ask(site, "GET", "/").Body.String(); !strings.Contains(page, "could not build") || strings.Contains(page, "private") {
			t.Errorf("after its failure: %s", page)
		}
		if len(warnings) != 1 || !strings.Contains(warnings[0], "private") {
			t.Errorf("the operator was told %q", warnings)
		}
		time.Sleep(time.Minute)
		filesOf(t, site)
	})
}

func TestAnExportHasTheFilesThatARelayServes(t *testing.T) {
	folder, relay := t.TempDir(), &Site{options: Options{Relay: true}, engine: smallEngine}
	fingerprint, err := (&Site{engine: smallEngine}).Export(t.Context(), folder)
	if err != nil {
		t.Fatal(err)
	}
	files := "/" + fingerprint[:16]
	for name, path := range map[string]string{"index.html": "/", files + "/engine.wasm": "", files + "/table/felt.js": ""} {
		if path == "" {
			path = name
		}
		exported, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil || !bytes.Equal(exported, ask(relay, "GET", path).Body.Bytes()) {
			t.Errorf("%s differs: %v", name, err)
		}
	}
	if settings, _ := os.ReadFile(filepath.Join(folder, settingsName)); !strings.Contains(string(settings), "false") {
		t.Errorf("the export's settings are %q", settings)
	}
}
