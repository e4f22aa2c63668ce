package modp

import (
	"crypto/subtle"
	"math/big"

	"example.com/mentalpoker/internal/mont"
)

// portable is the field for every CPU: 64-bit limbs, always below p. It is its
// own batcher, of one lane.
type portable struct{ p *mont.Modulus }

func newPortable(p *big.Int) field { return portable{mont.New(p)} }

func (portable) path() string          { return "portable" }
func (f portable) shape() shape        { return shape{lanes: 1, limbs: f.p.Words()} }
func (f portable) newBatcher() batcher { return f }
func (f portable) mul(z, x, y block)   { f.p.Mul(z, x, y) }
func (f portable) square(z, x block)   { f.p.Mul(z, x, x) }

func (f portable) fromBytes(z element, b []byte) { f.p.SetBytes(z, b) }

func (f portable) toBytes(dst []byte, x element) {
	plain := make([]uint64, len(x))
	f.p.ToInteger(plain, x)
	mont.Store(dst, plain)
}

func (portable) scan(z block, table blocks, index uint64) {
	clear(z)
	for i := range table.len() {
		mask := -uint64(subtle.ConstantTimeEq(int32(i), int32(index)))
		for j, limb := range table.at(i)[:len(z)] {
			z[j] |= limb & mask
		}
	}
}

func (f portable) pick(z block, table blocks, indices *[maxLanes]uint64) {
	f.scan(z, table, indices[0])
}
