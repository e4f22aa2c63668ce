package durable

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// Windows has a syscall.ENOSPC, but never returns it.
var diskFull = []error{windows.ERROR_DISK_FULL, windows.ERROR_HANDLE_DISK_FULL, windows.ERROR_DISK_QUOTA_EXCEEDED}

// rename returns once the new name is on disk, which os.Rename does not wait for.
// Windows refuses while another process has either file open. Virus scanners and
// indexers do that briefly to every new file, so it is tried again for a while.
func rename(from, to string) error {
	const patience, pause = 2 * time.Second, 10 * time.Millisecond
	for start := time.Now(); ; time.Sleep(pause) {
		err := moveThrough(from, to)
		if err == nil {
			return nil
		}
		inUse := errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
		if !inUse || time.Since(start) > patience {
			return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
		}
	}
}

func moveThrough(from, to string) error {
	wideFrom, err := windows.UTF16PtrFromString(from)
	if err != nil {
		return err
	}
	wideTo, err := windows.UTF16PtrFromString(to)
	if err != nil {
		return err
	}
	return windows.MoveFileEx(wideFrom, wideTo, windows.MOVEFILE_REPLACE_EXISTING|windows.MOVEFILE_WRITE_THROUGH)
}
