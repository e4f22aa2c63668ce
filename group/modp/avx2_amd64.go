//go:build !purego

package modp

import "math/big"

// avx2 is the field for AVX2. It is narrow's method, limb for limb, with a quad in
// each vector.
type avx2 struct {
	radix
	p1 [][4]quad // p+1, as avx2Mul takes it
}

func newAVX2(p *big.Int) field {
	twin := newNarrow(p).(*narrow)
	if len(twin.p1) > maxQuads {
		panic("modp: no kernel for a prime of this size")
	}
	f := &avx2{twin.radix, make([][4]quad, len(twin.p1)+1)}
	for i := range 4 * len(twin.p1) {
		for shift := range 4 {
			f.p1[(i+shift)/4][shift][(i+shift)%4] = twin.p1[i/4][i%4]
		}
	}
	return f
}

func (*avx2) path() string          { return "avx2" }
func (f *avx2) newBatcher() batcher { return f }

func (f *avx2) mul(z, x, y block) {
	avx2Mul(first(z, f.n), first(x, f.n), first(y, f.n), &f.p1[0][0][0], f.n)
}

func (f *avx2) square(z, x block) { avx2Square(first(z, f.n), first(x, f.n), &f.p1[0][0][0], f.n) }

func (*avx2) scan(z block, table blocks, index uint64) {
	entries := 8 * ceilDiv(table.len(), 8)
	avx2Scan(first(z, table.size), first(table.words, entries*table.size), table.size, entries, index)
}

func (f *avx2) pick(z block, table blocks, indices *[maxLanes]uint64) { f.scan(z, table, indices[0]) }
