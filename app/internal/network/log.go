package network

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
)

// A logFile is the file that --log names. The zero logFile keeps nothing.
type logFile struct {
	path   string
	writer *logfile.Writer
	// created says that the file was not there before this run.
	created bool
}

// openLog comes before anything else is opened, so that a path which cannot be used
// costs neither a table nor a seat.
func openLog(path cli.Path) (logFile, error) {
	if path == "" {
		return logFile{}, nil
	}
	_, missing := os.Lstat(path.String())
	writer, err := logfile.Continue(path.String())
	if errors.Is(err, logfile.ErrFormat) {
		return logFile{}, fmt.Errorf("--log: %q is %w: a file is never overwritten, so choose another name", path, err)
	} else if err != nil {
		return logFile{}, fmt.Errorf("--log: %w: choose a new file, or this table's log, in a folder that exists and can be written", err)
	}
	return logFile{path.String(), writer, errors.Is(missing, fs.ErrNotExist)}, nil
}

func (f logFile) record(log protocol.Log) protocol.Log {
	if f.writer == nil {
		return log
	}
	return f.writer.Recording(log)
}

// requireEmpty returns an error if the file holds entries, which cannot be those of a new table.
func (f logFile) requireEmpty() error {
	if f.writer == nil || f.writer.Empty() {
		return nil
	}
	return fmt.Errorf("--log: %q: %w", f.path, logfile.ErrDiffers)
}

// close removes a file that this run created, unless it is worth keeping. One left by
// a failed start would stop the user from giving its name to another table's log.
func (f logFile) close(worthKeeping bool) error {
	if f.writer == nil {
		return nil
	}
	err := f.writer.Close()
	if f.created && !worthKeeping {
		return os.Remove(f.path)
	}
	return err
}
