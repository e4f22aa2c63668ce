package main

import . "github.com/mmcloughlin/avo/operand"

// words emits arithmetic on a 64-bit word in every lane. An operand is a register,
// an address or a constant, and a result is a new register.
type words interface {
	// apply returns x op y. For a product both must be below 2^32.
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
)

// narrow is the [field] of CPUs that multiply only 32 bits by 32. Limbs keep their
// radix of 2^51, and are cut in two only inside a product. It needs 13 registers,
// so products wait in the frame.
type narrow struct {
	words
	lows, highs fe // where a product keeps two of its three parts
}

func newNarrow(w words) narrow {
	f := narrow{words: w}
	f.lows, f.highs = f.slots(), f.slots()
	return f
}

func (f narrow) slots() fe { return limbwise(func(int) Op { return f.slot() }) }

func (f narrow) store(dst, x fe) {
	for i := range x {
		f.put(dst[i], x[i])
	}
}

// inFrame returns x, moved out of its registers.
func (f narrow) inFrame(x fe) fe {
	z := f.slots()
	f.store(z, x)
	return z
}

func (f narrow) with(op operator, x Op, value uint64) Op { return f.apply(op, x, f.constant(value)) }

func (f narrow) add(x, y fe) fe {
	return limbwise(func(i int) Op { return f.apply(plus, x[i], y[i]) })
}

func (f narrow) biased(x fe) fe {
	return limbwise(func(i int) Op { return f.with(plus, x[i], timesP(1 << 10)[i]) })
}

func (f narrow) sub(x, y fe) fe {
	x = f.biased(x)
	return limbwise(func(i int) Op { return f.apply(minus, x[i], y[i]) })
}

func (f narrow) carry(x fe) fe {
	var z, passed fe
	for i := range x {
		limb := f.fetch(x[i])
		z[i], passed[(i+1)%5] = f.with(and, limb, limbMask), f.apply(shiftRight, limb, Imm(51))
	}
	passed[0] = f.with(times, passed[0], 19)
	return f.add(z, passed)
}

func (f narrow) timesTwoD(x fe) fe {
	return f.mul(x, limbwise(func(i int) Op { return f.constant(twoDLimbs()[i]) }))
}

// A part returns a number below 2^27 that is made from a limb.
type part func(limb Op) Op

func (f narrow) low(limb Op) Op  { return f.with(and, limb, 1<<26-1) }
func (f narrow) high(limb Op) Op { return f.apply(shiftRight, limb, Imm(26)) }

func (f narrow) both(limb Op) Op {
	limb = f.fetch(limb)
	return f.apply(plus, f.low(limb), f.high(limb))
}

// karatsuba puts a product together from three products of parts, where cutting
// limbs in two would otherwise take four. With a limb as low + 2^26·high, it is
// lows + 2^26·(boths − lows − highs) + 2^52·highs.
//
// A column of lows or highs gathers at most 1 + 19·4 products below 2^52, and one
// of boths is four times that. The fullest limb is the first, below (77 + 19·2·5 + 1)·2^52.
func (f narrow) karatsuba(product func(part) fe) fe {
	f.store(f.lows, product(f.low))
	f.store(f.highs, product(f.high))
	var z, passed fe
	for i, boths := range product(f.both) {
		lows, highs := f.fetch(f.lows[i]), f.fetch(f.highs[i])
		middle := f.apply(minus, f.apply(minus, boths, lows), highs)
		z[i] = f.apply(plus, lows, f.apply(shiftLeft, f.with(and, middle, 1<<25-1), Imm(26)))
		passed[(i+1)%5] = f.apply(plus, f.apply(plus, highs, highs), f.apply(shiftRight, middle, Imm(25)))
	}
	top := passed[0] // which is too long for the multiplier, so 19 is 1 + 2 + 16
	passed[0] = f.apply(plus, f.apply(plus, top, f.apply(plus, top, top)), f.apply(shiftLeft, top, Imm(4)))
	return f.inFrame(f.add(z, passed))
}

// columns adds up products of parts by their weight, with 2^255 = 19.
type columns struct {
	narrow
	y, y19, sums fe
}

// add takes in x·y[j], for an x with the weight of limb i. As 19·2^27 < 2^32, the
// factor of 19 can go into y.
func (c *columns) add(x Op, i, j int) {
	y := c.y[j]
	if i+j >= 5 {
		if c.y19[j] == nil {
			c.y19[j] = c.with(times, y, 19)
		}
		y = c.y19[j]
	}
	product, sum := c.apply(times, x, y), &c.sums[(i+j)%5]
	if *sum != nil {
		product = c.apply(plus, *sum, product)
	}
	*sum = product
}

func (f narrow) mul(x, y fe) fe {
	return f.karatsuba(func(cut part) fe {
		c := columns{narrow: f, y: limbwise(func(j int) Op { return cut(y[j]) })}
		for i := range x {
			row := cut(x[i])
			for j := range y {
				c.add(row, i, j)
			}
		}
		return c.sums
	})
}

func (f narrow) square(x fe) fe {
	return f.karatsuba(func(cut part) fe {
		c := columns{narrow: f, y: limbwise(func(j int) Op { return cut(x[j]) })}
		for i, row := range c.y {
			c.add(row, i, i)
			if i == 4 {
				break
			}
			twice := f.apply(plus, row, row)
			for j := i + 1; j < len(x); j++ {
				c.add(twice, i, j)
			}
		}
		return c.sums
	})
}
