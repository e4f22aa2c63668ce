package web

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const indexName = "index.html"

// A bundle is every file of a page, compressed with gzip.
type bundle struct {
	index []byte
	// files lie in a folder that is named after the fingerprint, so a browser can keep
	// them for ever, and never mixes two versions.
	files       map[string][]byte
	small       *smallModule
	fingerprint string
}

func (b bundle) folder() string { return b.fingerprint[:16] }

// newBundle joins a page, the glue that every page shares, and an engine.
func newBundle(page fs.FS, built engine) (bundle, error) {
	table, err := fs.Sub(embedded, "page")
	if err != nil {
		return bundle{}, err
	}
	if page == nil {
		page = table
	}
	plain := map[string][]byte{loaderName: built.loader}
	if err := errors.Join(readAll(plain, table, "glue"), readAll(plain, page, ".")); err != nil {
		return bundle{}, err
	}

	b := bundle{files: map[string][]byte{moduleName: built.module}, small: built.small}
	sum := sha256.New()
	fmt.Fprintf(sum, "%x\n", sha256.Sum256(built.module))
	names := slices.Sorted(maps.Keys(plain))
	for _, name := range names {
		fmt.Fprintf(sum, "%x %s\n", sha256.Sum256(plain[name]), name)
		if name != indexName {
			b.files[name] = compress(plain[name])
		}
	}
	b.fingerprint = hex.EncodeToString(sum.Sum(nil))
	b.index = compress([]byte(b.fillIn(string(plain[indexName]), names)))
	return b, nil
}

func readAll(into map[string][]byte, files fs.FS, root string) error {
	return fs.WalkDir(files, root, func(name string, entry fs.DirEntry, err error) error {
		// Declarations of types are only for checking the code.
		if err == nil && !entry.IsDir() && !strings.HasSuffix(name, ".d.ts") {
			into[name], err = fs.ReadFile(files, name)
		}
		return err
	})
}

// fillIn completes an index.html. It lists every module, so that the browser asks for
// them all at once, and not one import at a time.
func (b bundle) fillIn(index string, names []string) string {
	var preloads strings.Builder
	for _, name := range names {
		if strings.HasSuffix(name, ".js") {
			fmt.Fprintf(&preloads, "<link rel=\"modulepreload\" href=\"%s/%s\">\n", b.folder(), name)
		}
	}
	return strings.NewReplacer("$FILES", b.folder(), "$POLICY", policy(false), "<!-- modules -->\n", preloads.String()).Replace(index)
}

// export also writes the engine compressed, for servers that can send such a file as it is.
func (b bundle) export(folder string) error {
	write := func(name string, data []byte) error {
		path := filepath.Join(folder, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		return os.WriteFile(path, data, 0o644)
	}
	all := map[string][]byte{indexName: b.index}
	for name, data := range b.files {
		all[b.folder()+"/"+name] = data
	}
	for name, compressed := range all {
		var plain bytes.Buffer
		if err := decompress(&plain, compressed); err != nil {
			return err
		}
		if err := write(name, plain.Bytes()); err != nil {
			return err
		}
	}
	module := b.folder() + "/" + moduleName
	return errors.Join(write(settingsName, settings(false)), write(module+".gz", b.files[moduleName]), write(module+".br", b.small.make()))
}
