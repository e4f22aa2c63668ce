package mont

import "example.com/mentalpoker/internal/u256"

const halfMask = 1<<32 - 1

// mulAdd returns the halves of x·y + a + b. All four must be below 2^32, so that it fits a word.
func mulAdd(x, y, a, b uint64) (low, high uint64) {
	sum := x*y + a + b
	return sum & halfMask, sum >> 32
}

// mul4Halves is mul4 in halves of words, for machines that have no [WideMultiplier]. It is
// written out because loops and calls are slow in Go's WebAssembly.
func mul4Halves(z, x, y, m *four, neg uint64) {
	var t0, t1, t2, t3, t4, t5, t6, t7, t8, carry uint64
	for i := range uint(8) {
		w := x[i/2] >> (i % 2 * 32) & halfMask
		t0, carry = mulAdd(w, y[0]&halfMask, t0, 0)
		t1, carry = mulAdd(w, y[0]>>32, t1, carry)
		t2, carry = mulAdd(w, y[1]&halfMask, t2, carry)
		t3, carry = mulAdd(w, y[1]>>32, t3, carry)
		t4, carry = mulAdd(w, y[2]&halfMask, t4, carry)
		t5, carry = mulAdd(w, y[2]>>32, t5, carry)
		t6, carry = mulAdd(w, y[3]&halfMask, t6, carry)
		t7, carry = mulAdd(w, y[3]>>32, t7, carry)
		t8 += carry

		w = t0 * neg & halfMask
		_, carry = mulAdd(w, m[0]&halfMask, t0, 0)
		t0, carry = mulAdd(w, m[0]>>32, t1, carry)
		t1, carry = mulAdd(w, m[1]&halfMask, t2, carry)
		t2, carry = mulAdd(w, m[1]>>32, t3, carry)
		t3, carry = mulAdd(w, m[2]&halfMask, t4, carry)
		t4, carry = mulAdd(w, m[2]>>32, t5, carry)
		t5, carry = mulAdd(w, m[3]&halfMask, t6, carry)
		t6, carry = mulAdd(w, m[3]>>32, t7, carry)
		t8 += carry
		t7, t8 = t8&halfMask, t8>>32
	}
	reduce4(z, u256.Of(t0|t1<<32, t2|t3<<32, t4|t5<<32, t6|t7<<32), t8, m)
}
