// Package cutandchoose is the oldest way to prove a shuffle, to compare others with.
// It encrypts the deck 128 times to make a proof, and again to check one.
//
// It uses only what package proof exports, so it also shows how to write an argument.
package cutandchoose

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/group"
)

// A false shuffle survives each round with probability ½.
const rounds = 128

// Argument proves a shuffle with no commitment key, at the cost of a whole
// encryption of the deck in every round.
//
// In a round the prover commits to Y^z and the set Out^z, which are also B^(xz) and
// the set In^(xz). A challenge bit asks for z or for xz. Either alone is uniform,
// and whoever can give both knows x. A proof is the bits and then the answers.
type Argument struct{}

// Name implements [proof.Argument].
func (Argument) Name() string { return "cut-and-choose" }

// Setup implements [proof.Argument]. There are no bases to prepare.
func (Argument) Setup(g group.Group, _ int) proof.Scheme { return scheme{g} }

type scheme struct{ g group.Group }

func (c scheme) Prove(t *proof.Transcript, s proof.Statement, w proof.Witness, nonces io.Reader) []byte {
	z := c.g.Field().Draw(nonces, rounds)
	for i := range rounds {
		// The time that sorting takes would tell on π, so first scramble the order.
		scramble := cipher.DrawPermutation(nonces, s.Out.Len())
		c.commit(t, s.Y.Exp(z.At(i)), scramble.Elements(c.g, s.Out.Exp(z.At(i))))
	}
	bits := challenge(t)
	message := slices.Clone(bits)
	for i := range rounds {
		answer := z.At(i)
		if asksForInput(bits, i) {
			answer = answer.Mul(w.X)
		}
		message = append(message, answer.Bytes()...)
	}
	return message
}

func (c scheme) Verify(t *proof.Transcript, s proof.Statement, message []byte) error {
	cut := min(len(message), rounds/8)
	bits := message[:cut]
	answers, err := c.g.Field().Decode(message[cut:], rounds)
	if err != nil {
		return fmt.Errorf("%w: %w", proof.ErrInvalid, err)
	}
	for i := range rounds {
		lock, cards, answer := s.Y, s.Out, answers.At(i)
		if asksForInput(bits, i) {
			lock, cards = s.B, s.In
		}
		// Zero takes any two decks to the same one.
		if answer.IsZero() {
			return fmt.Errorf("%w: answer %d is zero", proof.ErrInvalid, i)
		}
		c.commit(t, lock.Exp(answer), cards.Exp(answer))
	}
	if !bytes.Equal(bits, challenge(t)) {
		return fmt.Errorf("%w: its answers do not lead to its challenge", proof.ErrInvalid)
	}
	return nil
}

// commit absorbs the cards sorted, so that their order does not count.
func (c scheme) commit(t *proof.Transcript, lock, cards group.Elements) {
	encodings := slices.Chunk(cards.Append(nil), c.g.Info().ElementSize)
	t.Elements("lock", lock)
	t.Bytes("cards", slices.Concat(slices.SortedFunc(encodings, bytes.Compare)...))
}

func challenge(t *proof.Transcript) []byte {
	bits := make([]byte, rounds/8)
	_, _ = io.ReadFull(t.Stream("bits"), bits) // the stream is endless
	return bits
}

func asksForInput(bits []byte, round int) bool { return bits[round/8]>>(round%8)&1 == 1 }
