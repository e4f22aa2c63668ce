package logfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"example.com/mentalpoker/protocol"
)

// crashes returns each file that a crash could leave of the sample: cut off at any
// byte, and then with no zeros after it, a few, or more than a page.
func crashes() map[string][]byte {
	whole, files := encode(sample), map[string][]byte{}
	for cut := range len(whole) + 1 {
		for _, zeros := range []int{0, 3, 4099} {
			files[fmt.Sprintf("cut at %d, with %d zeros", cut, zeros)] = slices.Concat(whole[:cut], make([]byte, zeros))
		}
	}
	return files
}

// continueWith gives path that content, records the entries in it, and returns what it then holds.
func continueWith(path string, content []byte, entries []protocol.Entry) ([]byte, error) {
	must(0, os.WriteFile(path, content, 0o600))
	w, err := Continue(path)
	if err != nil {
		return must(os.ReadFile(path)), err
	}
	for _, entry := range entries {
		if err == nil {
			err = w.Record(entry)
		}
	}
	err = errors.Join(err, w.Close())
	return must(os.ReadFile(path)), err
}

func TestContinueCompletesWhateverACrashLeaves(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	for name, left := range crashes() {
		if got, err := continueWith(path, left, sample); err != nil || !bytes.Equal(got, encode(sample)) {
			t.Fatalf("%s: got %v, and %x", name, err, got)
		}
	}
}

func TestContinueMendsAHoleAndKeepsWhatFollows(t *testing.T) {
	path, whole := filepath.Join(t.TempDir(), "log"), encode(sample)
	holed := slices.Clone(whole)
	clear(holed[len(encode(sample[:1]))+2 : len(encode(sample[:2]))])
	if got, err := continueWith(path, holed, sample[:2]); err != nil || !bytes.Equal(got, whole) {
		t.Errorf("got %v, and %x", err, got)
	}
}

func TestContinueLeavesOtherFilesAlone(t *testing.T) {
	path, whole := filepath.Join(t.TempDir(), "log"), encode(sample)
	unknown := slices.Clone(whole)
	unknown[headerSize+frameSize] ^= 1
	for name, content := range map[string][]byte{
		"text":                      []byte("some notes"),
		"text after zeros":          append(make([]byte, 5000), "some notes"...),
		"another log, with zeros":   append(encode(sample[2:]), make([]byte, 99)...),
		"a log that parts later":    append(encode([]protocol.Entry{sample[0], sample[2]}), make([]byte, 99)...),
		"a log whose start is lost": unknown,
	} {
		if got, err := continueWith(path, content, sample); err == nil || !bytes.Equal(got, content) {
			t.Errorf("%s: got %v, and %x", name, err, got)
		}
	}
	if _, err := Continue(os.DevNull); !errors.Is(err, ErrFormat) {
		t.Errorf("a device: %v", err)
	}
}

func TestASharedLogOutlivesWhateverACrashLeaves(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	for name, left := range crashes() {
		must(0, os.WriteFile(path, left, 0o600))
		log := must(Share(t.Context(), path))
		kept, err := readAll(log)
		if !errors.Is(err, protocol.ErrQuiet) || len(kept) < len(sample) && bytes.HasPrefix(left, encode(sample[:len(kept)+1])) {
			t.Fatalf("%s: got %v, %v", name, kept, err)
		}
		must(0, errors.Join(log.Append(t.Context(), []byte("new")), log.Close()))
		got, err := decode(must(os.ReadFile(path)))
		if !errors.Is(err, io.EOF) || len(got) != len(kept)+1 || !reflect.DeepEqual(got[:len(kept)], sample[:len(kept)]) {
			t.Fatalf("%s: after an append, got %v, %v", name, got, err)
		}
	}
}

// A shared file is the only copy, so cutting it at a hole would lose entries for good.
func TestASharedLogWithAHoleIsNotCut(t *testing.T) {
	path, holed := filepath.Join(t.TempDir(), "log"), encode(sample)
	clear(holed[len(encode(sample[:1])):len(encode(sample[:2]))])
	must(0, os.WriteFile(path, holed, 0o600))
	log := must(Share(t.Context(), path))
	err := errors.Join(log.Append(t.Context(), []byte("new")), log.Close())
	if !errors.Is(err, protocol.ErrTruncated) || !bytes.Equal(must(os.ReadFile(path)), holed) {
		t.Errorf("got %v", err)
	}
}
