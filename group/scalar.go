package group

import (
	"crypto/rand"
	"math/big"

	"example.com/mentalpoker/internal/mont"
	"example.com/mentalpoker/internal/secret"
)

// A Scalar is an integer modulo q, made by a [Field]; the zero value is not
// valid. As it may be a key, it prints as "[secret]" and refuses to be marshalled.
type Scalar struct {
	secret.Redacted
	field *Field
	words []uint64 // in Montgomery form
}

func (s Scalar) vector() Scalars {
	return Scalars{field: s.field, words: s.words, bits: s.field.bits}
}

// Add returns s + t.
func (s Scalar) Add(t Scalar) Scalar { return s.vector().Shift(t).At(0) }

// Sub returns s − t.
func (s Scalar) Sub(t Scalar) Scalar { return s.vector().Sub(t.vector()).At(0) }

// Mul returns s·t.
func (s Scalar) Mul(t Scalar) Scalar { return s.vector().Scale(t).At(0) }

// Neg returns −s.
func (s Scalar) Neg() Scalar { return s.field.Zeros(1).At(0).Sub(s) }

// Equal reports whether s = t.
func (s Scalar) Equal(t Scalar) bool { return s.Sub(t).IsZero() }

// IsZero reports whether s = 0.
func (s Scalar) IsZero() bool {
	var set uint64
	for _, w := range s.words {
		set |= w
	}
	return set == 0
}

// Inverse returns 1/s, and panics if s is zero.
//
// Euclid's algorithm is a hundred times faster than Fermat's at 2,048 bits, but
// variable-time. So it is run on s·r for a fresh random r, which is independent of s.
func (s Scalar) Inverse() Scalar {
	if s.IsZero() {
		panic("group: inverse of zero")
	}
	f := s.field
	r := f.Zeros(1).At(0)
	for r.IsZero() {
		r = f.Draw(rand.Reader, 1).At(0)
	}
	b := s.Mul(r).Bytes()
	blinded := new(big.Int).SetBytes(b)
	inverse := f.Zeros(1).At(0)
	f.mod.SetBytes(inverse.words, blinded.ModInverse(blinded, f.order).FillBytes(b))
	return inverse.Mul(r)
}

// Multiples returns s, 2s, …, ns.
func (s Scalar) Multiples(n int) Scalars { return s.series(n, (*mont.Modulus).Add) }

// Powers returns s, s², …, sⁿ.
func (s Scalar) Powers(n int) Scalars { return s.series(n, (*mont.Modulus).Mul) }

func (s Scalar) series(n int, op operation) Scalars {
	z := s.field.Zeros(n)
	copy(z.words, s.words)
	for i := 1; i < n; i++ {
		op(s.field.mod, z.at(i), z.at(i-1), s.words)
	}
	return z
}

// Bytes returns s in Field.Size() bytes, big-endian.
func (s Scalar) Bytes() []byte { return s.vector().Append(nil) }

// Integer returns s as a back end reads it.
func (s Scalar) Integer() Integer { return s.PutInteger(make(Integer, len(s.words))) }

// PutInteger is Integer in memory that the caller brings, with as many words as q
// has. It returns dst.
func (s Scalar) PutInteger(dst Integer) Integer {
	mustMatch(len(dst), len(s.words))
	s.field.mod.ToInteger(dst, s.words)
	return dst
}

// An Integer is a scalar's value in [0, q) as little-endian words, as many as q has.
type Integer []uint64

// Window returns the width bits from bit position at upwards, for a width below
// 64. Bits past the end are zero. Its running time does not depend on x.
func (x Integer) Window(at, width int) uint64 {
	word, shift := at/64, uint(at%64)
	var window uint64
	if word < len(x) {
		window = x[word] >> shift
	}
	if word+1 < len(x) {
		window |= x[word+1] << (64 - shift)
	}
	return window & (1<<uint(width) - 1)
}
