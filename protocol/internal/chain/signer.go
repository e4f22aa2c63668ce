package chain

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

// Package protocol exports and explains these errors.
var (
	ErrRewound = errors.New("the log does not extend what this seat has signed")
	ErrClosed  = errors.New("this seat is finished, and its secrets are erased")
)

// A Store keeps a seat's state across restarts.
type Store interface {
	Load() ([]byte, error)
	Save(state []byte) error
}

// A Signer holds a seat's secrets. It signs an answer only on a head that extends the
// head of the seat's last answer. Otherwise a relay could take the seat back to before a
// deal, and have it strip for someone else a card that it had been dealt.
type Signer struct {
	store Store // nil if the seat cannot be resumed
	seed  secret.Box[[]byte]
	key   secret.Box[ed25519.PrivateKey]

	// answer is the latest that the seat signed, and height is that of its head.
	answer wire.Message
	height int

	// counter is that of the latest post or chat.
	counter    uint64
	checkpoint storedCheckpoint
	committed  secret.Box[[]byte]
}

// NewSigner loads a seat's secrets, or makes them if the store is empty or nil.
func NewSigner(store Store) (*Signer, error) {
	state, err := loadState(store)
	if err != nil {
		return nil, err
	}
	s := &Signer{store: store, seed: secret.Hide(slices.Clone(state.Seed)), height: int(state.Height), counter: state.Counter}
	s.answer, _ = wire.Parse(state.Message)
	s.Commit(state.Committed)
	keySeed := s.SecretBytes(wire.Head{}, "signing key")
	s.key = secret.Hide(ed25519.NewKeyFromSeed(keySeed[:]))
	s.checkpoint, err = parseCheckpoint(state.Checkpoint)
	return s, err
}

func loadState(store Store) (state wire.State, err error) {
	var stored []byte
	if store != nil {
		stored, err = store.Load()
	}
	if err != nil {
		return state, fmt.Errorf("loading the seat's state: %w", err)
	}
	if len(stored) == 0 {
		state.Seed = make([]byte, 32)
		rand.Read(state.Seed)
		return state, nil
	}
	state, err = wire.ParseState(stored)
	if err == nil && len(state.Seed) == 0 {
		err = ErrClosed
	}
	return state, err
}

// Public returns the key that checks the seat's signatures.
func (s *Signer) Public() ed25519.PublicKey { return s.key().Public().(ed25519.PublicKey) }

// HasAnswered reports whether the seat has a stored answer, which ties it to one table.
func (s *Signer) HasAnswered() bool { return s.answer.Bytes != nil }

// Secret derives all of a seat's randomness from its seed and a head, so that a seat
// which reads the log again comes to the same keys.
func (s *Signer) Secret(head wire.Head, purpose string, index int) io.Reader {
	return domain.Stream(domain.Secret, s.seed(), head[:], []byte(purpose), domain.Number(index))
}

// SecretBytes returns the start of the first [Signer.Secret] for a purpose.
func (s *Signer) SecretBytes(head wire.Head, purpose string) (b [32]byte) {
	_, _ = s.Secret(head, purpose, 0).Read(b[:]) // a stream never fails
	return b
}

// reached returns the greatest height at which the seat is known to have been.
func (s *Signer) reached() int { return max(s.height, s.checkpoint.Height) }

// behind reports whether a log of this height stops short of where the seat has been.
func (s *Signer) behind(height int) bool { return height < s.reached() }

func (s *Signer) errShort(height int) error {
	return fmt.Errorf("%w: it stops at step %d, before step %d", ErrRewound, height, s.reached())
}

func errDiffers(height int) error {
	return fmt.Errorf("%w: it differs by step %d", ErrRewound, height)
}

// follow is told each time that the head goes from one height to another. If that reaches the
// height of the stored answer, the head must be exactly the one that the answer was signed on.
func (s *Signer) follow(from, to int, head wire.Head) error {
	differs := s.answer.Bytes != nil && from < s.height && s.height <= to && head != s.answer.Head
	if s.answer.Kind == wire.Create && to == 1 { // it is signed on the empty head, which every table shares
		differs = head != s.answer.Next()
	}
	if differs {
		return errDiffers(to)
	}
	return nil
}

// answerOn returns the answer that the seat has signed on this head, or nil.
func (s *Signer) answerOn(head wire.Head) []byte {
	if s.answer.Head != head {
		return nil
	}
	return s.answer.Bytes
}

// signAnswer returns the seat's one answer on a head. If there is one already, that
// is it. A new one is stored before it is returned, so that after a crash the seat
// still knows of anything that it may have sent.
func (s *Signer) signAnswer(kind wire.Kind, seat, height int, head wire.Head, body []byte) ([]byte, error) {
	if message := s.answerOn(head); message != nil {
		return message, nil
	}
	if s.behind(height) {
		return nil, s.errShort(height)
	}
	message := s.signUnstored(kind, seat, head, body)
	if err := s.save(message, height); err != nil {
		return nil, err
	}
	s.answer, _ = wire.Parse(message)
	s.height = height
	return message, nil
}

// Commit keeps a move that the seat's next answer commits to. It is stored in one write
// with that answer, and so before the commitment can be sent.
func (s *Signer) Commit(move []byte) { s.committed = secret.Hide(slices.Clone(move)) }

// Committed returns what was last given to [Signer.Commit], even before a restart.
func (s *Signer) Committed() []byte { return s.committed() }

// nextCounter returns a number for a post or a chat, which the seat never uses again.
func (s *Signer) nextCounter() (uint64, error) {
	s.counter++
	return s.counter, s.save(s.answer.Bytes, s.height)
}

// signUnstored signs a tick, a claim, a post or a step of a side chain. An honest seat may
// sign those on both branches of a fork, so they must never replace its answer in the store.
func (s *Signer) signUnstored(kind wire.Kind, seat int, head wire.Head, body []byte) []byte {
	return wire.Sign(s.key(), kind, seat, head, body)
}

// save stores an answer, the checkpoint and the committed move in one write.
func (s *Signer) save(answer []byte, height int) error {
	err := s.write(wire.State{
		Seed: s.seed(), Message: answer, Height: uint64(height),
		Counter: s.counter, Checkpoint: s.checkpoint.encoded, Committed: s.committed(),
	})
	if err == nil {
		s.checkpoint.unsaved = false
	}
	return err
}

func (s *Signer) write(state wire.State) error {
	if s.store == nil {
		return nil
	}
	if err := s.store.Save(state.Encode()); err != nil {
		return fmt.Errorf("storing the seat's state: %w", err)
	}
	return nil
}

// Erase removes the secrets from the store, and stores nothing more.
func (s *Signer) Erase() error {
	err := s.write(wire.State{})
	s.store = nil
	return err
}

// Forget clears this process's copy of the secrets.
func (s *Signer) Forget() {
	clear(s.seed())
	clear(s.key())
	clear(s.committed())
}
