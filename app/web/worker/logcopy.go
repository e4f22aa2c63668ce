package worker

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"sync"
)

const (
	// blockSize is about one hand of poker. Each commit writes the last block again.
	blockSize = 16 << 10
	// mostUnsaved is how many blocks may wait for a commit, as when a latecomer catches up.
	mostUnsaved = 64
)

// A logCopy is a [relay.File] whose blocks are values in the database. Its writes stay
// in memory until the storage next commits anything.
type logCopy struct {
	database database
	folder   string
	// flush makes the storage commit.
	flush func() error

	mu   sync.Mutex
	size int64
	// blocks has those that are unsaved, and the one that was used last.
	blocks map[int64]*block
}

type block struct {
	data []byte
	// writes counts the changes to the block, and saved those that the database has.
	writes, saved int
}

func openLogCopy(d database, folder string, flush func() error) (*logCopy, error) {
	c := &logCopy{database: d, folder: folder, flush: flush, blocks: map[int64]*block{}}
	size, err := d.get(c.sizeKey())
	c.size, _ = strconv.ParseInt(string(size), 10, 64) // With none stored, the file is empty.
	return c, err
}

func (c *logCopy) sizeKey() string         { return c.folder + "/log/size" }
func (c *logCopy) blockKey(n int64) string { return fmt.Sprintf("%s/log/%08d", c.folder, n) }

// block returns the block that has an offset. One that was never written is all zeros.
func (c *logCopy) block(offset int64) (*block, error) {
	number := offset / blockSize
	if b := c.blocks[number]; b != nil {
		return b, nil
	}
	b := &block{data: make([]byte, blockSize)}
	if number*blockSize < c.size {
		stored, err := c.database.get(c.blockKey(number))
		if err != nil {
			return nil, err
		}
		copy(b.data, stored)
	}
	for other, old := range c.blocks {
		if old.saved == old.writes {
			delete(c.blocks, other)
		}
	}
	c.blocks[number] = b
	return b, nil
}

func (c *logCopy) ReadAt(p []byte, offset int64) (n int, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for n < len(p) {
		if offset < 0 || offset >= c.size {
			return n, io.EOF
		}
		b, err := c.block(offset)
		if err != nil {
			return n, err
		}
		rest := b.data[offset%blockSize:]
		copied := copy(p[n:], rest[:min(int64(len(rest)), c.size-offset)])
		n, offset = n+copied, offset+int64(copied)
	}
	return n, nil
}

func (c *logCopy) WriteAt(p []byte, offset int64) (int, error) {
	n, unsaved, err := c.write(p, offset)
	if err == nil && unsaved > mostUnsaved {
		err = c.flush()
	}
	return n, err
}

func (c *logCopy) write(p []byte, offset int64) (n, unsaved int, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for n < len(p) {
		b, err := c.block(offset)
		if err != nil {
			return n, 0, err
		}
		copied := copy(b.data[offset%blockSize:], p[n:])
		b.writes++
		n, offset = n+copied, offset+int64(copied)
		c.size = max(c.size, offset)
	}
	return n, len(c.blocks), nil
}

// Truncate only shortens. What lay beyond is never read, since a log has no gaps.
func (c *logCopy) Truncate(size int64) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.size = min(c.size, size)
	return nil
}

func (c *logCopy) Close() error { return c.flush() }

// addUnsaved adds what the database lacks to a change's values. The caller calls stored
// if the change is made.
func (c *logCopy) addUnsaved(values map[string][]byte) (stored func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	values[c.sizeKey()] = strconv.AppendInt(nil, c.size, 10)
	included := map[*block]int{}
	for number, b := range c.blocks {
		if b.saved != b.writes {
			values[c.blockKey(number)], included[b] = bytes.Clone(b.data), b.writes
		}
	}
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		for b, writes := range included {
			b.saved = writes
		}
	}
}

func (c *logCopy) readAll() ([]byte, error) {
	c.mu.Lock()
	data := make([]byte, c.size)
	c.mu.Unlock()
	_, err := c.ReadAt(data, 0)
	return data, err
}
