// Package web serves the page on which a browser takes a seat.
//
// The page's engine is the running program itself, built for WebAssembly, so it has
// the same games. There, app.Main runs package worker instead of the commands.
package web

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"
)

//go:embed page waiting
var embedded embed.FS

// Options describe a [Site]. All are optional.
type Options struct {
	// Relay says that a relay answers at the site's own address. The page then uses
	// that relay, and may connect to nothing else.
	Relay bool
	// Files replace the table's page. They need an index.html, and may import what is
	// in the folder glue of that page.
	Files fs.FS
	// Warn is told if the engine cannot be built.
	Warn func(message string)
}

// A Site is the page and its engine, as an [http.Handler]. It takes no input.
type Site struct {
	options Options
	// engine finds or builds the engine, which may take a minute.
	engine func(context.Context) (engine, error)

	mu      sync.Mutex
	attempt *attempt
}

// An attempt is one try at making the bundle. Its other fields are set when done closes.
type attempt struct {
	done   chan struct{}
	bundle bundle
	err    error
	ended  time.Time
}

// New returns a site, which builds its engine when that is first needed. Call it on
// the main goroutine, whose stack shows where the program's source is.
func New(options Options) *Site {
	source := sourceFolder()
	return &Site{options: options, engine: func(ctx context.Context) (engine, error) { return findEngine(ctx, source) }}
}

// Prepare starts to build the engine, so that the first visitor need not wait for it.
func (s *Site) Prepare() { s.current() }

// current returns the latest attempt. Visitors can have a failed one repeated, but
// too seldom to keep the machine busy.
func (s *Site) current() *attempt {
	const retryAfter = time.Minute
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.attempt == nil || s.attempt.err != nil && time.Since(s.attempt.ended) > retryAfter {
		s.attempt = &attempt{done: make(chan struct{})}
		go s.make(s.attempt)
	}
	return s.attempt
}

func (s *Site) make(a *attempt) {
	defer close(a.done)
	var made bundle
	built, err := s.engine(context.Background())
	if err == nil {
		made, err = newBundle(s.options.Files, built)
	}
	if err != nil && s.options.Warn != nil {
		s.options.Warn("browsers cannot play here: " + err.Error())
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	a.bundle, a.err, a.ended = made, err, time.Now()
}

// Wait returns once the site can serve its page, or with the reason why it cannot.
func (s *Site) Wait(ctx context.Context) error {
	_, err := s.await(ctx)
	return err
}

func (s *Site) await(ctx context.Context) (bundle, error) {
	a := s.current()
	select {
	case <-a.done:
		return a.bundle, a.err
	case <-ctx.Done():
		return bundle{}, ctx.Err()
	}
}

// Export writes the page into a folder, for any web server to serve. It returns the
// page's fingerprint, which depends only on the source and the version of Go.
func (s *Site) Export(ctx context.Context, folder string) (fingerprint string, err error) {
	made, err := s.await(ctx)
	if err != nil {
		return "", err
	}
	return made.fingerprint, made.export(folder)
}

// policy keeps the page to its own files, and stops any text from becoming script or
// style. A page that no relay serves must be able to reach the relay of any invite.
func policy(relay bool) string {
	connect := "'self' ws: wss:"
	if relay {
		connect = "'self'"
	}
	return "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; style-src 'self'; img-src 'self'; " +
		"base-uri 'none'; form-action 'none'; connect-src " + connect
}

// ServeHTTP looks only at the end of a path, so a proxy need not strip the beginning.
func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", policy(s.options.Relay)+"; frame-ancestors 'none'")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", "no-cache")
	switch name := r.URL.Path[strings.LastIndex(r.URL.Path, "/")+1:]; {
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "This page takes no input.", http.StatusMethodNotAllowed)
	case name == "waiting.js":
		http.ServeFileFS(w, r, embedded, "waiting/waiting.js")
	case name == settingsName:
		header.Set("Content-Type", "application/json")
		_, _ = w.Write(settings(s.options.Relay)) // A visitor who has gone needs no answer.
	default:
		s.serveBundle(w, r)
	}
}

func (s *Site) serveBundle(w http.ResponseWriter, r *http.Request) {
	// An engine that was built before is read well within this time.
	ctx, cancel := context.WithTimeout(r.Context(), 2*time.Second)
	defer cancel()
	made, err := s.await(ctx)
	if err != nil {
		// The reason names the machine's folders, so only the operator is told it.
		name := "waiting/failed.html"
		if ctx.Err() != nil {
			name = "waiting/building.html"
		}
		page, _ := embedded.ReadFile(name) // Both are embedded.
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(http.StatusServiceUnavailable)
		_, _ = w.Write(page)
		return
	}
	_, name, lasting := strings.Cut(r.URL.Path, "/"+made.folder()+"/")
	switch {
	case lasting && made.files[name] != nil:
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
		serveFile(w, r, name, made.files[name], made.small)
	case strings.HasSuffix(r.URL.Path, "/"):
		serveFile(w, r, indexName, made.index, nil)
	default:
		http.NotFound(w, r)
	}
}

// contentTypes has those that a browser insists on, and that Windows may have set wrongly.
var contentTypes = map[string]string{".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".wasm": "application/wasm"}

// serveFile sends the smallest form of a file that the browser takes.
func serveFile(w http.ResponseWriter, r *http.Request, name string, gzipped []byte, small *smallModule) {
	kind, found := contentTypes[path.Ext(name)]
	if !found {
		kind = mime.TypeByExtension(path.Ext(name))
	}
	w.Header().Set("Content-Type", kind)
	w.Header().Set("Vary", "Accept-Encoding")
	accepted := r.Header.Get("Accept-Encoding")
	wantsSmall := name == moduleName && strings.Contains(accepted, "br")
	if wantsSmall && !onThisMachine(r.Host) {
		small.start()
	}
	send := func(encoding string, data []byte) {
		w.Header().Set("Content-Encoding", encoding)
		w.Header().Set("Content-Length", strconv.Itoa(len(data)))
		_, _ = w.Write(data) // It fails only if the visitor has gone.
	}
	switch {
	case wantsSmall && small.ifReady() != nil:
		send("br", small.ifReady())
	case strings.Contains(accepted, "gzip"):
		send("gzip", gzipped)
	default:
		_ = decompress(w, gzipped)
	}
}

// onThisMachine reports whether a visitor has called the site by a name that needs no network.
func onThisMachine(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return name == "localhost" || err == nil && address.IsLoopback()
}

// settingsName is the one file that differs between a relay's page and an exported one.
const settingsName = "site.json"

func settings(relay bool) []byte { return fmt.Appendf(nil, "{\"relay\":%t}\n", relay) }
