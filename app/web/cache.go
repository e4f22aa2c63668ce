package web

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/mentalpoker/internal/durable"
)

// A cache keeps one engine for each source folder, named after the hash of the program
// that wanted it. The zero cache keeps nothing.
type cache struct{ folder, program string }

func cacheFor(source string) cache {
	base, err := os.UserCacheDir()
	if err != nil {
		return cache{}
	}
	name, err := os.Executable()
	if err != nil {
		return cache{}
	}
	program, err := hashFile(name)
	if err != nil {
		return cache{}
	}
	sum := sha256.Sum256([]byte(source))
	return cache{filepath.Join(base, "mentalpoker", "engines", fmt.Sprintf("%x", sum[:8])), program}
}

func hashFile(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }() // It was only read.
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return fmt.Sprintf("%x", sum.Sum(nil)[:16]), err
}

func (c cache) load() (engine, error) {
	if c.folder == "" {
		return engine{}, fs.ErrNotExist
	}
	found, err := readEngine(os.DirFS(c.folder), c.program)
	listed, listErr := os.ReadFile(filepath.Join(c.folder, c.program, inputsName))
	if err := errors.Join(err, listErr, json.Unmarshal(listed, &found.inputs)); err != nil {
		return found, err
	}
	return found, errors.Join(found.inputs.check(), decompress(io.Discard, found.module)) // That checks its checksum.
}

func (c cache) save(e engine) error {
	if c.folder == "" {
		return nil
	}
	folder := filepath.Join(c.folder, c.program)
	listed, err := json.Marshal(e.inputs)
	if err := errors.Join(err, os.RemoveAll(c.folder), os.MkdirAll(folder, 0o700)); err != nil {
		return err
	}
	return errors.Join(
		durable.Replace(filepath.Join(folder, inputsName), listed, 0o600),
		durable.Replace(filepath.Join(folder, loaderName), e.loader, 0o600),
		durable.Replace(filepath.Join(folder, moduleName+".gz"), e.module, 0o600),
	)
}

func (c cache) saveSmall(module []byte) {
	if c.folder != "" {
		_ = durable.Replace(filepath.Join(c.folder, c.program, moduleName+".br"), module, 0o600) // At worst, it is made again.
	}
}

const inputsName = "inputs.json"

// inputs has the hash of each file that goes into an engine but not into the program, such as
// main_js.go. The program's own hash cannot show that one of those has changed.
type inputs map[string]string

func inputsOf(ctx context.Context, source string) (inputs, error) {
	const files = `{{if not .Standard}}{{$dir := .Dir}}{{range .GoFiles}}{{$dir}}/{{.}}
{{end}}{{range .SFiles}}{{$dir}}/{{.}}
{{end}}{{range .EmbedFiles}}{{$dir}}/{{.}}
{{end}}{{end}}`
	ofEngine, err := goTool(ctx, source, forBrowser(), "list", "-deps", "-f", files)
	if err != nil {
		return nil, err
	}
	ofProgram, err := goTool(ctx, source, nil, "list", "-e", "-deps", "-f", files)
	found, shared := inputs{}, strings.Split(ofProgram, "\n")
	for name := range strings.SplitSeq(ofEngine, "\n") {
		if name != "" && !slices.Contains(shared, name) {
			found[name], _ = hashFile(name) // If it cannot be read, the build says so.
		}
	}
	return found, err
}

// check reports a file that has changed. One that is gone is no change, since a program
// may outlive its source.
func (in inputs) check() error {
	for name, before := range in {
		if now, err := hashFile(name); err == nil && now != before {
			return fmt.Errorf("%s has changed", name)
		}
	}
	return nil
}
