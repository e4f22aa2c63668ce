// Package prooftest is the conformance suite for a [proof.Argument].
//
// It checks that honest proofs verify and repeat, that a proof fits nothing but its
// own statement and context, and that damaged proofs are refused without a panic.
// It cannot show that an argument is sound against a clever prover, or zero-knowledge.
package prooftest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/group"
)

const maxCards = 9

// Run tests the argument in g. Its inputs are seeded, so a failure repeats.
func Run(t *testing.T, g group.Group, argument proof.Argument) {
	t.Helper()
	for _, test := range []struct {
		name string
		run  func(suite)
	}{
		{"Completeness", suite.completeness}, {"Context", suite.context},
		{"FalseStatements", suite.falseStatements}, {"Damage", suite.damage},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(newSuite(t, g, argument)) })
	}
}

type suite struct {
	testing.TB
	g                group.Group
	place            proof.Context
	prover, verifier *proof.Shuffler
	random           *rand.ChaCha8
}

func newSuite(t testing.TB, g group.Group, argument proof.Argument) suite {
	// Two setups, as at a table, where no seat shares one.
	prover, verifier := proof.NewShuffler(g, argument, maxCards), proof.NewShuffler(g, argument, maxCards)
	return suite{t, g, proof.Context{Group: g}, prover, verifier, rand.NewChaCha8([32]byte{})}
}

// shuffle returns a true statement about n cards that already bear a lock.
func (s suite) shuffle(n int) (proof.Statement, proof.Witness) {
	before := cipher.DrawKey(s.g, s.random).Scalar()
	w := proof.Witness{X: cipher.DrawKey(s.g, s.random).Scalar(), Order: cipher.DrawPermutation(s.random, n)}
	B, in := s.g.Generator().Exp(before), cipher.NewTokens(s.g, n).Deck().Elements().Exp(before)
	return proof.Statement{B: B, Y: B.Exp(w.X), In: in, Out: w.Order.Elements(s.g, in.Exp(w.X))}, w
}

func (s suite) refuse(what string, place proof.Context, statement proof.Statement, message []byte) {
	s.Helper()
	defer func() {
		if p := recover(); p != nil {
			s.Errorf("Verify panics on %s: %v", what, p)
		}
	}()
	if s.verifier.Verify(place, statement, message) == nil {
		s.Errorf("Verify accepts %s", what)
	}
}

func (s suite) completeness() {
	for _, n := range []int{2, 3, maxCards} {
		statement, w := s.shuffle(n)
		message := s.prover.Prove(s.place, statement, w)
		if err := s.verifier.Verify(s.place, statement, message); err != nil {
			s.Errorf("an honest shuffle of %d cards is refused: %v", n, err)
		}
		if !bytes.Equal(message, s.verifier.Prove(s.place, statement, w)) {
			s.Errorf("two proofs from equal inputs differ: Prove must take all its randomness from nonces")
		}
		if w.Entropy[0]++; bytes.Equal(message, s.prover.Prove(s.place, statement, w)) {
			s.Errorf("the proof ignores its nonces, so it cannot hide the order")
		}
	}
}

func (s suite) context() {
	statement, w := s.shuffle(3)
	message := s.prover.Prove(s.place, statement, w)
	s.refuse("a proof from another place in the log", proof.Context{Group: s.g, Head: [32]byte{1}}, statement, message)
	s.refuse("another seat's proof", proof.Context{Group: s.g, Seat: 1}, statement, message)
	statement.Out = statement.Out.Gather([]int{1, 0, 2})
	s.refuse("a proof of another order", s.place, statement, message)
}

func (s suite) falseStatements() {
	truth, w := s.shuffle(3)
	δ := s.g.Generator()
	cancelling := s.g.Concat(δ, δ.Exp(s.g.Field().Uint(1).Neg()), s.g.Identity())
	for _, lie := range []struct {
		what   string
		Y, out group.Elements
	}{
		{"a key that is not the lock's", truth.Y.Mul(δ), truth.Out},
		{"a repeated card", truth.Y, truth.Out.Gather([]int{0, 1, 1})},
		{"a foreign card", truth.Y, s.g.Concat(truth.Out.Slice(0, 2), δ)},
		{"changes that cancel in the product of the cards", truth.Y, truth.Out.Mul(cancelling)},
	} {
		statement := proof.Statement{B: truth.B, Y: lie.Y, In: truth.In, Out: lie.out}
		s.refuse(lie.what, s.place, statement, s.prover.Prove(s.place, statement, w))
	}
}

func (s suite) damage() {
	statement, w := s.shuffle(2)
	message := s.prover.Prove(s.place, statement, w)
	n := len(message)
	s.refuse("a byte too many", s.place, statement, append(slices.Clone(message), 0))
	s.refuse("zeros", s.place, statement, make([]byte, n))
	s.refuse("ones", s.place, statement, bytes.Repeat([]byte{0xff}, n))
	const places = 32
	for i := range min(places, n) {
		at := i * (n - 1) / max(min(places, n)-1, 1)
		s.refuse(fmt.Sprintf("the first %d of %d bytes", at, n), s.place, statement, slices.Clip(message[:at]))
		changed := slices.Clone(message)
		changed[at] ^= 1 << (i % 8)
		s.refuse(fmt.Sprintf("a change in byte %d", at), s.place, statement, changed)
	}
}
