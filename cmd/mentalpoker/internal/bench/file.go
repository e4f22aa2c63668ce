package bench

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"example.com/mentalpoker/bench"
	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/internal/durable"
)

type reportFile struct {
	flag, path string
	write      reportWriter
}

// check finds an unusable path before minutes are spent, and leaves no trace.
func (f reportFile) check() error {
	if info, err := os.Lstat(f.path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s: %q is not a plain file", f.flag, f.path)
	}
	probe, err := os.CreateTemp(filepath.Dir(f.path), filepath.Base(f.path))
	if err != nil {
		return fmt.Errorf("%s: %q: %w: choose a file in a folder that exists and can be written", f.flag, f.path, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// save keeps an earlier file if nothing was measured to replace it with, or the disk is full.
func (f reportFile) save(measured bench.Report) error {
	if len(measured.Results) == 0 {
		return nil
	}
	var content bytes.Buffer
	err := f.write(&content, measured)
	if err == nil {
		err = durable.Replace(f.path, content.Bytes(), 0o666)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", f.flag, err)
	}
	fmt.Fprintln(os.Stderr, "Wrote", console.ShellWord(f.path))
	return nil
}
