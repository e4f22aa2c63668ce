// Package signed writes exponents of ristretto255 with signed digits, which
// halves every table because negating a point is free.
package signed

import (
	"math/bits"

	"example.com/mentalpoker/group"
)

// MaxBits is the length of the group's order.
const MaxBits = 253

// Digits holds the digits of an exponent for one width w, each from −2^(w−1) to
// 2^(w−1) − 1, and stored with a bias of 2^(w−1).
type Digits [5]uint64

// MaxWidth is the widest window that Recode allows.
const MaxWidth = 12

// biases[w] has the top bit of every w-bit window set.
var biases = func() (all [MaxWidth + 1]Digits) {
	for width := 2; width <= MaxWidth; width++ {
		for bit := width - 1; bit < 64*len(Digits{}); bit += width {
			all[width][bit/64] |= 1 << (bit % 64)
		}
	}
	return all
}()

// Recode turns the exponent in the first four words of d into its digits, for a width of
// at least 2, in constant time. Adding the bias to all windows at once makes the carries
// that signed digits need.
func (d *Digits) Recode(width int) {
	bias := &biases[width]
	var carry uint64
	d[0], carry = bits.Add64(d[0], bias[0], 0)
	d[1], carry = bits.Add64(d[1], bias[1], carry)
	d[2], carry = bits.Add64(d[2], bias[2], carry)
	d[3], carry = bits.Add64(d[3], bias[3], carry)
	d[4] = bias[4] + carry
}

// Set sets d to the digits of k.
func (d *Digits) Set(k group.Scalar, width int) {
	k.PutInteger(d[:4])
	d.Recode(width)
}

// Windows returns how many digits an exponent of the given length can have. Two
// spare bits keep the bias from carrying out of the last.
func Windows(bits, width int) int { return (bits + 2 + width - 1) / width }

// Biased returns digit i plus its bias.
func (d *Digits) Biased(i, width int) uint64 { return group.Integer(d[:]).Window(i*width, width) }

// At returns digit i.
func (d *Digits) At(i, width int) int { return int(d.Biased(i, width)) - 1<<(width-1) }
