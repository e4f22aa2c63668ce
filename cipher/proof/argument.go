package proof

import (
	"errors"
	"fmt"
	"io"

	"example.com/mentalpoker/group"
)

// An Argument is a way to prove a shuffle. [BayerGroth] is the default; another
// module can supply its own.
type Argument interface {
	// Name identifies the argument and its encoding in a table's first message.
	Name() string
	// Setup prepares for shuffles of up to maxCards. Every seat calls it for
	// itself, so it must be deterministic and trust nobody.
	Setup(g group.Group, maxCards int) Scheme
}

// A Scheme is an [Argument], set up for one group. Its transcripts arrive bound
// to the context and the statement, which has from 2 to maxCards cards.
type Scheme interface {
	// Prove must take all its randomness from nonces, and must not let its time
	// or memory accesses depend on them or on the witness.
	Prove(t *Transcript, s Statement, w Witness, nonces io.Reader) []byte
	// Verify must be deterministic, and return an error, never panic, on any
	// bytes that are not a valid proof.
	Verify(t *Transcript, s Statement, proof []byte) error
}

// A Shuffler proves and verifies shuffles with one [Argument].
type Shuffler struct {
	name     string
	scheme   Scheme
	maxCards int
}

// NewShuffler sets up the argument for shuffles of 2 to maxCards cards.
func NewShuffler(g group.Group, a Argument, maxCards int) *Shuffler {
	return &Shuffler{"shuffle/" + a.Name(), a.Setup(g, maxCards), maxCards}
}

// Prove proves that Y = B^x and Out[i] = In[π(i)]^x, and reveals neither x nor π.
// It panics if the number of cards is out of range.
func (sh *Shuffler) Prove(c Context, s Statement, w Witness) []byte {
	if err := s.check(2, sh.maxCards); err != nil {
		panic(err)
	}
	t := newTranscript(c, sh.name, s)
	return sh.scheme.Prove(t, s, w, t.nonces(w))
}

// Verify returns ErrInvalid unless the proof shows s, in this context.
func (sh *Shuffler) Verify(c Context, s Statement, proof []byte) error {
	if err := s.check(2, sh.maxCards); err != nil {
		return err
	}
	err := sh.scheme.Verify(newTranscript(c, sh.name, s), s, proof)
	if err != nil && !errors.Is(err, ErrInvalid) {
		return fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	return err
}
