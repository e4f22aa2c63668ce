package logfile

import (
	"encoding/binary"
	"io"

	"example.com/mentalpoker/protocol"
)

// A Cursor is a position between two records of a log file. A program that stores
// one can go on from there later, without reading the records before it.
type Cursor struct {
	// Offset is the position in bytes, and Records is how many records lie before it.
	Offset, Records int64
	// Sum is the checksum with which the last of those ends.
	Sum uint32
}

// WriteHeader begins a log file, and returns the cursor after its header.
func WriteHeader(w io.Writer) (Cursor, error) {
	n, err := w.Write(header())
	return Cursor{Offset: int64(n)}, err
}

// ReadHeader returns the cursor after a log file's header, or ErrFormat.
func ReadHeader(r io.Reader) (Cursor, error) {
	at, err := readHeader(r)
	return Cursor{Offset: at.offset}, err
}

// Read moves past the next record, for which r must be at the cursor's offset. It
// returns io.EOF at a clean end, and [protocol.ErrTruncated] at damage.
func (c *Cursor) Read(r io.Reader) (protocol.Entry, error) {
	at := cursor{offset: c.Offset, records: int(c.Records), sum: c.Sum}
	entry, err := at.read(r)
	*c = Cursor{at.offset, int64(at.records), at.sum}
	return entry, err
}

// Write moves past a new record, for which w must be at the cursor's offset.
func (c *Cursor) Write(w io.Writer, entry protocol.Entry) error {
	at := cursor{offset: c.Offset, records: int(c.Records), sum: c.Sum}
	err := at.write(w, entry)
	*c = Cursor{at.offset, int64(at.records), at.sum}
	return err
}

// Fits reports whether a record of the file ends at the cursor, with its checksum.
func (c Cursor) Fits(file io.ReaderAt) bool {
	var sum [4]byte
	n, _ := file.ReadAt(sum[:], c.Offset-int64(len(sum))) // a failure reads less
	return n == len(sum) && binary.BigEndian.Uint32(sum[:]) == c.Sum
}
