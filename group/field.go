package group

import (
	"fmt"
	"io"
	"math/big"
	"math/bits"

	"example.com/mentalpoker/internal/mont"
)

// A Field is the integers modulo a group's order q. Its arithmetic is
// constant-time in every group.
type Field struct {
	order *big.Int
	mod   *mont.Modulus
	words int
	bits  int // of the order
}

// NewField returns the integers modulo q, an odd prime of at most 8,192 bits.
func NewField(q *big.Int) *Field {
	mod := mont.New(q)
	return &Field{order: new(big.Int).Set(q), mod: mod, words: mod.Words(), bits: q.BitLen()}
}

// Order returns q.
func (f *Field) Order() *big.Int { return new(big.Int).Set(f.order) }

// Size returns the length in bytes of an encoded scalar.
func (f *Field) Size() int { return (f.bits + 7) / 8 }

// Uint returns n as a scalar.
func (f *Field) Uint(n uint64) Scalar { return f.Uints([]uint64{n}, n).At(0) }

// Uints returns the values as scalars. They may be secret, but none may exceed
// the public limit, which shortens multi-exponentiations.
func (f *Field) Uints(values []uint64, limit uint64) Scalars {
	v := f.Zeros(len(values))
	v.bits = max(1, min(v.bits, bits.Len64(limit)))
	for i, value := range values {
		if value > limit {
			panic("group: a value exceeds its stated limit")
		}
		v.at(i)[0] = value
		f.mod.FromInteger(v.at(i), v.at(i))
	}
	return v
}

// Zeros returns a vector of n zeros.
func (f *Field) Zeros(n int) Scalars {
	return Scalars{field: f, words: make([]uint64, n*f.words), bits: f.bits}
}

// Vector returns the given scalars as a vector.
func (f *Field) Vector(scalars ...Scalar) Scalars {
	v := f.Zeros(len(scalars))
	for i, s := range scalars {
		f.mustOwn(s.field)
		copy(v.at(i), s.words)
	}
	return v
}

// Combine returns Σ weights[i]·vectors[i]. It is as long as the longest of the
// vectors, and the others count as ending in zeros.
func (f *Field) Combine(weights Scalars, vectors []Scalars) Scalars {
	f.mustOwn(weights.field)
	mustMatch(weights.Len(), len(vectors))
	n := 0
	for _, v := range vectors {
		f.mustOwn(v.field)
		n = max(n, v.Len())
	}
	sum, term := f.Zeros(n), make([]uint64, f.words)
	defer clear(term)
	for i, v := range vectors {
		for j := range v.Len() {
			f.mod.Mul(term, v.at(j), weights.at(i))
			f.mod.Add(sum.at(j), sum.at(j), term)
		}
	}
	return sum
}

// Draw returns n scalars within 2^-128 of uniform. Each is the next Size()+16
// bytes of random, big-endian, modulo q. It panics if random fails, which
// neither crypto/rand nor a hash's output stream does.
func (f *Field) Draw(random io.Reader, n int) Scalars { return f.draw(random, n, f.Size()+16) }

// DrawShort is like Draw, for the 128-bit weights of batch verification.
func (f *Field) DrawShort(random io.Reader, n int) Scalars { return f.draw(random, n, 16) }

func (f *Field) draw(random io.Reader, n, size int) Scalars {
	b := make([]byte, n*size)
	defer clear(b)
	if _, err := io.ReadFull(random, b); err != nil {
		panic("group: the source of randomness failed: " + err.Error())
	}
	v, scratch := f.Zeros(n), make([]uint64, f.words)
	v.bits = min(v.bits, 8*size)
	for i := range n {
		f.mod.SetWideBytes(v.at(i), scratch, b[i*size:(i+1)*size])
	}
	return v
}

// Decode parses n scalars, each of Size() bytes, big-endian in every group. It
// returns ErrEncoding unless all are below q.
func (f *Field) Decode(b []byte, n int) (Scalars, error) {
	size := f.Size()
	if len(b)%size != 0 || len(b)/size != n {
		return Scalars{}, fmt.Errorf("%w: %d bytes for %d scalars of %d bytes each", ErrEncoding, len(b), n, size)
	}
	v := f.Zeros(n)
	for i := range n {
		if !f.mod.SetBytes(v.at(i), b[i*size:(i+1)*size]) {
			return Scalars{}, fmt.Errorf("%w: scalar %d is not below the group's order", ErrEncoding, i)
		}
	}
	return v, nil
}

func (f *Field) mustOwn(other *Field) {
	if f != other && (other == nil || f.order.Cmp(other.order) != 0) {
		panic("group: the scalars are of another group, or unset")
	}
}
