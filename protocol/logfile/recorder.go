package logfile

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/cryptobyte"

	"example.com/mentalpoker/protocol"
)

// bookmarkLabel begins a Recorder's bookmark, and gives its version. After it come two
// positions in the file, each as u64(offset) ‖ u64(records) ‖ u32(checksum): how much
// is known to be on disk, and how much was written. The inner log's bookmark is last.
const bookmarkLabel = "logfile1"

// A Recorder is a log that writes each entry to a file as it is read. Unlike
// [protocol.Recorded] it is a [protocol.BookmarkLog], so a seat that resumes from a
// checkpoint reads neither the log nor the file from its start.
type Recorder struct {
	protocol.Log
	writer *Writer
	// synced is the position up to which the file is known to be on disk.
	synced atomic.Pointer[cursor]
}

// Recording returns log as a Recorder that writes to w. Both must be at their start.
// Closing w is still up to the caller.
func (w *Writer) Recording(log protocol.Log) *Recorder {
	start := w.end
	r := &Recorder{Log: log, writer: w}
	r.synced.Store(&start)
	return r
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

// Bookmark implements [protocol.BookmarkLog]. Players wait for it, so it only starts
// a sync of the file. The next bookmark then says that this much is on disk.
func (r *Recorder) Bookmark() []byte {
	inner, ok := r.Log.(protocol.BookmarkLog)
	if !ok {
		return nil
	}
	w, synced, written := r.writer, *r.synced.Load(), r.writer.end
	if w.syncing.TryLock() {
		go func() {
			defer w.syncing.Unlock()
			if w.file.Sync() == nil {
				r.synced.Store(&written)
			}
		}()
	}
	return slices.Concat([]byte(bookmarkLabel), synced.encode(), written.encode(), inner.Bookmark())
}

// Seek implements [protocol.BookmarkLog]. It declines if the file is new, shorter or
// different, so that the seat reads the log from its start and completes the file.
func (r *Recorder) Seek(ctx context.Context, bookmark []byte) (bool, error) {
	inner, canSeek := r.Log.(protocol.BookmarkLog)
	rest, labelled := bytes.CutPrefix(bookmark, []byte(bookmarkLabel))
	s := cryptobyte.String(rest)
	var synced, written cursor
	if !canSeek || !labelled || !synced.decode(&s) || !written.decode(&s) || !r.writer.holds(synced, written) {
		return false, nil
	}
	moved, err := inner.Seek(ctx, s)
	if moved && err == nil {
		r.writer.compareFrom(written)
		r.synced.Store(&synced)
	}
	return moved, err
}

func (c cursor) encode() []byte {
	b := binary.BigEndian.AppendUint64(nil, uint64(c.offset))
	b = binary.BigEndian.AppendUint64(b, uint64(c.records))
	return binary.BigEndian.AppendUint32(b, c.sum)
}

func (c *cursor) decode(s *cryptobyte.String) bool {
	var offset, records uint64
	ok := s.ReadUint64(&offset) && s.ReadUint64(&records) && s.ReadUint32(&c.sum)
	c.offset, c.records = int64(offset), int(records)
	return ok && c.offset >= int64(headerSize)
}

// holds reports whether the file has the log up to written. It reads only the records
// after synced, where a power cut could have left a hole. Each checksum continues the
// one before, so they also show that the earlier part is of the same log.
func (w *Writer) holds(synced, written cursor) bool {
	// The last checksum is read by itself, since there may be no record after synced.
	var sum [4]byte
	if _, err := w.file.ReadAt(sum[:], written.offset-int64(len(sum))); err != nil || binary.BigEndian.Uint32(sum[:]) != written.sum {
		return false
	}
	at, records := synced, bufio.NewReader(from(w.file, synced))
	for at.offset < written.offset {
		if _, err := at.read(records); err != nil {
			return false
		}
	}
	return at == written
}
