package relay

import (
	"bufio"
	"errors"
	"io"
	"math"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
)

// A logCopy is what a player has read, in a log file of its own. A seat that resumes
// reads the log again while its clock runs, and a rival may have padded that with
// junk, so the seat fetches only what is new. The copy just saves time: at any
// failure it is left as it is, and the relay is asked. The zero logCopy keeps nothing.
type logCopy struct {
	file File
	at   logfile.Cursor
	// unread is the file from the cursor on, until its last whole record has been read.
	unread *bufio.Reader
	// trimmed says that nothing follows the cursor.
	trimmed bool
}

// openCopy reads only the header, so it takes no longer for a long log.
func openCopy(storage Storage, name string) logCopy {
	file, err := storage.Open(name)
	if err != nil {
		return logCopy{}
	}
	c := logCopy{file: file}
	at, err := logfile.ReadHeader(io.NewSectionReader(file, 0, math.MaxInt64))
	if errors.Is(err, logfile.ErrFormat) {
		at, err = logfile.WriteHeader(io.NewOffsetWriter(file, 0))
	}
	if err != nil {
		c.close()
		return c
	}
	c.moveTo(at)
	return c
}

func (c *logCopy) moveTo(at logfile.Cursor) {
	c.at, c.trimmed = at, false
	c.unread = bufio.NewReader(io.NewSectionReader(c.file, at.Offset, math.MaxInt64-at.Offset))
}

// seek goes to a cursor of an earlier run. If the file has no record that ends there,
// it is of no more use, since a log file cannot have a gap.
func (c *logCopy) seek(at logfile.Cursor) {
	if c.file != nil && at.Fits(c.file) {
		c.moveTo(at)
	} else {
		c.close()
	}
}

// replay returns the next entry, if the file has it whole.
func (c *logCopy) replay() (protocol.Entry, bool) {
	if c.unread == nil {
		return protocol.Entry{}, false
	}
	entry, err := c.at.Read(c.unread)
	if err == nil {
		return entry, true
	}
	c.unread = nil
	if !errors.Is(err, io.EOF) && !errors.Is(err, protocol.ErrTruncated) {
		c.close() // what follows may be good, and must not be written over
	}
	return protocol.Entry{}, false
}

// record adds the entry after the last one. It cuts off any damage only now, when
// the relay has sent something to put in its place.
func (c *logCopy) record(entry protocol.Entry) {
	if c.file == nil {
		return
	}
	var err error
	if !c.trimmed {
		c.trimmed = true
		err = c.file.Truncate(c.at.Offset)
	}
	if err == nil {
		err = c.at.Write(io.NewOffsetWriter(c.file, c.at.Offset), entry)
	}
	if err != nil {
		c.close()
	}
}

func (c *logCopy) close() {
	if c.file != nil {
		_ = c.file.Close() // whatever this loses is fetched again
	}
	*c = logCopy{}
}
