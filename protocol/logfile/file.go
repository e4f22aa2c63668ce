package logfile

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"time"

	"example.com/mentalpoker/protocol"
)

// A Writer records a log in a new file.
type Writer struct {
	file *os.File
	end  cursor
}

// Create begins a log file. It never overwrites: if the path exists, the error
// is [os.ErrExist].
func Create(path string) (*Writer, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	if _, err := file.Write(header()); err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(path))
	}
	return &Writer{file: file}, nil
}

// Record writes an entry, unbuffered. It fits [protocol.Room].
func (w *Writer) Record(entry protocol.Entry) error { return w.end.write(w.file, entry) }

// Close makes the file durable, and closes it.
func (w *Writer) Close() error { return errors.Join(w.file.Sync(), w.file.Close()) }

// A Reader is a recorded log, as a [protocol.Log] to audit. It streams, so a long
// log takes no more memory than a short one.
type Reader struct {
	source *bufio.Reader
	at     cursor
	err    error
}

// NewReader reads a log file's header, or returns ErrFormat.
func NewReader(r io.Reader) (*Reader, error) {
	source := bufio.NewReaderSize(r, 64<<10)
	at, err := readHeader(source)
	if err != nil {
		return nil, err
	}
	return &Reader{source: source, at: at}, nil
}

// Next implements [protocol.Log]. Damage ends the log with [protocol.ErrTruncated].
func (r *Reader) Next(ctx context.Context, _ time.Duration) (entry protocol.Entry, err error) {
	if err := ctx.Err(); err != nil {
		return entry, err
	}
	if r.err == nil {
		entry, r.err = r.at.read(r.source)
	}
	return entry, r.err
}

// Append implements [protocol.Log], and always fails.
func (r *Reader) Append(context.Context, []byte) error {
	return errors.New("a recorded log is read-only")
}
