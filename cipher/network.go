package cipher

import (
	"encoding/binary"
	"math/bits"

	"example.com/mentalpoker/internal/secret"
)

type tag struct{ hi, lo uint64 }

// sortTags sorts in place, and returns the permutation with π(i) the rank of tag i.
func sortTags(tags []tag) Permutation {
	passes := network(len(tags))
	swaps := make([]uint8, 0, len(passes)*len(tags)/2) // so that growing leaves no copies of the secret
	for _, pass := range passes {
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
func network(n int) []pass {
	if n < 2 {
		return nil
	}
	levels := bits.Len(uint(n - 1))
	top, passes := 1<<(levels-1), make([]pass, 0, levels*(levels+1)/2)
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
