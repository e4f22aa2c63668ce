package relay

import (
	"bytes"
	"crypto/ed25519"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/mentalpoker/internal/durable"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay/internal/frame"
)

// Storage keeps what a player needs in order to resume, where nobody else can read
// it. [Folder] is the usual one; a browser can give its own.
type Storage interface {
	// Load returns what was last saved under a name, or nil if nothing was.
	Load(name string) ([]byte, error)
	// Save replaces that whole or not at all, and returns once it is durable.
	Save(name string, data []byte) error
	// Remove deletes a name, if it is there.
	Remove(name string) error
	// Open returns a file, which is empty if it is new. Only the copy of the log is
	// kept in one, so if this fails, resuming just has more to fetch.
	Open(name string) (File, error)
}

// A File need not be durable: its records have checksums.
type File interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
	Truncate(size int64) error
}

// A Folder is a [Storage] on disk, which it makes when it is first written.
type Folder string

func (f Folder) path(name string) string { return filepath.Join(string(f), filepath.FromSlash(name)) }

// Load implements [Storage].
func (f Folder) Load(name string) ([]byte, error) {
	data, err := os.ReadFile(f.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// Save implements [Storage].
func (f Folder) Save(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(f.path(name)), 0o700); err != nil {
		return err
	}
	return durable.Replace(f.path(name), data, 0o600)
}

// Remove implements [Storage].
func (f Folder) Remove(name string) error {
	if err := os.Remove(f.path(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Open implements [Storage].
func (f Folder) Open(name string) (File, error) {
	if err := os.MkdirAll(filepath.Dir(f.path(name)), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(f.path(name), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// SeatStore returns a store for a seat's state, under one name in a storage.
func SeatStore(storage Storage, name string) protocol.Store { return seatStore{storage, name} }

type seatStore struct {
	storage Storage
	name    string
}

func (s seatStore) Save(state []byte) error { return s.storage.Save(s.name, state) }

func (s seatStore) Load() ([]byte, error) {
	state, err := s.storage.Load(s.name)
	// Saving is atomic, so this is damage, and starting afresh would silently lose the seat.
	if err == nil && state != nil && len(state) == 0 {
		return nil, fmt.Errorf("%s is empty; remove it to take a new seat", s.name)
	}
	return state, err
}

// A seatKey is the key by which the relay knows a seat.
type seatKey struct {
	Seed [ed25519.SeedSize]byte
	// Done says that the seat has finished, and so has no reason to wait for the relay.
	Done bool
}

// encode returns version ‖ seed ‖ done ‖ checksum.
func (k seatKey) encode() []byte {
	const version = 2
	b, _ := binary.Append([]byte{version}, binary.BigEndian, k) // it has a fixed size
	sum := frame.Sum(version, "seat key", b)
	return append(b, sum[:checksumSize]...)
}

// parseSeatKey also reads version 1, which stored the bare seed. Of damage to that,
// only the commonest can be told: a file of zeros.
func parseSeatKey(stored []byte) (k seatKey, ok bool) {
	if len(stored) == len(k.Seed) {
		copy(k.Seed[:], stored)
		return k, k != seatKey{}
	}
	_, err := binary.Decode(stored[min(len(stored), 1):], binary.BigEndian, &k)
	return k, err == nil && bytes.Equal(stored, k.encode())
}
