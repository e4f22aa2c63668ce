package logfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"

	"example.com/mentalpoker/protocol"
)

// A Writer records a log in a new file.
type Writer struct {
	file *os.File
	end  cursor
	old  io.Reader // the records that Continue found, until they are passed
}

// ErrDiffers reports a file that holds another log than the one being continued.
var ErrDiffers = errors.New("the file holds another log")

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

// Continue is Create for a seat that resumes, and so records its log again from
// the start. Entries that the file has are compared, not written, and only part
// of a record at its end is ever replaced.
func Continue(path string) (*Writer, error) {
	if w, err := Create(path); !errors.Is(err, os.ErrExist) {
		return w, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND, 0)
	if err != nil {
		return nil, err
	}
	w := &Writer{file: file, old: bufio.NewReader(file)}
	if w.end, err = readHeader(w.old); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return w, nil
}

// Record writes an entry, unbuffered. It fits [protocol.Room] and [protocol.Recorded].
func (w *Writer) Record(entry protocol.Entry) error {
	if w.old != nil {
		old, err := w.end.read(w.old)
		if err == nil && (old.Mark != entry.Mark || !bytes.Equal(old.Data, entry.Data)) {
			err = ErrDiffers
		}
		if !atEnd(err) {
			return err
		}
		if err := w.file.Truncate(w.end.offset); err != nil {
			return err
		}
		w.old = nil
	}
	return w.end.write(w.file, entry)
}

// Close makes the file durable, and closes it.
func (w *Writer) Close() error { return errors.Join(w.file.Sync(), w.file.Close()) }
