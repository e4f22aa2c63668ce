//go:build !purego

package modp

import "math/big"

const avx2Lanes = 4

// avx2 is the field for AVX2. It is narrow's method, with a quad in each vector.
type avx2 struct {
	radix
	p1     []quad    // p+1
	spread [][4]quad // p+1, shifted up by 0, 1, 2 and 3 halves
}

func newAVX2(p *big.Int) field {
	r, p1 := narrowModulus(p)
	f := &avx2{r, p1, make([][4]quad, len(p1)+1)}
	for i := range 4 * len(p1) {
		for shift := range 4 {
			f.spread[(i+shift)/4][shift][(i+shift)%4] = p1[i/4][i%4]
		}
	}
	return f
}

func (*avx2) path() string          { return "avx2" }
func (f *avx2) newBatcher() batcher { return avx2Batch{f} }

func (f *avx2) mul(z, x, y block) {
	avx2Mul(first(z, f.n), first(x, f.n), first(y, f.n), &f.spread[0][0][0], f.n)
}

func (f *avx2) square(z, x block) { avx2Square(first(z, f.n), first(x, f.n), &f.spread[0][0][0], f.n) }

func (*avx2) scan(z block, table blocks, index uint64) {
	at := avx2Lanes * index
	pickLanes(z, table, &[...]uint64{at, at + 1, at + 2, at + 3})
}

// avx2Batch is the kernel for four numbers, in the same form as the elements of f.
type avx2Batch struct{ f *avx2 }

func (k avx2Batch) shape() shape { return shape{lanes: avx2Lanes, limbs: k.f.n} }

func (k avx2Batch) first(x block) *uint64 { return first(x, k.shape().words()) }

func (k avx2Batch) mul(z, x, y block) {
	avx2BatchMul(k.first(z), k.first(x), k.first(y), &k.f.p1[0][0], k.f.n)
}

func (k avx2Batch) square(z, x block) { avx2BatchSquare(k.first(z), k.first(x), &k.f.p1[0][0], k.f.n) }

func (k avx2Batch) scan(z block, table blocks, index uint64) { k.f.scan(z, table, index) }

func (avx2Batch) pick(z block, table blocks, indices *[maxLanes]uint64) {
	pickLanes(z, table, (*[avx2Lanes]uint64)(indices[:]))
}

func (avx2Batch) gatherVarTime(z block, table blocks, indices *[maxLanes]uint64) {
	entry := func(lane int) block { return table.at(int(indices[lane]))[:table.size] }
	a, b, c, d := entry(0), entry(1), entry(2), entry(3)
	for i := range a {
		four := (*[avx2Lanes]uint64)(z[i*avx2Lanes:])
		four[0], four[1], four[2], four[3] = a[i], b[i], c[i], d[i]
	}
}

func pickLanes(z block, table blocks, indices *[avx2Lanes]uint64) {
	entries := 4 * ceilDiv(table.len(), 4)
	avx2Pick(first(z, table.size), first(table.words, entries*table.size), table.size, entries, indices)
}
