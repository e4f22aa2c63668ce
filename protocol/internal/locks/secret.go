package locks

import (
	"bytes"
	"crypto/subtle"
	"io"

	"example.com/mentalpoker/cipher"
)

// This file is what a secret choice among cards needs: a shuffle that puts the chosen
// ones on top, and a way for the chooser to recall its choice from the log.

// PickedFirst returns an order of n cards that has the picked ones on top, and is
// otherwise uniform. Any other order, such as the old one, would let an earlier holder
// tell the rest apart. Its time does not depend on which cards are picked.
func PickedFirst(random io.Reader, n int, picked []int) cipher.Permutation {
	// A permutation is drawn by sorting the cards by random tags. So clearing the top bit of
	// each picked card's tag, and setting it for the others, sorts the picked ones first.
	const tagSize = 16
	tags := make([]byte, n*tagSize)
	_, _ = random.Read(tags) // a stream never fails
	for i := range n {
		isPicked := 0
		for _, index := range picked {
			isPicked |= subtle.ConstantTimeEq(int32(index), int32(i))
		}
		tags[i*tagSize] = tags[i*tagSize]&0x7f | byte(1-isPicked)<<7
	}
	return cipher.DrawPermutation(bytes.NewReader(tags), n).Inverse()
}

// WentOnTop returns 1 for the card that this participant's own accepted shuffle put on
// top, and 0 for each other. A seat that has restarted knows its choice in no other way.
func (ch *Change) WentOnTop() []int {
	s, p := ch.suite, ch.parts[0]
	top := p.statement.Out.Slice(0, 1).Exp(s.exponent(p.to, p.from)).Append(nil)
	flags := make([]int, ch.Cards)
	for i, encoding := range s.Encodings(p.statement.In) {
		flags[i] = subtle.ConstantTimeCompare(top, []byte(encoding))
	}
	return flags
}
