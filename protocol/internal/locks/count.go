package locks

import (
	"errors"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/group"
)

// This file is what a count needs: to bring two shuffled lists under the same locks, where
// equal faces are equal ciphertexts.

// ShuffleTo is [Suite.Shuffle] to a lock that the seat has on other cards.
func (s *Suite) ShuffleTo(seat int, cards []*Ciphertext, to *Lock) *Change {
	ch := s.Relock(seat, cards, to)
	ch.shuffles = len(cards) > 1
	return ch
}

// A Ratio is the exponent that turns one lock of a seat into another. Publishing it
// tells no more than if the seat had used one lock for both.
type Ratio struct {
	suite    *Suite
	from, to *Lock
	value    group.Scalar
}

// Ratio returns the ratio of two locks, which is not yet published.
func (s *Suite) Ratio(from, to *Lock) *Ratio { return &Ratio{suite: s, from: from, to: to} }

// Size returns the length of the body.
func (r *Ratio) Size() int { return r.suite.Group.Field().Size() }

// Make returns the ratio of this participant's own locks.
func (r *Ratio) Make(Position) []byte { return r.suite.exponent(r.from, r.to).Bytes() }

// Accept checks a ratio from the log.
func (r *Ratio) Accept(_ Position, body []byte) error {
	key, err := cipher.KeyFromExponent(r.suite.Group, body)
	if err != nil {
		return err
	}
	if !r.from.y.Exp(key.Scalar()).Equal(r.to.y) {
		return errors.New("the ratio does not match its locks")
	}
	r.value = key.Scalar()
	return nil
}

// Matches returns how many of the cards equal one of the tokens, once those are raised
// to the published ratios.
func (s *Suite) Matches(cards, tokens []*Ciphertext, ratios []*Ratio) (n int) {
	raised := s.Elements(tokens)
	if len(ratios) > 0 {
		product := s.Group.Field().Uint(1)
		for _, r := range ratios {
			product = product.Mul(r.value)
		}
		raised = raised.Exp(product)
	}
	isToken := map[string]bool{}
	for _, encoding := range s.Encodings(raised) {
		isToken[encoding] = true
	}
	for _, encoding := range s.Encodings(s.Elements(cards)) {
		if isToken[encoding] {
			n++
		}
	}
	return n
}
