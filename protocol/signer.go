package protocol

import (
	"crypto/ed25519"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"

	"example.com/mentalpoker/internal/domain"
	"example.com/mentalpoker/internal/secret"
	"example.com/mentalpoker/protocol/internal/wire"
)

var (
	// ErrRewound reports a log that does not extend what this seat has signed: it
	// is cut short, forked, or of another table. Playing on could give cards away.
	ErrRewound = errors.New("the log does not extend what this seat has signed")
	// ErrClosed reports stored state whose secrets were erased when its table
	// closed or its seat left.
	ErrClosed = errors.New("this seat is finished, and its secrets are erased")
)

// A Store keeps one seat's state, for one table, across restarts. The state holds
// the seat's secret seed. Package logfile has one on disk.
type Store interface {
	// Load returns what was last saved, or nothing if the seat is new.
	Load() ([]byte, error)
	// Save replaces the state, atomically, and returns once that is durable.
	Save(state []byte) error
}

// A signer holds a seat's secrets, and sees that it never signs against its past.
type signer struct {
	store  Store // nil if the seat cannot be resumed
	seed   secret.Box[[]byte]
	key    secret.Box[ed25519.PrivateKey]
	last   wire.Message // the latest that it signed, if any
	height int          // of the head that last is on
}

func newSigner(store Store) (*signer, error) {
	state, err := loadState(store)
	if err != nil {
		return nil, err
	}
	s := &signer{store: store, seed: secret.Hide(slices.Clone(state.Seed)), height: int(state.Height)}
	s.last, _ = wire.Parse(state.Message)
	keySeed := s.secretBytes(wire.Head{}, "signing key", 0)
	s.key = secret.Hide(ed25519.NewKeyFromSeed(keySeed[:]))
	return s, nil
}

func loadState(store Store) (state wire.State, err error) {
	var stored []byte
	if store != nil {
		if stored, err = store.Load(); err != nil {
			return state, fmt.Errorf("loading the seat's state: %w", err)
		}
	}
	if len(stored) == 0 {
		state.Seed = make([]byte, 32)
		rand.Read(state.Seed)
		return state, nil
	}
	if state, err = wire.ParseState(stored); err == nil && len(state.Seed) == 0 {
		err = ErrClosed
	}
	return state, err
}

func (s *signer) public() ed25519.PublicKey { return s.key().Public().(ed25519.PublicKey) }

// secret derives all of a seat's randomness, so that resuming is replaying.
func (s *signer) secret(head wire.Head, purpose string, index int) io.Reader {
	return domain.Stream(domain.Secret, s.seed(), head[:], []byte(purpose), domain.Number(index))
}

func (s *signer) secretBytes(head wire.Head, purpose string, index int) (b [32]byte) {
	_, _ = s.secret(head, purpose, index).Read(b[:]) // a stream never fails
	return b
}

// behind reports whether a log of this height stops short of the seat's past.
func (s *signer) behind(height int) bool { return height < s.height }

// follow checks each head that the log reaches against the seat's past.
func (s *signer) follow(height int, head wire.Head) error {
	differs := s.last.Bytes != nil && height == s.height && head != s.last.Head
	if s.last.Kind == wire.Create && height == 1 { // which every table's first head matches
		differs = !s.last.Verify(s.public(), s.last.Bytes) || head != s.last.Next()
	}
	if differs {
		return fmt.Errorf("%w: it differs by step %d", ErrRewound, height)
	}
	return nil
}

// signed returns the message that the seat has signed on this head, if any.
func (s *signer) signed(head wire.Head) []byte {
	if s.last.Head != head {
		return nil
	}
	return s.last.Bytes
}

func (s *signer) short(height int) error {
	return fmt.Errorf("%w: it stops at step %d, before step %d", ErrRewound, height, s.height)
}

// sign returns a message only once it is stored, so that the seat still knows of
// anything that may have been sent.
func (s *signer) sign(kind wire.Kind, seat, height int, head wire.Head, body []byte) ([]byte, error) {
	if s.behind(height) {
		return nil, s.short(height)
	}
	message := wire.Sign(s.key(), kind, seat, head, body)
	if err := s.save(wire.State{Seed: s.seed(), Message: message, Height: uint64(height)}); err != nil {
		return nil, err
	}
	s.last, _ = wire.Parse(message)
	s.height = height
	return message, nil
}

func (s *signer) save(state wire.State) error {
	if s.store == nil {
		return nil
	}
	if err := s.store.Save(state.Encode()); err != nil {
		return fmt.Errorf("storing the seat's state: %w", err)
	}
	return nil
}

// erase removes the secrets from the store.
func (s *signer) erase() error { return s.save(wire.State{}) }

// forget clears this process's copy of the secrets.
func (s *signer) forget() {
	clear(s.seed())
	clear(s.key())
}
