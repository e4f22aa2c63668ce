//go:build !windows

package durable

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
)

var diskFull = []error{syscall.ENOSPC, syscall.EDQUOT}

// rename returns once the new name is on disk, which takes a sync of its folder.
func rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(to))
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
