//go:build !purego

package modp

import (
	"math/big"

	"golang.org/x/sys/cpu"
)

func fastest(p *big.Int) field {
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512IFMA {
		return newIFMA(p)
	}
	return newPortable(p)
}

const (
	limbBits = 52
	limbMask = 1<<limbBits - 1
)

// ifma is the field for AVX-512 IFMA. An element is n limbs below 2^52, padded
// with zeros to whole vectors, and R = 2^(52n).
//
// Values are below 2p. As 4p < R, so is a product, which is below (2p)²/R + p,
// and nothing is ever subtracted.
type ifma struct {
	n, words  int
	singleMul func(z, x, y, p1 *uint64)
	p1        []uint64 // p+1, then (p+1)/2^52
	rr, unit  element  // the integers R² mod p and 1, which lead into and out of Montgomery form
}

func newIFMA(p *big.Int) *ifma {
	f := new(ifma)
	switch p.BitLen() {
	case 2048:
		f.n, f.singleMul = 40, singleMul40
	case 3072:
		f.n, f.singleMul = 60, singleMul60
	case 4096:
		f.n, f.singleMul = 80, singleMul80
	default:
		panic("modp: no kernel for a prime of this size")
	}
	f.words = ceilDiv(f.n, maxLanes) * maxLanes
	f.p1, f.rr, f.unit = make([]uint64, 2*f.words), make(element, f.words), make(element, f.words)

	one := big.NewInt(1)
	toLimbs(f.p1[:f.words], new(big.Int).Add(p, one).Bytes())
	copy(f.p1[f.words:], f.p1[1:f.words])
	rr := new(big.Int).Lsh(one, uint(2*limbBits*f.n))
	toLimbs(f.rr, rr.Mod(rr, p).Bytes())
	f.unit[0] = 1
	return f
}

func (*ifma) path() string   { return "avx512-ifma" }
func (f *ifma) shape() shape { return shape{lanes: 1, limbs: f.words} }

func (f *ifma) mul(z, x, y block) {
	f.singleMul(first(z, f.words), first(x, f.words), first(y, f.words), &f.p1[0])
}

func (f *ifma) square(z, x block) { f.mul(z, x, x) }

func (*ifma) scan(z block, table blocks, index uint64) {
	scan16(first(z, table.size), first(table.words, 16*table.size), table.size, index)
}

func (f *ifma) fromBytes(z element, b []byte) {
	toLimbs(z, b)
	f.mul(z, z, f.rr)
}

// toBytes needs no final subtraction: x/R is below 2p/R + p, so at most p, and
// no element is a multiple of p.
func (f *ifma) toBytes(dst []byte, x element) {
	plain := make(element, f.words)
	f.mul(plain, x, f.unit)
	fromLimbs(dst, plain)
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

// first is the bounds check that assembly lacks: it returns the address of n words.
func first(words []uint64, n int) *uint64 {
	_ = words[n-1]
	return &words[0]
}

// toLimbs sets z to the big-endian integer b, which must fit.
func toLimbs(z []uint64, b []byte) {
	var pending uint64
	held := 0 // bits in pending
	for i := range z {
		for ; held < limbBits && len(b) > 0; held, b = held+8, b[:len(b)-1] {
			pending |= uint64(b[len(b)-1]) << uint(held)
		}
		z[i], pending, held = pending&limbMask, pending>>limbBits, held-limbBits
	}
}

// fromLimbs fills b with the low bytes of x, big-endian.
func fromLimbs(b []byte, x []uint64) {
	var pending uint64
	held := 0 // bits in pending
	for i := len(b) - 1; i >= 0; i-- {
		if held < 8 {
			pending, held, x = pending|x[0]<<uint(held), held+limbBits, x[1:]
		}
		b[i], pending, held = byte(pending), pending>>8, held-8
	}
}
