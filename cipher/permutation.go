package cipher

import (
	"encoding/binary"
	"errors"
	"io"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/secret"
)

// A Permutation is a secret order π: applying it gives out[i] = in[π(i)].
//
// It is held as the switch settings of a sorting network, so making and applying
// it touch the same addresses and take the same branches for every π.
type Permutation struct {
	secret.Redacted
	n     int
	swaps secret.Box[[]uint8]
}

// DrawPermutation reads a 128-bit big-endian tag for each of n positions from a
// secret, uniform stream, and lets π(i) be the rank of tag i. That is uniform
// unless two tags tie, which has probability below n²/2^129. It panics if random fails.
func DrawPermutation(random io.Reader, n int) Permutation {
	b := make([]byte, 16*n)
	defer clear(b)
	if _, err := io.ReadFull(random, b); err != nil {
		panic("cipher: the source of randomness failed: " + err.Error())
	}
	tags := make([]tag, n)
	defer clear(tags)
	for i := range tags {
		tags[i] = tag{binary.BigEndian.Uint64(b[16*i:]), binary.BigEndian.Uint64(b[16*i+8:])}
	}
	return sortTags(tags)
}

// NewPermutation returns the permutation with π(i) = order[i].
func NewPermutation(order []int) (Permutation, error) {
	tags := make([]tag, len(order))
	for i, from := range order {
		tags[i].lo = uint64(from)
	}
	p := sortTags(tags)
	for i, t := range tags {
		if t.lo != uint64(i) {
			return Permutation{}, errors.New("an order must name each position once")
		}
	}
	return p, nil
}

// Indices returns π(0), π(1), …, which are as secret as π.
func (p Permutation) Indices() []uint64 {
	indices := make([]uint64, p.n)
	for i := range indices {
		indices[i] = uint64(i)
	}
	return p.permute(indices)
}

// permute applies p to the words, in place.
func (p Permutation) permute(words []uint64) []uint64 {
	records := make([]byte, 0, 8*len(words))
	for _, word := range words {
		records = binary.LittleEndian.AppendUint64(records, word)
	}
	defer clear(records)
	p.apply(records, 8)
	for i := range words {
		words[i] = binary.LittleEndian.Uint64(records[8*i:])
	}
	return words
}

// Then returns the permutation that applies p and then next, of the same length.
func (p Permutation) Then(next Permutation) Permutation {
	tags := make([]tag, p.n)
	defer clear(tags)
	for i, from := range next.permute(p.Indices()) {
		tags[i].lo = from
	}
	return sortTags(tags)
}

// Inverse returns the permutation that undoes p.
func (p Permutation) Inverse() Permutation {
	// Sorting by π carries each position i to place π(i).
	tags := make([]tag, p.n)
	defer clear(tags)
	for i, to := range p.Indices() {
		tags[i] = tag{to, uint64(i)}
	}
	sortTags(tags)
	for i := range tags {
		tags[i].hi = 0
	}
	return sortTags(tags)
}

// Elements returns the ciphertexts in the new order. Its time may depend on the
// result, which is about to be published, but tells nothing more about π.
func (p Permutation) Elements(g group.Group, ciphertexts group.Elements) group.Elements {
	records := ciphertexts.Append(nil)
	p.apply(records, g.Info().ElementSize)
	return must(g.Decode(records, p.n))
}

// Scalars returns v in the new order.
func (p Permutation) Scalars(f *group.Field, v group.Scalars) group.Scalars {
	records := v.Append(nil)
	defer clear(records)
	p.apply(records, f.Size())
	return must(f.Decode(records, p.n))
}

func must[T any](decoded T, err error) T {
	if err != nil {
		panic("cipher: cannot permute: " + err.Error())
	}
	return decoded
}
