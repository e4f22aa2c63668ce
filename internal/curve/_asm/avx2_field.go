package main

import . "github.com/mmcloughlin/avo/operand"

// narrow is the [field] of AVX2, which multiplies only 32 bits by 32. Limbs keep
// their radix of 2^51, and are cut in two only inside a product.
type narrow struct {
	wordField
	lows, highs fe // where a product keeps two of its three parts
}

func newNarrow(f wordField) narrow { return narrow{f, f.slots(), f.slots()} }

func (f narrow) mul(x, y fe) fe    { return f.karatsuba(productOf(x, y)) }
func (f narrow) square(x fe) fe    { return f.karatsuba(squareOf(x)) }
func (f narrow) timesTwoD(x fe) fe { return f.mul(x, f.twoD()) }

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
func (f narrow) karatsuba(of product) fe {
	// A part is below 2^27, so 19 times it still fits the multiplier.
	product := func(part func(limb Op) Op) fe { return of(ring{f, plus, times, f.constant(19), part}) }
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
