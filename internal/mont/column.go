package mont

import (
	"math/bits"
	"runtime"
)

// WideMultiplier says whether the machine multiplies 64 bits by 64 into 128.
// Elsewhere Go emulates that, and the carries, with a few dozen instructions.
const WideMultiplier = bits.UintSize == 64 && runtime.GOARCH != "wasm"

// A column is a 192-bit sum of products.
type column struct{ lo, mid, hi uint64 }

func (t column) next() column { return column{t.mid, t.hi, 0} }

func (t column) plus(u column) column {
	lo, carry := bits.Add64(t.lo, u.lo, 0)
	mid, carry := bits.Add64(t.mid, u.mid, carry)
	hi, _ := bits.Add64(t.hi, u.hi, carry)
	return column{lo, mid, hi}
}

func (t column) add(x, y uint64) column {
	hi, lo := bits.Mul64(x, y)
	lo, carry := bits.Add64(t.lo, lo, 0)
	mid, carry := bits.Add64(t.mid, hi, carry)
	hi, _ = bits.Add64(t.hi, 0, carry)
	return column{lo, mid, hi}
}

// dot adds a[i]·b[i] for every i in a.
func (t column) dot(a, b []uint64) column {
	if WideMultiplier {
		return t.dotWords(a, b)
	}
	return t.dotHalves(a, b)
}

func (t column) dotWords(a, b []uint64) column {
	b = b[:len(a)]
	i := len(a) - 1
	for ; i > 0; i -= 2 {
		t = t.add(a[i], b[i]).add(a[i-1], b[i-1])
	}
	if i == 0 {
		t = t.add(a[0], b[0])
	}
	return t
}

// dotHalves multiplies 32-bit halves, and adds up the halves of those products
// by their weight, so that nothing is carried until the end.
func (t column) dotHalves(a, b []uint64) column {
	const mask = 1<<32 - 1
	b = b[:len(a)]
	s0, s1, s2, s3 := t.lo&mask, t.lo>>32, t.mid&mask, t.mid>>32
	for i, x := range a {
		x0, x1, y0, y1 := x&mask, x>>32, b[i]&mask, b[i]>>32
		low := x0 * y0
		left := x0*y1 + low>>32 // each of these is at most (2^32−1)² + 2·(2^32−1)
		right := x1*y0 + left&mask
		high := x1*y1 + left>>32 + right>>32
		s0, s1, s2, s3 = s0+low&mask, s1+right&mask, s2+high&mask, s3+high>>32
	}
	s1 += s0 >> 32
	s2 += s1 >> 32
	s3 += s2 >> 32
	return column{s0&mask | s1<<32, s2&mask | s3<<32, t.hi + s3>>32}
}
