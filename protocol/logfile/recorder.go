package logfile

import (
	"context"
	"encoding/binary"
	"fmt"
	"time"

	"golang.org/x/crypto/cryptobyte"

	"example.com/mentalpoker/protocol"
)

// bookmarkLabel begins a Recorder's bookmark, and gives its version. After it come
// u64(offset) ‖ u64(records) ‖ u32(checksum) ‖ the inner log's bookmark.
const bookmarkLabel = "logfile1"

// A Recorder is a log that writes each entry to a file as it is read. Unlike
// [protocol.Recorded] it is a [protocol.BookmarkLog], so a seat that resumes from a
// checkpoint reads neither the log nor the file from its start.
type Recorder struct {
	protocol.Log
	writer *Writer
}

// Recording returns log as a Recorder that writes to w. The log must be at its start,
// and w goes back to the start of its file. Closing w is still up to the caller.
func (w *Writer) Recording(log protocol.Log) *Recorder {
	w.compareFrom(cursor{offset: int64(headerSize)})
	return &Recorder{log, w}
}

// Unwrap returns the log that is being recorded.
func (r *Recorder) Unwrap() protocol.Log { return r.Log }

// Next implements [protocol.Log]. If writing fails, reading does, so that the seat
// stops and can resume.
func (r *Recorder) Next(ctx context.Context, wait time.Duration) (protocol.Entry, error) {
	entry, err := r.Log.Next(ctx, wait)
	if err != nil {
		return entry, err
	}
	if err := r.writer.Record(entry); err != nil {
		return entry, fmt.Errorf("recording the log in %q: %w", r.writer.file.Name(), err)
	}
	return entry, nil
}

// Bookmark implements [protocol.BookmarkLog]. It syncs the file, because Seek looks
// only at the last record before a bookmark and would miss a hole further back.
func (r *Recorder) Bookmark() []byte {
	inner, ok := r.Log.(protocol.BookmarkLog)
	if !ok || r.writer.file.Sync() != nil {
		return []byte(bookmarkLabel) // Seek declines this one.
	}
	at := r.writer.end
	b := binary.BigEndian.AppendUint64([]byte(bookmarkLabel), uint64(at.offset))
	b = binary.BigEndian.AppendUint64(b, uint64(at.records))
	b = binary.BigEndian.AppendUint32(b, at.sum)
	return append(b, inner.Bookmark()...)
}

// Seek implements [protocol.BookmarkLog]. It declines if the file is new, shorter or
// different, so that the seat reads the log from its start and completes the file.
func (r *Recorder) Seek(ctx context.Context, bookmark []byte) (bool, error) {
	inner, canSeek := r.Log.(protocol.BookmarkLog)
	at, innerBookmark, ok := parseBookmark(bookmark)
	if !canSeek || !ok || !r.writer.reaches(at) {
		return false, nil
	}
	moved, err := inner.Seek(ctx, innerBookmark)
	if moved && err == nil {
		r.writer.compareFrom(at)
	}
	return moved, err
}

func parseBookmark(bookmark []byte) (at cursor, inner []byte, ok bool) {
	var label []byte
	var offset, records uint64
	s := cryptobyte.String(bookmark)
	ok = s.ReadBytes(&label, len(bookmarkLabel)) && string(label) == bookmarkLabel &&
		s.ReadUint64(&offset) && s.ReadUint64(&records) && s.ReadUint32(&at.sum)
	at.offset, at.records = int64(offset), int(records)
	return at, s, ok
}

// reaches reports whether the file has the log up to a position that is not behind
// the writer. The checksum just before it covers every earlier record.
func (w *Writer) reaches(at cursor) bool {
	if at.offset <= w.end.offset {
		return at == w.end
	}
	var sum [4]byte
	_, err := w.file.ReadAt(sum[:], at.offset-int64(len(sum)))
	return err == nil && binary.BigEndian.Uint32(sum[:]) == at.sum
}
