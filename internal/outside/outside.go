// Package outside gives tests the published vectors, which are kept outside the
// repository under their own terms. docs/development.md lists them.
package outside

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Path locates a file of outside data. If it is absent the test is skipped, or
// fails when CI is "true" and MENTALPOKER_TESTDATA is not "none".
func Path(tb testing.TB, name string) string {
	tb.Helper()
	dir := os.Getenv("MENTALPOKER_TESTDATA")
	if dir == "" {
		_, here, _, _ := runtime.Caller(0)
		dir = filepath.Join(filepath.Dir(here), "..", "..", "..", "shared", "data")
	}
	path := filepath.Join(dir, name)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) && (os.Getenv("CI") != "true" || dir == "none") {
		tb.Skipf("no outside data at %s; set MENTALPOKER_TESTDATA", path)
	}
	return path
}

// Vectors parses the named file of the vectors folder.
func Vectors[T any](tb testing.TB, name string) (parsed T) {
	tb.Helper()
	b, err := os.ReadFile(Path(tb, filepath.Join("vectors", name)))
	if err == nil {
		err = json.Unmarshal(b, &parsed)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return parsed
}

// Hex is bytes written in hexadecimal, with or without "0x". Commas, which join
// the values of a batch, are dropped.
type Hex []byte

// UnmarshalText implements [encoding.TextUnmarshaler].
func (h *Hex) UnmarshalText(text []byte) (err error) {
	*h, err = hex.DecodeString(strings.NewReplacer("0x", "", ",", "").Replace(string(text)))
	return err
}
