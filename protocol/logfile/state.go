package logfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"example.com/mentalpoker/internal/durable"
)

// ErrBusy reports a seat's state that another process is using.
var ErrBusy = errors.New("another process is using this seat")

// State is a protocol.Store in a file that only its owner can read.
type State struct {
	path string
	lock *flock.Flock
}

// OpenState takes sole use of the state at path, which need not exist yet, until
// Close or the end of the process. It keeps a lock file at path + ".lock".
func OpenState(path string) (*State, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	s := &State{path, flock.New(path + ".lock")}
	if locked, err := s.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("%s: %w", path, ErrBusy)
	}
	return s, nil
}

// Load implements protocol.Store.
func (s *State) Load() ([]byte, error) {
	state, err := os.ReadFile(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	// Saving is atomic, so this is damage; a new seed would silently lose the seat.
	if err == nil && len(state) == 0 {
		return nil, fmt.Errorf("%s is empty; remove it to take a new seat", s.path)
	}
	return state, err
}

// Save implements protocol.Store. If it fails, the previous state is still whole.
func (s *State) Save(state []byte) error { return durable.Replace(s.path, state, 0o600) }

// Close lets another process use the state.
func (s *State) Close() error { return s.lock.Unlock() }
