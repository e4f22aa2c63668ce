package curve

import "example.com/mentalpoker/internal/u256"

// choices has a byte for each byte of an exponent, which names a sum of a bundle by its low
// bits, and negates it by its top bit.
type choices [4]uint64

// recodeBundle works out what a bundle adds at each bit of a byte, given the number of its first
// term. From the term numbered end, the exponents are zero. It works in place, so that wiping
// dst wipes the exponents.
func (t *terms[L]) recodeBundle(dst *[8]choices, first, end int) {
	*dst = [8]choices{}
	for j := range bundleSize[L]() {
		k := (*exponent)(&dst[(j+7)%8]) // the first base's bits go to the top of each byte
		if first+j < end {
			t.exponent(first + j).PutInteger(k[:])
		}
		k.toSigns()
	}
	// The first base's digit gives the sign of the whole sum, and the others' are relative to it.
	for word := range dst[7] {
		for j := range bundleSize[L]() - 1 {
			dst[j][word] ^= dst[7][word]
		}
		dst[7][word] = ^dst[7][word]
	}
	transposeBits(dst)
}

// order is that of ristretto255. It is not that of the whole curve, so bundles cannot serve Ed25519.
var order = decimalWords("7237005577332262213973186563042994240857116359379907606001950938285454250989")

// toSigns writes k, modulo the order, with 256 digits of +1 or −1. It leaves a bit for
// each, which is set for +1. Such digits can only make an odd number, so an even k has the
// order added. The bits are then (k + 2^256 − 1) / 2.
func (k *exponent) toSigns() {
	even := k[0]&1 - 1
	x, _ := u256.Of(k[0], k[1], k[2], k[3]).Plus(u256.Of(order.W0&even, order.W1&even, order.W2&even, order.W3&even), 0)
	k[0], k[1], k[2], k[3] = x.W0>>1|x.W1<<63, x.W1>>1|x.W2<<63, x.W2>>1|x.W3<<63, x.W3>>1|topBit
}

// transposeBits exchanges bit i of every byte of x[j] with bit j of that byte of x[i].
func transposeBits(x *[8]choices) {
	for step, low := range [...]uint64{0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f} {
		distance := 1 << step
		for i := 0; i < len(x); i = (i + distance + 1) &^ distance {
			a, b := &x[i], &x[i+distance]
			for word := range a {
				differing := (a[word]>>distance ^ b[word]) & low
				a[word] ^= differing << distance
				b[word] ^= differing
			}
		}
	}
}
