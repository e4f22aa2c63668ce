package durable

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"
)

// On Windows a file that is open cannot be replaced, so there Replace must wait.
func TestAFileIsReplacedWhileAnotherProgramLooksAtIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := Replace(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	scanner, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	closed := make(chan error, 1)
	time.AfterFunc(50*time.Millisecond, func() { closed <- scanner.Close() })
	err = Replace(path, []byte("new"), 0o600)
	if content, _ := os.ReadFile(path); <-closed != nil || err != nil || string(content) != "new" {
		t.Errorf("got %v, and the file has %q", err, content)
	}
}

func TestAFullDiskIsRecognised(t *testing.T) {
	full := syscall.ENOSPC
	if runtime.GOOS == "windows" {
		full = 112 // ERROR_DISK_FULL
	}
	if !IsDiskFull(&fs.PathError{Op: "write", Err: full}) || IsDiskFull(fs.ErrPermission) || IsDiskFull(nil) {
		t.Error("a full disk is not told from other errors")
	}
}
