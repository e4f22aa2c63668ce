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

// Audit verifies a log file of a table with these terms, by running its game as
// [protocol.Watch] does. To learn the terms from the file, use [NewReader] and
// [protocol.Find].
func Audit[R any](ctx context.Context, path string, config protocol.Config, observer protocol.Observer, game protocol.Game[R]) (outcome protocol.Outcome[R], err error) {
	file, err := os.Open(path)
	if err != nil {
		return outcome, err
	}
	defer func() { _ = file.Close() }() // it was only read
	log, err := NewReader(file)
	if err != nil {
		return outcome, err
	}
	lobby, err := protocol.Join(ctx, log, config)
	if err != nil {
		return outcome, err
	}
	return protocol.Watch(ctx, lobby, observer, game)
}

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
