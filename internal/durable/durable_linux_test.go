package durable

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// A limit on the size of files stands in for a full disk.
func TestAFailedWriteKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	var usual syscall.Rlimit
	if err := errors.Join(Replace(path, []byte("old"), 0o600), syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual)); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}); err != nil {
		t.Fatal(err)
	}
	failure := Replace(path, make([]byte, 2<<20), 0o600)
	kept, err := os.ReadFile(path)
	if err = errors.Join(err, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)); err != nil {
		t.Fatal(err)
	}
	if left, _ := filepath.Glob(path + "*"); !errors.Is(failure, syscall.EFBIG) || string(kept) != "old" || len(left) != 1 {
		t.Errorf("got %v, leaving %d bytes and the files %v", failure, len(kept), left)
	}
}
