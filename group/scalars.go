package group

import (
	"slices"

	"example.com/mentalpoker/internal/mont"
	"example.com/mentalpoker/internal/secret"
)

// Scalars is a vector of [Scalar] values, and as discreet as they are. The zero
// value is not valid.
type Scalars struct {
	secret.Redacted
	field *Field
	words []uint64
	bits  int
}

// Len returns the number of scalars.
func (v Scalars) Len() int { return len(v.words) / v.field.words }

// Bits returns a public bound, at least 1, on the bit length of every scalar.
// It follows from how v was made and never from its values.
func (v Scalars) Bits() int { return v.bits }

func (v *Scalars) at(i int) []uint64 {
	n := v.field.words
	return v.words[i*n : (i+1)*n : (i+1)*n]
}

// At returns the scalar at a public index.
func (v Scalars) At(i int) Scalar { return Scalar{field: v.field, words: v.at(i)} }

// Slice returns the scalars from index from up to, but excluding, to.
func (v Scalars) Slice(from, to int) Scalars {
	n := v.field.words
	v.words = v.words[from*n : to*n : to*n]
	return v
}

// Concat returns v followed by the others.
func (v Scalars) Concat(others ...Scalars) Scalars {
	parts := append(make([][]uint64, 0, 8), v.words)
	for _, w := range others {
		v.field.mustOwn(w.field)
		parts, v.bits = append(parts, w.words), max(v.bits, w.bits)
	}
	v.words = slices.Clip(slices.Concat(parts...))
	return v
}

// Add returns v[i] + w[i].
func (v Scalars) Add(w Scalars) Scalars { return v.zip(w, (*mont.Modulus).Add) }

// Sub returns v[i] − w[i].
func (v Scalars) Sub(w Scalars) Scalars { return v.zip(w, (*mont.Modulus).Sub) }

// Mul returns v[i]·w[i].
func (v Scalars) Mul(w Scalars) Scalars { return v.zip(w, (*mont.Modulus).Mul) }

// Neg returns −v[i].
func (v Scalars) Neg() Scalars { return v.field.Zeros(v.Len()).Sub(v) }

// Shift returns v[i] + k.
func (v Scalars) Shift(k Scalar) Scalars { return v.each(k, (*mont.Modulus).Add) }

// Scale returns k·v[i].
func (v Scalars) Scale(k Scalar) Scalars { return v.each(k, (*mont.Modulus).Mul) }

type operation func(m *mont.Modulus, z, x, y []uint64)

func (v Scalars) zip(w Scalars, op operation) Scalars {
	v.field.mustOwn(w.field)
	mustMatch(v.Len(), w.Len())
	return v.field.apply(op, v.words, w.words, v.field.words)
}

func (v Scalars) each(k Scalar, op operation) Scalars {
	v.field.mustOwn(k.field)
	return v.field.apply(op, v.words, k.words, 0)
}

// apply returns op of each scalar in x and of one in y, which moves on by stride words.
func (f *Field) apply(op operation, x, y []uint64, stride int) Scalars {
	n := f.words
	z := f.Zeros(len(x) / n)
	for i, j := 0, 0; i < len(x); i, j = i+n, j+stride {
		op(f.mod, z.words[i:i+n], x[i:i+n], y[j:j+n])
	}
	return z
}

// RunningProducts returns v[0], v[0]·v[1], …, up to the product of all.
func (v Scalars) RunningProducts() Scalars {
	z := v.field.Zeros(v.Len())
	copy(z.words, v.words)
	for i, n := 1, v.Len(); i < n; i++ {
		v.field.mod.Mul(z.at(i), z.at(i-1), z.at(i))
	}
	return z
}

// Product returns v[0]·v[1]·…, or 1 if v is empty.
func (v Scalars) Product() Scalar {
	z := v.field.Uint(1)
	for i := range v.Len() {
		v.field.mod.Mul(z.words, z.words, v.at(i))
	}
	return z
}

// Integers returns the scalars as a back end reads them.
func (v Scalars) Integers() []Integer {
	plain := v.field.Zeros(v.Len())
	integers := make([]Integer, v.Len())
	for i := range integers {
		integers[i] = plain.at(i)
		v.field.mod.ToInteger(integers[i], v.at(i))
	}
	return integers
}

// Append appends the encodings that [Field.Decode] reads to dst.
func (v Scalars) Append(dst []byte) []byte {
	size, plain := v.field.Size(), make([]uint64, v.field.words)
	dst = slices.Grow(dst, v.Len()*size)
	for i := range v.Len() {
		v.field.mod.ToInteger(plain, v.at(i))
		dst = dst[:len(dst)+size]
		mont.Store(dst[len(dst)-size:], plain)
	}
	return dst
}
