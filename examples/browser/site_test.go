package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestSite(t *testing.T) {
	site, err := newSite(engine{module: []byte("the module"), loader: []byte("the loader")})
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		method, path string
		status       int
		kind, body   string
	}{
		{"GET", "/", http.StatusOK, "text/html", "<option>modp2048</option>"},
		{"GET", "/engine.wasm", http.StatusOK, "application/wasm", "the module"},
		{"GET", "/wasm_exec.js", http.StatusOK, "javascript", "the loader"},
		{"GET", "/worker.js", http.StatusOK, "javascript", "importScripts"},
		{"GET", "/index.html", http.StatusMovedPermanently, "", ""}, // never the bare template
		{"GET", "/main.go", http.StatusNotFound, "", ""},
		{"POST", "/", http.StatusMethodNotAllowed, "", ""},
	} {
		w := httptest.NewRecorder()
		site.ServeHTTP(w, httptest.NewRequest(test.method, test.path, nil))
		if w.Code != test.status || !strings.Contains(w.Header().Get("Content-Type"), test.kind) ||
			!strings.Contains(w.Body.String(), test.body) || w.Header().Get("Content-Security-Policy") != policy {
			t.Errorf("%s %s: %d %v %.80q", test.method, test.path, w.Code, w.Header(), w.Body)
		}
	}
}
