package web

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
)

const moduleName, loaderName = "engine.wasm", "wasm_exec.js"

// built has an engine only in a release.
//
//go:embed built
var built embed.FS

// An engine is the program as a WebAssembly module, compressed with gzip, and the
// loader of the Go that built it.
type engine struct {
	module, loader []byte
	small          *smallModule
	inputs         inputs // nil in a release
}

func newEngine(module, loader []byte) engine {
	return engine{module: module, loader: loader, small: &smallModule{gzipped: module}}
}

// sourceFolder returns where the running program's main function was compiled from.
func sourceFolder() string {
	callers := make([]uintptr, 128)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for {
		frame, more := frames.Next()
		if frame.Function == "main.main" {
			return filepath.Dir(frame.File)
		}
		if !more {
			return ""
		}
	}
}

// findEngine returns the engine that a release carries, or the one that was built
// earlier for this very program, or else builds one.
func findEngine(ctx context.Context, source string) (engine, error) {
	if found, err := readEngine(built, "built"); err == nil {
		return found, nil
	}
	kept := cacheFor(source)
	found, err := kept.load()
	if err != nil {
		found, err = buildEngine(ctx, source)
		if err != nil {
			return found, err
		}
		_ = kept.save(found) // At worst, it is built again next time.
	}
	found.small.keep = kept.saveSmall
	return found, nil
}

func readEngine(files fs.FS, folder string) (engine, error) {
	module, moduleErr := fs.ReadFile(files, path.Join(folder, moduleName+".gz"))
	loader, loaderErr := fs.ReadFile(files, path.Join(folder, loaderName))
	e := newEngine(module, loader)
	if small, err := fs.ReadFile(files, path.Join(folder, moduleName+".br")); err == nil {
		e.small.data.Store(&small)
	}
	return e, errors.Join(moduleErr, loaderErr)
}

func buildEngine(ctx context.Context, source string) (e engine, err error) {
	// With -trimpath the folder is only an import path, which must not be looked for
	// under whatever folder the program happens to run in.
	if _, err := os.Stat(source); err != nil || !filepath.IsAbs(source) {
		return e, fmt.Errorf("the page's engine is built from the program's source, which is not at %q: "+
			"install the program again without -trimpath and keep its source, or use a released archive", source)
	}
	scratch, err := os.MkdirTemp("", "mentalpoker-engine")
	if err != nil {
		return e, err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // At worst, a temporary file stays.

	// These are hashed first, so that a file which is saved during the build counts as changed.
	used, err := inputsOf(ctx, source)
	if err != nil {
		return e, err
	}

	// These flags leave out all that depends on the machine, so the result is reproducible.
	output := filepath.Join(scratch, moduleName)
	if _, err := goTool(ctx, source, forBrowser(), "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -buildid=", "-o", output, "."); err != nil {
		return e, err
	}
	module, err := os.ReadFile(output)
	if err != nil {
		return e, err
	}
	root, err := goTool(ctx, source, forBrowser(), "env", "GOROOT")
	if err != nil {
		return e, err
	}
	loader, err := os.ReadFile(filepath.Join(root, "lib", "wasm", loaderName))
	e = newEngine(compress(joinSegments(module)), loader)
	e.inputs = used
	return e, err
}

func forBrowser() []string { return []string{"GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0"} }

func goTool(ctx context.Context, folder string, settings []string, args ...string) (string, error) {
	var complaints bytes.Buffer
	command := exec.CommandContext(ctx, "go", args...)
	command.Dir, command.Stderr = folder, &complaints
	command.Env = append(command.Environ(), settings...)
	out, err := command.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("the page's engine is built on first use, which needs go on PATH: install Go, or use a released archive")
	case err != nil:
		return "", fmt.Errorf("building the program in %q for WebAssembly: %w\n%s", folder, err, bytes.TrimSpace(complaints.Bytes()))
	}
	return strings.TrimSpace(string(out)), nil
}
