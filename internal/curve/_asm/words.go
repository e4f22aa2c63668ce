package main

import . "github.com/mmcloughlin/avo/operand"

// words emits arithmetic on a 64-bit word in every lane. An operand is a register,
// an address or a constant, and a result is a new register.
type words interface {
	// apply returns x op y. AVX2 multiplies only operands below 2^32.
	apply(op operator, x, y Op) Op
	constant(value uint64) Op
	// parameter returns the named integer, in every lane.
	parameter(name string) Op
	// fetch returns x in a register.
	fetch(x Op) Op
	put(dst, x Op)
	// slot returns a new word of the kernel's frame.
	slot() Op
}

type operator int

const (
	plus operator = iota
	minus
	times
	and
	or
	xor
	shiftLeft // whose y is an Imm
	shiftRight
	floatPlus
	floatTimes // of WebAssembly only
)

// A wordField is all of a [field] but its products, for CPUs with few registers.
type wordField struct{ words }

func (f wordField) slots() fe { return limbwise(func(int) Op { return f.slot() }) }

// load returns x in registers.
func (f wordField) load(x fe) fe { return limbwise(func(i int) Op { return f.fetch(x[i]) }) }

func (f wordField) store(dst, x fe) {
	for i := range x {
		f.put(dst[i], x[i])
	}
}

// keep moves x out of its registers, and into the frame.
func (f wordField) keep(x fe) fe {
	z := f.slots()
	f.store(z, x)
	return z
}

func (f wordField) with(op operator, x Op, value uint64) Op { return f.apply(op, x, f.constant(value)) }

func (f wordField) add(x, y fe) fe {
	return limbwise(func(i int) Op { return f.apply(plus, x[i], y[i]) })
}

func (f wordField) biased(x fe) fe {
	return limbwise(func(i int) Op { return f.with(plus, x[i], timesP(1 << 10)[i]) })
}

func (f wordField) sub(x, y fe) fe {
	return limbwise(func(i int) Op { return f.apply(minus, x[i], y[i]) })
}

func (f wordField) carry(x fe) fe {
	x, mask := f.load(x), f.fetch(f.constant(limbMask))
	return limbwise(func(i int) Op {
		passed := f.apply(shiftRight, x[(i+4)%5], Imm(51))
		if i == 0 {
			passed = f.with(times, passed, 19)
		}
		return f.apply(plus, f.apply(and, x[i], mask), passed)
	})
}

func (f wordField) twoD() fe {
	return limbwise(func(i int) Op { return f.constant(twoDLimbs()[i]) })
}

// A ring is the kind of number in which a schoolbook product is worked out.
type ring struct {
	words
	plus, times operator
	nineteen    Op
	// convert returns the number that stands for a limb.
	convert func(limb Op) Op
}

// columns adds up products by their weight, with 2^255 = 19.
type columns struct {
	ring
	y, y19, sums fe
}

// add takes in x·y[j], for an x with the weight of limb i.
func (c *columns) add(x Op, i, j int) {
	y := c.y[j]
	if i+j >= 5 {
		if c.y19[j] == nil {
			c.y19[j] = c.apply(c.times, y, c.nineteen)
		}
		y = c.y19[j]
	}
	product, sum := c.apply(c.times, x, y), &c.sums[(i+j)%5]
	if *sum != nil {
		product = c.apply(c.plus, *sum, product)
	}
	*sum = product
}

// A product returns the five columns of one multiplication, in any ring. The fullest
// column is the first, with 1 + 19·4 = 77 products of two limbs.
type product func(ring) fe

func productOf(x, y fe) product {
	return func(r ring) fe {
		c := columns{ring: r, y: limbwise(func(j int) Op { return r.convert(y[j]) })}
		for i := range x {
			row := r.convert(x[i])
			for j := range y {
				c.add(row, i, j)
			}
		}
		return c.sums
	}
}

func squareOf(x fe) product {
	return func(r ring) fe {
		c := columns{ring: r, y: limbwise(func(j int) Op { return r.convert(x[j]) })}
		for i, row := range c.y[:4] {
			c.add(row, i, i)
			twice := r.apply(r.plus, row, row)
			for j := i + 1; j < len(x); j++ {
				c.add(twice, i, j)
			}
		}
		c.add(c.y[4], 4, 4)
		return c.sums
	}
}
