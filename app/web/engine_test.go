package web

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTheCacheGivesBackOnlyAWholeEngineOfTheSameProgram(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "engines")
	kept := cache{folder, "first"}
	made, _ := smallEngine(t.Context())
	if err := kept.save(made); err != nil {
		t.Fatal(err)
	}
	kept.saveSmall([]byte("small"))
	found, err := kept.load()
	if err != nil || !bytes.Equal(found.module, made.module) || string(found.loader) != "the loader" || string(found.small.ifReady()) != "small" {
		t.Errorf("got %q and %q, %v", found.module, found.loader, err)
	}
	if _, err := (cache{folder, "second"}).load(); err == nil {
		t.Error("another program got the engine")
	}
	if err := os.Truncate(filepath.Join(folder, "first", moduleName+".gz"), int64(len(made.module)-1)); err != nil {
		t.Fatal(err)
	}
	if _, err := kept.load(); err == nil {
		t.Error("a damaged engine was loaded")
	}
}

func TestAnEngineIsStaleOnceAFileThatOnlyItUsesChanges(t *testing.T) {
	source, kept := t.TempDir(), cache{filepath.Join(t.TempDir(), "engines"), "program"}
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(source, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("go.mod", "module game\n")
	write("main.go", "package main\nfunc main() {}\n")
	write("page_js.go", "package main\n")
	made, err := buildEngine(t.Context(), source)
	if err := errors.Join(err, kept.save(made)); err != nil {
		t.Fatal(err)
	}
	write("main.go", "package main\nfunc main() { println() }\n")
	if _, err := kept.load(); err != nil {
		t.Errorf("the engine must go on matching the program that was built before an edit: %v", err)
	}
	write("page_js.go", "package main\nconst edited = true\n")
	if _, err := kept.load(); err == nil {
		t.Error("a stale engine was loaded")
	}
	if err := os.RemoveAll(source); err != nil {
		t.Fatal(err)
	}
	if _, err := kept.load(); err != nil {
		t.Errorf("without its source: %v", err)
	}
}

func TestABuildSaysWhatItLacks(t *testing.T) {
	// "." exists, as an import path might by chance.
	for _, source := range []string{"", ".", filepath.Join(t.TempDir(), "gone")} {
		if _, err := buildEngine(t.Context(), source); err == nil || !strings.Contains(err.Error(), "keep its source") {
			t.Errorf("from %q: %v", source, err)
		}
	}
	t.Setenv("PATH", "")
	if _, err := buildEngine(t.Context(), t.TempDir()); err == nil || !strings.Contains(err.Error(), "needs go on PATH") {
		t.Errorf("without Go: %v", err)
	}
}

func TestJoinSegments(t *testing.T) {
	before, after := []byte("\x00asm\x01\x00\x00\x00"+"\x05\x01\x07"), []byte("\x00\x02ab")
	segments := []byte("\x0b\x0e\x02" + "\x00\x41\x05\x0b\x01z" + "\x00\x41\x01\x0b\x02xy")
	module := slices.Concat(before, segments, after)
	want := slices.Concat(before, []byte("\x0b\x0c\x01"+"\x00\x41\x00\x0b\x06"+"\x00xy\x00\x00z"), after)
	if got := joinSegments(module); !bytes.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for size := range len(before) + len(segments) {
		if got := joinSegments(module[:size]); !bytes.Equal(got, module[:size]) {
			t.Errorf("its first %d bytes became %q", size, got)
		}
	}
	passive := slices.Concat(before, []byte("\x0b\x04\x01"+"\x01\x01z"))
	if got := joinSegments(passive); !bytes.Equal(got, passive) {
		t.Errorf("a passive segment became %q", got)
	}
}
