// Package durable replaces a file whole or not at all.
package durable

import (
	"errors"
	"io/fs"
	"os"
	"slices"
)

// Replace gives path this content, and returns once that is on disk. If it fails,
// as on a full disk, what was at path is still whole. It writes to path + ".next"
// first: one fixed name, so that a crash leaves no copy that outlives the next call.
func Replace(path string, content []byte, mode fs.FileMode) error {
	next := path + ".next"
	if err := os.Remove(next); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	file, err := os.OpenFile(next, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	err = errors.Join(err, file.Sync(), file.Close())
	if err == nil {
		err = rename(next, path)
	}
	if err != nil {
		_ = os.Remove(next) // It is gone already if only the last sync failed.
	}
	return err
}

// IsDiskFull reports whether err says that a disk, or its user's quota, has no room.
func IsDiskFull(err error) bool {
	return slices.ContainsFunc(diskFull, func(full error) bool { return errors.Is(err, full) })
}
