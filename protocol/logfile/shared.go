package logfile

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/gofrs/flock"

	"example.com/mentalpoker/protocol"
)

const pollInterval = 2 * time.Millisecond

// Shared is a live [protocol.Log] in a file that the processes of one machine
// append to in turn. It runs on the real clock, and survives a crash of any of them.
type Shared struct {
	file      *os.File
	lock      *flock.Flock
	read, end cursor
}

// Share opens or creates a shared log. It keeps a lock file at path + ".lock".
func Share(ctx context.Context, path string) (*Shared, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	s := &Shared{file: file, lock: flock.New(path + ".lock")}
	if err := s.exclusively(ctx, s.start); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return s, nil
}

func (s *Shared) start() (err error) {
	s.read, err = begin(s.file)
	s.end = s.read
	return err
}

func (s *Shared) exclusively(ctx context.Context, work func() error) error {
	if _, err := s.lock.TryLockContext(ctx, pollInterval/4); err != nil {
		return err
	}
	return errors.Join(work(), s.lock.Unlock())
}

// Append implements [protocol.Log]. The entry is on disk before anyone can read it.
func (s *Shared) Append(ctx context.Context, data []byte) error {
	return s.exclusively(ctx, func() (err error) {
		if s.read.offset > s.end.offset {
			s.end = s.read
		}
		for err == nil {
			_, err = s.end.read(from(s.file, s.end))
		}
		if !atEnd(err) {
			return err
		}
		// With the lock held, part of a record can only be from a writer that died.
		if err := s.file.Truncate(s.end.offset); err != nil {
			return err
		}
		if err := s.end.write(io.NewOffsetWriter(s.file, s.end.offset), protocol.Entry{Time: time.Now(), Data: data}); err != nil {
			return err
		}
		return s.file.Sync()
	})
}

// Next implements [protocol.Log].
func (s *Shared) Next(ctx context.Context, wait time.Duration) (entry protocol.Entry, err error) {
	for start := time.Now(); ; {
		if err := s.exclusively(ctx, func() (err error) {
			entry, err = s.read.read(from(s.file, s.read))
			return err
		}); !atEnd(err) {
			return entry, err
		}
		if time.Since(start) >= wait {
			return entry, protocol.ErrQuiet
		}
		time.Sleep(pollInterval)
	}
}

// Close closes the file.
func (s *Shared) Close() error { return s.file.Close() }
