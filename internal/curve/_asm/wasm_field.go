package main

import (
	"math"

	. "github.com/mmcloughlin/avo/operand"
)

// floating is the [field] of WebAssembly, whose multiplier returns only the low 64
// bits of a product. Those of a column are exact. Floating point gives its top bits
// nearly, and the low bits then correct the error. That takes 50 multiplications,
// half of them on an otherwise idle unit, where cutting limbs in two takes 75.
//
// Every float is a whole number below 2^114, and none is subnormal, so adding and
// multiplying them takes fixed time. Here alone, loose limbs are signed.
type floating struct {
	wordField
	machine *wasm
}

func (f floating) mul(x, y fe) fe    { return f.combine(productOf(x, y)) }
func (f floating) square(x fe) fe    { return f.combine(squareOf(x)) }
func (f floating) timesTwoD(x fe) fe { return f.mul(x, f.twoD()) }

// Signed limbs need no bias.
func (floating) biased(x fe) fe   { return x }
func (f floating) biasing() field { return f }

// carry first adds 2^12·p, which makes positive any limb that is below 2^62.9 in size.
func (f floating) carry(x fe) fe {
	return f.wordField.carry(limbwise(func(i int) Op { return f.with(plus, x[i], timesP(1 << 12)[i]) }))
}

// toFloat converts a limb below 2^52, by making it the fraction of 2^52 + limb. On some
// CPUs the instruction that converts is a routine with branches.
func (f floating) toFloat(limb Op) Op {
	const offset = 1 << 52
	return f.apply(floatPlus, f.machine.asFloat(f.with(or, limb, math.Float64bits(offset))), F64(-offset))
}

// combine returns a product, with limbs below 2^61.5 in size.
//
// A column is below 77·2^104, and its estimate has been rounded at most six times by
// a relative 2^−53, so it is off by less than 2^59.9. Rounding that to a multiple of
// 2^61 adds 2^60. The rest of the column is thus below 2^61 in size, and its low 64
// bits are all of it. A limb receives less than 19·5·2^53 from the column before.
func (f floating) combine(of product) fe {
	estimates := of(ring{f, floatPlus, floatTimes, F64(19), f.toFloat})
	var z, passed fe
	for i, low := range of(ring{f, plus, times, f.constant(19), f.fetch}) {
		// The last bit of a float from 2^113 up is worth 2^61, so its fraction is the multiple.
		// Its exponent's last two bits are zero, so the shifts leave nothing of that.
		rounded := f.machine.asInteger(f.apply(floatPlus, estimates[i], F64(1<<113)))
		z[i] = f.apply(minus, low, f.apply(shiftLeft, rounded, Imm(61)))
		passed[(i+1)%5] = f.apply(shiftLeft, rounded, Imm(61-51))
	}
	passed[0] = f.with(times, passed[0], 19)
	return f.add(z, passed)
}
