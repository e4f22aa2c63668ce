package logfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"sync"

	"example.com/mentalpoker/protocol"
)

// A Writer records a log in a file. It writes at offsets that it keeps itself,
// because Windows cannot truncate a file that was opened for appending.
type Writer struct {
	file *os.File
	end  cursor
	// old reads the records that the file had already. It is nil once they are passed.
	old io.Reader
	// syncing is held while a [Recorder] syncs the file in the background.
	syncing sync.Mutex
}

// ErrDiffers reports a file that holds another log than the one being continued.
var ErrDiffers = errors.New("the file holds another log")

// Create begins a log file. It never overwrites: if the path exists, the error
// is [os.ErrExist].
func Create(path string) (*Writer, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	end, err := begin(file)
	if err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(path))
	}
	return &Writer{file: file, end: end}, nil
}

// Continue is Create for a seat that resumes, and so records its log again from
// the start. Entries that the file has are compared, not written. Only what a crash
// has spoiled is ever replaced.
func Continue(path string) (*Writer, error) {
	if w, err := Create(path); !errors.Is(err, os.ErrExist) {
		return w, err
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	start, err := begin(file)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	w := &Writer{file: file}
	w.compareFrom(start)
	return w, nil
}

// begin returns the position after a file's header. It first writes the header if
// the file is new, or if a crash left only part of one.
func begin(file *os.File) (cursor, error) {
	info, err := file.Stat()
	if err != nil {
		return cursor{}, err
	}
	if !info.Mode().IsRegular() {
		return cursor{}, fmt.Errorf("%w: it is not a plain file", ErrFormat)
	}
	all := from(file, cursor{})
	found, err := io.ReadAll(io.LimitReader(all, int64(headerSize)))
	if err != nil {
		return cursor{}, err
	}
	if bytes.HasPrefix([]byte(magic), bytes.TrimRight(found, "\x00")) && onlyZeros(all) {
		found = header()
		_, err = file.WriteAt(found, 0)
	}
	if err != nil {
		return cursor{}, err
	}
	return readHeader(bytes.NewReader(found))
}

// from reads a file from a position to its end.
func from(file *os.File, at cursor) io.Reader {
	return io.NewSectionReader(file, at.offset, math.MaxInt64-at.offset)
}

// compareFrom moves the writer to a position after which the file may have more records.
func (w *Writer) compareFrom(at cursor) { w.end, w.old = at, bufio.NewReader(from(w.file, at)) }

// Empty reports whether the file holds no entry, nor any part of one.
func (w *Writer) Empty() bool { return onlyZeros(from(w.file, cursor{offset: int64(headerSize)})) }

// Record writes an entry, unbuffered. It fits [protocol.Room] and [protocol.Recorded].
func (w *Writer) Record(entry protocol.Entry) error {
	if w.old == nil {
		return w.write(entry)
	}
	after := w.end
	old, err := after.read(w.old)
	switch {
	case err == nil && (old.Mark != entry.Mark || !bytes.Equal(old.Data, entry.Data)):
		w.compareFrom(w.end)
		return ErrDiffers
	case err == nil:
		w.end = after
		return nil
	case atEnd(err):
		w.old = nil
		if err := w.file.Truncate(w.end.offset); err != nil {
			return err
		}
		return w.write(entry)
	case errors.Is(err, protocol.ErrTruncated) && w.end.records == 0:
		return fmt.Errorf("%w, or is damaged at its start", ErrDiffers)
	case errors.Is(err, protocol.ErrTruncated):
		// A power cut can leave a hole in the middle. The records before it show that the
		// file is this log's, so the one record is written again, and the rest are kept.
		err = w.write(entry)
		w.compareFrom(w.end)
	}
	return err
}

func (w *Writer) write(entry protocol.Entry) error {
	return w.end.write(io.NewOffsetWriter(w.file, w.end.offset), entry)
}

// Close makes the file durable, and closes it.
func (w *Writer) Close() error {
	w.syncing.Lock()
	defer w.syncing.Unlock()
	return errors.Join(w.trim(), w.file.Sync(), w.file.Close())
}

// trim removes what a crash left after the last entry, if the log ended there.
func (w *Writer) trim() error {
	if w.old == nil || w.end.records == 0 {
		return nil
	}
	after := w.end
	if _, err := after.read(w.old); errors.Is(err, errCutOff) {
		return w.file.Truncate(w.end.offset)
	}
	return nil
}
