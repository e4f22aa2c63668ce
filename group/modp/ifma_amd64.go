//go:build !purego

package modp

import (
	"math/big"
	"slices"
)

// ifma is the field for AVX-512 IFMA, on limbs of 52 bits.
type ifma struct {
	radix
	singleMul func(z, x, y, p1 *uint64)
	p1        []uint64 // p+1, then (p+1)/2^52
}

func newIFMA(p *big.Int) field {
	const tile = 10 // the batch kernels take this many limbs at a time
	f := &ifma{radix: unsaturated(p, 52, tile)}
	switch f.n {
	case 40:
		f.singleMul = singleMul40
	case 60:
		f.singleMul = singleMul60
	case 80:
		f.singleMul = singleMul80
	default:
		panic("modp: no kernel for a prime of this size")
	}
	p1 := f.successor(p)
	f.p1 = slices.Concat(p1, p1[1:], []uint64{0})
	return f
}

func (*ifma) path() string { return "avx512-ifma" }

func (f *ifma) mul(z, x, y block) {
	words := f.shape().words()
	f.singleMul(first(z, words), first(x, words), first(y, words), &f.p1[0])
}

func (f *ifma) square(z, x block) { f.mul(z, x, x) }

func (*ifma) scan(z block, table blocks, index uint64) {
	scan16(first(z, table.size), first(table.words, 16*table.size), table.size, index)
}

func (f *ifma) newBatcher() batcher {
	return &ifmaBatch{f: f, columns: make([]uint64, 2*f.n*maxLanes)}
}

// ifmaBatch is the kernel for eight numbers, in the same form as the elements of f.
type ifmaBatch struct {
	f       *ifma
	columns []uint64 // a product before its reduction
}

func (k *ifmaBatch) shape() shape { return shape{lanes: maxLanes, limbs: k.f.n} }

func (k *ifmaBatch) first(x block) *uint64 { return first(x, k.shape().words()) }

func (k *ifmaBatch) mul(z, x, y block) {
	batchProduct(&k.columns[0], k.first(x), k.first(y), k.f.n)
	batchReduce(k.first(z), &k.columns[0], &k.f.p1[0], k.f.n)
}

func (k *ifmaBatch) square(z, x block) {
	batchSquare(&k.columns[0], k.first(x), k.f.n)
	batchReduce(k.first(z), &k.columns[0], &k.f.p1[0], k.f.n)
}

func (k *ifmaBatch) scan(z block, table blocks, index uint64) { k.f.scan(z, table, index) }

func (k *ifmaBatch) pick(z block, table blocks, indices *[maxLanes]uint64) {
	batches := 2 * ceilDiv(table.len(), 2)
	batchPick(k.first(z), first(table.words, batches*k.shape().words()), k.f.n, batches, indices)
}

func (k *ifmaBatch) gatherVarTime(z block, table blocks, indices *[maxLanes]uint64) {
	var numbers [maxLanes]*uint64
	for lane, index := range indices {
		numbers[lane] = first(table.at(int(index)), k.f.n)
	}
	batchInterleave(k.first(z), &numbers, k.f.n)
}
