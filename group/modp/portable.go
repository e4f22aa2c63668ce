package modp

import (
	"crypto/subtle"
	"math/big"

	"filippo.io/bigmod"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/mont"
)

// portable is the field for every CPU: 64-bit limbs, always below p. It is its
// own batcher, of one lane.
type portable struct{ p *mont.Modulus }

func newPortable(p *big.Int) field {
	f := portable{mont.New(p)}
	if p.BitLen() != 2048 {
		return f
	}
	modulus, err := bigmod.NewModulus(p.Bytes())
	if err != nil {
		panic("modp: " + err.Error())
	}
	return portable2048{f, modulus}
}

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

// portable2048 hands powers to bigmod, which has assembly for this size on most
// CPUs. At the other sizes, and for any lone product, bigmod is slower than mont.
type portable2048 struct {
	portable
	modulus *bigmod.Modulus
}

func (f portable2048) expAll(dst, src []element, k group.Scalar) {
	exponent, b := k.Bytes(), make([]byte, f.modulus.Size())
	defer clear(exponent)
	for i, e := range src {
		f.toBytes(b, e)
		base, err := bigmod.NewNat().SetBytes(b, f.modulus)
		if err != nil {
			panic("modp: " + err.Error())
		}
		dst[i] = make(element, len(e))
		f.fromBytes(dst[i], bigmod.NewNat().Exp(base, exponent, f.modulus).Bytes(f.modulus))
	}
}
