// Package logfile keeps a table's log, and a seat's state, in files.
// docs/formats.md describes both.
package logfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"time"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/hold"
)

const (
	// The line ends in magic show up a transfer in text mode.
	magic      = "\x89mentalpoker log\r\n\x1a\n"
	version    = 2
	headerSize = len(magic) + 2
	frameSize  = 4 + 8 + 4 // mark and length, time, and their checksum

	// The mark has the top bits of the length, which no entry is long enough to need.
	// They are zero in version 1, which has no marks and is otherwise the same.
	markShift = 28
)

// ErrFormat reports a file that is not a table log of a version this package reads.
var ErrFormat = errors.New("not a readable table log")

// errCutOff is how a crash in the middle of a write leaves a file. It either stops
// short, or has zeros from there on, if its length reached the disk before its data.
var errCutOff = errors.New("is cut off")

func header() []byte { return binary.BigEndian.AppendUint16([]byte(magic), version) }

// A cursor is a place between records. Each checksum continues the one before
// it, so a record that is dropped or moved is found like one that is changed.
type cursor struct {
	offset  int64
	records int
	sum     uint32
}

func readHeader(r io.Reader) (cursor, error) {
	b := make([]byte, headerSize)
	n, err := io.ReadFull(r, b)
	switch {
	case err != nil && !isEOF(err):
		return cursor{}, err
	case n == 0:
		return cursor{}, fmt.Errorf("%w: the file is empty", ErrFormat)
	case n < headerSize && bytes.HasPrefix(header(), b[:min(n, len(magic))]):
		return cursor{}, fmt.Errorf("%w: the file is cut off inside its header", ErrFormat)
	case !bytes.HasPrefix(b, []byte(magic)) && bytes.Contains(b, []byte("mentalpoker log")):
		return cursor{}, fmt.Errorf("%w: its header is changed, as if it was edited or copied as text; copy the original as binary", ErrFormat)
	case !bytes.HasPrefix(b, []byte(magic)):
		return cursor{}, fmt.Errorf("%w: it does not begin like one", ErrFormat)
	}
	if found := binary.BigEndian.Uint16(b[len(magic):]); found < 1 || found > version {
		return cursor{}, fmt.Errorf("%w: it has format version %d, and this program reads up to version %d", ErrFormat, found, version)
	}
	return cursor{offset: int64(headerSize)}, nil
}

func isEOF(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

// atEnd reports whether err is the end of a file's whole records.
func atEnd(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, errCutOff) }

func checksum(before uint32, b []byte) uint32 { return crc32.Update(before, crc32.IEEETable, b) }

// write appends one record in a single call, and moves past it.
func (c *cursor) write(w io.Writer, entry protocol.Entry) error {
	if len(entry.Data) > protocol.MaxEntry {
		return fmt.Errorf("an entry of %d bytes is over the limit of %d", len(entry.Data), protocol.MaxEntry)
	}
	b := make([]byte, 0, frameSize+len(entry.Data)+4)
	b = binary.BigEndian.AppendUint32(b, uint32(entry.Mark)<<markShift|uint32(len(entry.Data)))
	b = binary.BigEndian.AppendUint64(b, uint64(entry.Time.UnixNano()))
	framed := checksum(c.sum, b)
	sum := checksum(framed, entry.Data)
	b = append(binary.BigEndian.AppendUint32(b, framed), entry.Data...)
	if _, err := w.Write(binary.BigEndian.AppendUint32(b, sum)); err != nil {
		return err
	}
	c.pass(entry, sum)
	return nil
}

// read returns the next record and moves past it, or returns io.EOF at a clean end.
func (c *cursor) read(r io.Reader) (entry protocol.Entry, err error) {
	var frame [frameSize]byte
	if n, err := io.ReadFull(r, frame[:]); n == 0 && isEOF(err) {
		return entry, io.EOF
	} else if err != nil {
		return entry, c.unreadable(err)
	}
	length, framed := binary.BigEndian.Uint32(frame[:]), checksum(c.sum, frame[:12])
	if framed != binary.BigEndian.Uint32(frame[12:]) {
		return entry, c.mismatch(frame[12:], framed, r)
	}
	mark := protocol.Mark(length >> markShift)
	if mark <= hold.MarkRelease {
		length &= 1<<markShift - 1
	}
	if length > protocol.MaxEntry {
		return entry, c.damaged(fmt.Errorf("claims %d bytes, over the limit of %d", length, protocol.MaxEntry))
	}
	b := make([]byte, length+4)
	if _, err := io.ReadFull(r, b); err != nil {
		return entry, c.unreadable(err)
	}
	sum := checksum(framed, b[:length])
	if sum != binary.BigEndian.Uint32(b[length:]) {
		return entry, c.mismatch(b[length:], sum, r)
	}
	entry = protocol.Entry{Time: time.Unix(0, int64(binary.BigEndian.Uint64(frame[4:]))), Data: b[:length:length], Mark: mark}
	c.pass(entry, sum)
	return entry, nil
}

func (c *cursor) pass(entry protocol.Entry, sum uint32) {
	*c = cursor{c.offset + int64(frameSize+len(entry.Data)+4), c.records + 1, sum}
}

// mismatch explains a wrong checksum, given the rest of the file. It is a write that
// was cut off only if all that differs, and all that follows, is zeros.
func (c *cursor) mismatch(found []byte, want uint32, rest io.Reader) error {
	if bytes.HasPrefix(binary.BigEndian.AppendUint32(nil, want), bytes.TrimRight(found, "\x00")) && onlyZeros(rest) {
		return c.damaged(errCutOff)
	}
	return c.damaged(errors.New("is damaged"))
}

// onlyZeros reports whether r can be read to its end, and holds nothing else.
func onlyZeros(r io.Reader) bool {
	block := make([]byte, 4096)
	for {
		n, err := r.Read(block)
		if len(bytes.TrimLeft(block[:n], "\x00")) > 0 {
			return false
		}
		if err != nil {
			return errors.Is(err, io.EOF)
		}
	}
}

func (c *cursor) unreadable(err error) error {
	if isEOF(err) {
		return c.damaged(errCutOff)
	}
	return err
}

func (c *cursor) damaged(how error) error {
	return fmt.Errorf("%w: record %d, at byte %d, %w", protocol.ErrTruncated, c.records, c.offset, how)
}
