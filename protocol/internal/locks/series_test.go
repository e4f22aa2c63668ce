package locks

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/group/ristretto255"
)

// A seat skips the checks of what it made, but must still come to everyone else's verdict.
func TestASeatVerifiesItsOwnChangeAfterOneThatItDidNotMake(t *testing.T) {
	twoRelocks := func() *Series {
		suite := NewSuite(ristretto255.New(), nil, 2)
		return &Series{Script: func(do func(*Change) error) error {
			card := suite.Token(0)
			if err := do(suite.RelockAfresh(0, []*Ciphertext{&card})); err != nil {
				return err
			}
			return do(suite.RelockAfresh(0, []*Ciphertext{&card}))
		}}
	}
	seeded := func(seed int) Position {
		return Position{Secret: func(purpose string, index int) io.Reader {
			return rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, seed, purpose, index)))
		}}
	}
	maker := twoRelocks()
	own, other := maker.Make(seeded(1)), twoRelocks().Make(seeded(2))
	second := 4 + binary.BigEndian.Uint32(own)
	if err := maker.Accept(seeded(1), slices.Concat(other[:second], own[second:])); !errors.Is(err, proof.ErrInvalid) {
		t.Errorf("a spliced series: got %v", err)
	}
	if err := maker.Accept(seeded(1), own); err != nil {
		t.Errorf("its own series: got %v", err)
	}
}
