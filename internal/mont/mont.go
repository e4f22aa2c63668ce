// Package mont is constant-time arithmetic modulo a public odd number.
//
// A value is a little-endian slice of exactly Words() words in Montgomery form:
// x is held as x·R mod m, where R = 2^(64·Words()). Callers own the memory, so a
// vector of values is one allocation. A result may alias any operand.
package mont

import (
	"encoding/binary"
	"math/big"
	"math/bits"
	"slices"
)

// MaxWords bounds a modulus at 8,192 bits, so that scratch space fits the stack.
const MaxWords = 128

// A Modulus is immutable and safe for concurrent use.
type Modulus struct {
	m        []uint64
	reversed []uint64 // m, from its top word down
	neg      uint64   // −1/m mod 2^64
	rr       []uint64 // R² mod m
	adx      bool     // whether there are kernels in assembly for this CPU and length
}

// New panics unless m is odd, at least 3 and at most MaxWords long.
func New(m *big.Int) *Modulus {
	n := (m.BitLen() + 63) / 64
	if m.Sign() <= 0 || m.BitLen() < 2 || m.Bit(0) == 0 || n > MaxWords {
		panic("mont: the modulus must be odd, from 3 to 8,192 bits long")
	}
	words := func(x *big.Int) []uint64 {
		z := make([]uint64, n)
		load(z, x.Bytes())
		return z
	}
	rr := new(big.Int).Lsh(big.NewInt(1), uint(128*n))
	mod := &Modulus{m: words(m), rr: words(rr.Mod(rr, m)), adx: (n == 4 || n%8 == 0) && hasADX()}
	mod.reversed = reverse(make([]uint64, n), mod.m)
	inverse := mod.m[0] // right in its low 3 bits; each Newton step doubles that
	for range 5 {
		inverse *= 2 - mod.m[0]*inverse
	}
	mod.neg = -inverse
	return mod
}

// Words returns the length of a value.
func (m *Modulus) Words() int { return len(m.m) }

// Add sets z = x + y.
func (m *Modulus) Add(z, x, y []uint64) {
	if len(m.m) == 4 {
		add4((*four)(z), (*four)(x), (*four)(y), (*four)(m.m))
		return
	}
	x, y = x[:len(z)], y[:len(z)]
	var carry uint64
	for i := range z {
		z[i], carry = bits.Add64(x[i], y[i], carry)
	}
	m.reduce(z, carry)
}

// Sub sets z = x − y.
func (m *Modulus) Sub(z, x, y []uint64) {
	x, y = x[:len(z)], y[:len(z)]
	var borrow, carry uint64
	for i := range z {
		z[i], borrow = bits.Sub64(x[i], y[i], borrow)
	}
	for i, w := range m.m[:len(z)] {
		z[i], carry = bits.Add64(z[i], w&-borrow, carry)
	}
}

// below returns 1 if the integer x is less than m, and 0 otherwise.
func (m *Modulus) below(x []uint64) (borrow uint64) {
	for i, w := range m.m[:len(x)] {
		_, borrow = bits.Sub64(x[i], w, borrow)
	}
	return borrow
}

// reduce brings carry·R + z from [0, 2m) to [0, m).
func (m *Modulus) reduce(z []uint64, carry uint64) {
	mask := -(carry | (m.below(z) ^ 1))
	var borrow uint64
	for i, w := range m.m[:len(z)] {
		z[i], borrow = bits.Sub64(z[i], w&mask, borrow)
	}
}

// FromInteger sets z to the value of the plain integer x, which may exceed m.
func (m *Modulus) FromInteger(z, x []uint64) { m.Mul(z, x, m.rr) }

// ToInteger sets z to x as a plain integer below m.
func (m *Modulus) ToInteger(z, x []uint64) {
	switch {
	case len(m.m) == 4 && m.adx:
		adxDivide4((*four)(z), (*four)(x), (*four)(m.m), m.neg)
		return
	case len(m.m) == 4 && !WideMultiplier:
		mul4Halves((*four)(z), (*four)(x), &four{1}, (*four)(m.m), m.neg)
		return
	case len(m.m) == 4:
		divide4((*four)(z), (*four)(x), (*four)(m.m), m.neg)
		return
	}
	var scratch [2 * MaxWords]uint64
	copy(scratch[:], x[:len(m.m)])
	m.divide(z, scratch[:2*len(m.m)])
}

// SetBytes sets z to the big-endian integer b, of at most 8·Words() bytes, and
// reports whether that integer is below m.
func (m *Modulus) SetBytes(z []uint64, b []byte) bool {
	load(z, b)
	canonical := m.below(z)
	m.FromInteger(z, z)
	return canonical == 1
}

// SetWideBytes sets z to the big-endian integer b, of any length, modulo m.
// It overwrites scratch, which is as long as a value.
func (m *Modulus) SetWideBytes(z, scratch []uint64, b []byte) {
	block := 8 * len(z)
	top := len(b) % block
	load(z, b[:top])
	m.FromInteger(z, z)
	for digit := range slices.Chunk(b[top:], block) {
		m.SetBytes(scratch, digit)
		m.Mul(z, z, m.rr)
		m.Add(z, z, scratch)
	}
}

// load sets z to the big-endian integer b, which must fit.
func load(z []uint64, b []byte) {
	clear(z)
	for ; len(b) >= 8; b, z = b[:len(b)-8], z[1:] {
		z[0] = binary.BigEndian.Uint64(b[len(b)-8:])
	}
	for _, c := range b {
		z[0] = z[0]<<8 | uint64(c)
	}
}

// Store fills b with the low bytes of the plain integer x, big-endian.
func Store(b []byte, x []uint64) {
	for ; len(b) >= 8; b, x = b[:len(b)-8], x[1:] {
		binary.BigEndian.PutUint64(b[len(b)-8:], x[0])
	}
	for i := range b {
		b[len(b)-1-i] = byte(x[0] >> (8 * i))
	}
}
