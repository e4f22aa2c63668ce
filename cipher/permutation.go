package cipher

import (
	"encoding/binary"
	"errors"
	"io"
	"math/bits"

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

type tag struct{ hi, lo uint64 }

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

func sortTags(tags []tag) Permutation {
	var swaps []uint8
	for _, pass := range network(len(tags)) {
		for i := range len(tags) - pass.distance {
			if !pass.compares(i) {
				continue
			}
			a, b := &tags[i], &tags[i+pass.distance]
			_, swap := bits.Sub64(b.lo, a.lo, 0)
			_, swap = bits.Sub64(b.hi, a.hi, swap)
			hi, lo := (a.hi^b.hi)&-swap, (a.lo^b.lo)&-swap
			*a, *b = tag{a.hi ^ hi, a.lo ^ lo}, tag{b.hi ^ hi, b.lo ^ lo}
			swaps = append(swaps, uint8(swap))
		}
	}
	return Permutation{n: len(tags), swaps: secret.Hide(swaps)}
}

// A pass compares position i with i+distance, wherever i&bit = want.
type pass struct{ distance, bit, want int }

func (p pass) compares(i int) bool { return i&p.bit == p.want }

// network returns Batcher's merge exchange sort (Knuth, Algorithm 5.2.2M).
func network(n int) (passes []pass) {
	if n < 2 {
		return nil
	}
	top := 1 << (bits.Len(uint(n-1)) - 1)
	for p := top; p > 0; p /= 2 {
		passes = append(passes, pass{p, p, 0})
		for q := top; q > p; q /= 2 {
			passes = append(passes, pass{q - p, p, p})
		}
	}
	return passes
}

// apply permutes n records of equal size in place. The network sent tag i to
// position π(i), so running it backwards brings record π(i) to position i.
func (p Permutation) apply(records []byte, size int) {
	if len(records) != p.n*size {
		panic("cipher: a permutation was applied to a vector of another length")
	}
	swaps, passes := p.swaps(), network(p.n)
	for k := len(passes) - 1; k >= 0; k-- {
		for i := p.n - passes[k].distance - 1; i >= 0; i-- {
			if passes[k].compares(i) {
				j, last := i+passes[k].distance, len(swaps)-1
				swapIf(-uint64(swaps[last]), records[i*size:(i+1)*size], records[j*size:(j+1)*size])
				swaps = swaps[:last]
			}
		}
	}
}

func swapIf(mask uint64, a, b []byte) {
	for ; len(a) >= 8 && len(b) >= 8; a, b = a[8:], b[8:] {
		x, y := binary.LittleEndian.Uint64(a), binary.LittleEndian.Uint64(b)
		difference := (x ^ y) & mask
		binary.LittleEndian.PutUint64(a, x^difference)
		binary.LittleEndian.PutUint64(b, y^difference)
	}
	for i := range a {
		difference := (a[i] ^ b[i]) & byte(mask)
		a[i], b[i] = a[i]^difference, b[i]^difference
	}
}

// Indices returns π(0), π(1), …, which are as secret as π.
func (p Permutation) Indices() []uint64 {
	records, indices := make([]byte, 8*p.n), make([]uint64, p.n)
	for i := range indices {
		binary.LittleEndian.PutUint64(records[8*i:], uint64(i))
	}
	p.apply(records, 8)
	for i := range indices {
		indices[i] = binary.LittleEndian.Uint64(records[8*i:])
	}
	return indices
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
