package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const enginePackage = "example.com/mentalpoker/examples/browser/wasm"

// An engine is the WebAssembly module, with the loader of the Go that built it.
type engine struct{ module, loader []byte }

func build(ctx context.Context) (e engine, err error) {
	dir, err := os.MkdirTemp("", "mentalpoker-browser")
	if err != nil {
		return e, err
	}
	defer func() { _ = os.RemoveAll(dir) }() // at worst, a temporary file stays
	path := filepath.Join(dir, "engine.wasm")
	if _, err := goTool(ctx, "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", path, enginePackage); err != nil {
		return e, err
	}
	if e.module, err = os.ReadFile(path); err != nil {
		return e, err
	}
	root, err := goTool(ctx, "env", "GOROOT")
	if err != nil {
		return e, err
	}
	e.loader, err = os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
	return e, err
}

func goTool(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0"), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w: run this inside the module, with go on PATH", args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}
