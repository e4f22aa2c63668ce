package relay

import (
	"context"
	"errors"
	"io"
	"os"
	"sync/atomic"
	"time"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
)

// A logCopy is what a player has read, on its own disk. A seat resumes by reading the
// log from its start while its clock runs, and a rival may have padded that with
// junk. The copy only saves time, so it is dropped at any failure. A nil one is empty.
type logCopy struct {
	path   string
	writer *logfile.Writer
	failed bool

	// The file had entries when it was opened, of which the last had the time latest.
	entries uint64
	latest  time.Time
	file    *os.File
	reader  *logfile.Reader
	unread  atomic.Uint64
}

// openCopy returns nil if it can neither continue the file at path nor begin it again.
func openCopy(path string) *logCopy {
	c := &logCopy{path: path}
	if c.scan() == nil {
		return c
	}
	c.close()
	if salvage(path) != nil {
		c.drop()
	}
	if c = (&logCopy{path: path}); c.scan() != nil {
		c.drop()
		return nil
	}
	return c
}

// salvage leaves in a file only the entries before its damage, such as a power cut leaves.
func salvage(path string) error {
	damagedPath := path + ".damaged"
	if err := os.Rename(path, damagedPath); err != nil {
		return err
	}
	damaged := &logCopy{path: damagedPath}
	defer damaged.drop()
	if err := damaged.open(path); err != nil {
		return err
	}
	if err := damaged.recordAll(); !errors.Is(err, protocol.ErrTruncated) {
		return err
	}
	return nil
}

// scan takes the writer to the end of the file, which must be whole.
func (c *logCopy) scan() error {
	if err := c.open(c.path); err != nil {
		return err
	}
	if err := c.recordAll(); err != nil {
		return err
	}
	c.unread.Store(c.entries)
	return c.rewind()
}

// open prepares to read the copy from its start, and to record it in the file at target.
func (c *logCopy) open(target string) (err error) {
	if c.writer, err = logfile.Continue(target); err != nil {
		return err
	}
	if err := os.Chmod(target, 0o600); err != nil { // its entries are not encrypted
		return err
	}
	if c.file, err = os.Open(c.path); err != nil {
		return err
	}
	return c.rewind()
}

func (c *logCopy) recordAll() error {
	for {
		entry, err := c.reader.Next(context.Background(), 0)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := c.writer.Record(entry); err != nil {
			return err
		}
		c.entries, c.latest = c.entries+1, entry.Time
	}
}

func (c *logCopy) rewind() (err error) {
	if _, err = c.file.Seek(0, io.SeekStart); err == nil {
		c.reader, err = logfile.NewReader(c.file)
	}
	return err
}

func (c *logCopy) length() uint64 {
	if c == nil {
		return 0
	}
	return c.entries
}

func (c *logCopy) replaying() bool { return c != nil && c.unread.Load() > 0 }

func (c *logCopy) replay(ctx context.Context) (protocol.Entry, error) {
	entry, err := c.reader.Next(ctx, 0)
	if err == nil {
		c.unread.Store(c.unread.Load() - 1)
	}
	return entry, err
}

// abandon drops a copy that cannot be replayed, and returns how many entries it gave.
func (c *logCopy) abandon() (replayed uint64) {
	c.failed = true
	c.drop()
	return c.entries - c.unread.Swap(0)
}

func (c *logCopy) record(entry protocol.Entry) {
	if c == nil || c.failed {
		return
	}
	err := c.writer.Record(entry)
	if c.failed = err != nil; c.failed && !errors.Is(err, os.ErrClosed) {
		c.drop() // the disk may be full, and the seat's state needs it more
	}
}

func (c *logCopy) close() {
	if c != nil && c.writer != nil {
		_ = errors.Join(c.writer.Close(), c.file.Close())
	}
}

func (c *logCopy) drop() {
	if c != nil {
		c.close()
		_ = os.Remove(c.path)
	}
}
