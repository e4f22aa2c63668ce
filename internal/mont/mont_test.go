package mont

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

// edgy draws words that are mostly all zeros or all ones, to stress the carries.
func edgy(r *rand.Rand, bits int) *big.Int {
	x := new(big.Int)
	for range bits/64 + 1 {
		x.Lsh(x, 64).Or(x, new(big.Int).SetUint64([]uint64{0, 1, ^uint64(0), ^uint64(0), r.Uint64()}[r.IntN(5)]))
	}
	return x.Rsh(x, uint(64-bits%64))
}

func TestAgainstBig(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, bits := range []int{2, 17, 64, 65, 193, 253, 256, 384, 521, 2047, 2048, 8192} {
		size := (bits + 7) / 8
		for range 100000 / (bits + 100) * max(1, 20*min(bits/193, 256/bits)) { // four words have kernels of their own
			q := edgy(r, bits)
			m := New(q.SetBit(q, 0, 1).SetBit(q, bits-1, 1))
			m.adx = m.adx && r.IntN(2) == 0 // so that the portable twins run too
			x, y, z := make([]uint64, m.Words()), make([]uint64, m.Words()), make([]uint64, m.Words())
			check := func(op string, want *big.Int) {
				b := make([]byte, size)
				m.ToInteger(z, z)
				Store(b, z)
				if got := new(big.Int).SetBytes(b); got.Cmp(want.Mod(want, q)) != 0 {
					t.Fatalf("%s mod %x: got %x, want %x", op, q, got, want)
				}
			}
			a, b := edgy(r, bits), edgy(r, 3*bits+r.IntN(64))
			if r.IntN(4) == 0 {
				a.Sub(q, big.NewInt(r.Int64N(2)))
			}
			if got := m.SetBytes(x, a.FillBytes(make([]byte, size))); got != (a.Cmp(q) < 0) {
				t.Fatalf("SetBytes(%x) mod %x = %v", a, q, got)
			}
			m.SetWideBytes(y, z, b.Bytes())
			m.Add(z, x, y)
			check("Add", new(big.Int).Add(a, b))
			m.Sub(z, x, y)
			check("Sub", new(big.Int).Sub(a, b))
			m.Mul(z, x, y)
			check("Mul", new(big.Int).Mul(a, b))
			if m.Words() == 4 { // a machine uses only one of the portable kernels, but can test both
				mul4Halves((*four)(z), (*four)(x), (*four)(y), (*four)(m.m), m.neg)
				check("Mul in halves", new(big.Int).Mul(a, b))
			}
			copy(z, x)
			m.Mul(z, z, z)
			check("Mul in place", new(big.Int).Mul(a, a))
			copy(z, x)
			m.Square(z, z)
			check("Square", new(big.Int).Mul(a, a))
		}
	}
}

// A machine uses only one of the two dot products, but can test both.
func TestDot(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	integer := func(words ...uint64) *big.Int {
		b := make([]byte, 8*len(words))
		Store(b, words)
		return new(big.Int).SetBytes(b)
	}
	for n := range 8 * (MaxWords + 1) {
		words := slices.Repeat([]uint64{^uint64(0)}, 2*(n/8)+2)
		if n%8 != 0 { // otherwise every sum is at its bound
			load(words, edgy(r, 64*len(words)).Bytes())
		}
		start, a, b := column{words[0], words[1], 1}, words[2:2+n/8], words[2+n/8:]
		want := integer(start.lo, start.mid, start.hi)
		for i := range a {
			want.Add(want, new(big.Int).Mul(integer(a[i]), integer(b[i])))
		}
		for name, got := range map[string]column{"words": start.dotWords(a, b), "halves": start.dotHalves(a, b)} {
			if integer(got.lo, got.mid, got.hi).Cmp(want) != 0 {
				t.Fatalf("%x + %x·%x by %s: got %x, want %x", start, a, b, name, got, want)
			}
		}
	}
}

func BenchmarkMul(b *testing.B) {
	for _, bits := range []int{256, 384, 2048, 4096} {
		q := edgy(rand.New(rand.NewPCG(1, 2)), bits)
		m := New(q.SetBit(q, 0, 1).SetBit(q, bits-1, 1))
		x := make([]uint64, m.Words())
		b.Run(fmt.Sprint(bits), func(b *testing.B) {
			for b.Loop() {
				m.Mul(x, x, m.rr)
			}
		})
	}
}
