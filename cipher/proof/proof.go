// Package proof has the zero-knowledge proofs of a seat's two moves: the relock,
// which keeps the order of the cards, and the shuffle, which hides it.
//
// Both are non-interactive, and valid only in the [Context] that they were made
// for. The code follows the notation of docs/protocol.md. It has had no
// independent audit.
package proof

import (
	"errors"
	"fmt"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/secret"
)

// ErrInvalid reports a proof that is malformed or does not verify.
var ErrInvalid = errors.New("invalid proof")

// A Context is the one place where a proof is valid.
type Context struct {
	Group group.Group
	// Head is the log's head, which covers the table, its rules and its history.
	Head [32]byte
	// Seat is the prover.
	Seat int
	// Index numbers the statements of one message.
	Index int
}

// A Statement says that, for one secret x, Y = B^x and Out is In raised to x.
// No element may be the identity, which [group.Group.Decode] ensures.
type Statement struct {
	// B and Y are the seat's lock before and after; g stands for none.
	B, Y    group.Elements
	In, Out group.Elements
}

func (s Statement) check(least, most int) error {
	if n := s.In.Len(); s.B.Len() != 1 || s.Y.Len() != 1 || s.Out.Len() != n || n < least || n > most {
		return fmt.Errorf("%w: a statement with %d cards in and %d out", ErrInvalid, n, s.Out.Len())
	}
	return nil
}

// A Witness is what the prover keeps secret.
type Witness struct {
	secret.Redacted
	X group.Scalar
	// Order is a shuffle's π: Out[i] = In[π(i)]^X. A relock has none.
	Order cipher.Permutation
	// Entropy is hashed into the nonces, along with X, the context and the
	// statement. So equal inputs give equal proofs, and no others share a nonce.
	Entropy [32]byte
}

// parse splits a proof into its elements and the scalars that follow them.
func parse(g group.Group, proof []byte, elements, scalars int) (group.Elements, group.Scalars, error) {
	cut := min(len(proof), elements*g.Info().ElementSize)
	s, err := g.Field().Decode(proof[cut:], scalars)
	if err != nil {
		return nil, s, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	e, err := g.Decode(proof[:cut], elements)
	if err != nil {
		return nil, s, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	return e, s, nil
}
