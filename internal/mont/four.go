package mont

import (
	"math/bits"

	"example.com/mentalpoker/internal/u256"
)

// four is a value of 256 bits, the size of the fast curves' scalars. Its arithmetic
// stays in registers, where the loops for any size could not.
type four [4]uint64

func (x *four) words() u256.Words { return u256.Of(x[0], x[1], x[2], x[3]) }

// reduce4 sets z to carry·R + x, brought from [0, 2m) to [0, m).
func reduce4(z *four, x u256.Words, carry uint64, m *four) {
	d, borrow := x.Minus(m.words())
	keep := -(borrow &^ carry)
	z[0], z[1], z[2], z[3] = d.W0^(d.W0^x.W0)&keep, d.W1^(d.W1^x.W1)&keep, d.W2^(d.W2^x.W2)&keep, d.W3^(d.W3^x.W3)&keep
}

func add4(z, x, y, m *four) {
	sum, carry := x.words().Plus(y.words(), 0)
	reduce4(z, sum, carry, m)
}

// mul4 takes one word of x at a time. It adds that multiple of y, and then the multiple of
// m that clears the lowest word. The sum stays below y + m, so one carry holds its excess.
func mul4(z, x, y, m *four, neg uint64) {
	var sum u256.Words
	var carry uint64
	for i := range x {
		t, a := sum.Plus(u256.Join(y.words().Times(x[i])))
		t, b := t.Plus(u256.Join(m.words().Times(t.W0 * neg)))
		a, carry = bits.Add64(a, b, carry)
		_, sum = u256.Shift(t, a)
	}
	reduce4(z, sum, carry, m)
}

// divide4 sets z = x/R mod m. As x < m, the result needs no subtraction: it is
// (x + u·m)/R for some u < R, which is below m.
func divide4(z, x, m *four, neg uint64) {
	t := x.words()
	for range x {
		_, t = u256.Shift(t.Plus(u256.Join(m.words().Times(t.W0 * neg))))
	}
	z[0], z[1], z[2], z[3] = t.W0, t.W1, t.W2, t.W3
}
