package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// fused is the [field] of AVX2. Its integer multiplier takes only 32 bits, so products
// are worked out in floating point. A fused multiply-add rounds only once, and two of
// them give both halves of a product of whole limbs, exactly. The idea is Emmart, Zheng
// and Weems's (ARITH 2018). Here it rounds to nearest, as Go's calling convention
// promises. C code that changes the CPU's rounding must restore it before it calls Go.
//
// Every float is a whole number up to 2^105, and none is subnormal, so their
// arithmetic takes fixed time.
type fused struct {
	wordField
	lower fe     // where a product keeps its first five columns, as it needs all 16 registers
	bias  uint64 // the multiple of p that biasing adds
}

func newFused(f wordField) fused { return fused{wordField: f, lower: f.slots()} }

func (f fused) biasing() field {
	f.bias = 1 << 10
	return f
}

func (f fused) timesTwoD(x fe) fe { return f.mul(x, f.twoD()) }

// A grid lists the pairs of limbs to multiply, by the weight of their product.
type grid [10][][2]Op

func (g *grid) add(column int, x, y Op) { g[column] = append(g[column], [2]Op{x, y}) }

func (f fused) mul(x, y fe) fe {
	x, y = f.floats(x), f.floats(y)
	var g grid
	for i := range x {
		for j := range y {
			g.add(i+j, x[i], y[j])
		}
	}
	return f.sum(g)
}

func (f fused) square(x fe) fe {
	x = f.floats(x)
	var g grid
	for i := range x {
		g.add(2*i, x[i], x[i])
	}
	for i := range x[:4] {
		twice := f.apply(floatPlus, x[i], x[i])
		for j := i + 1; j < len(x); j++ {
			g.add(i+j, twice, x[j])
		}
	}
	return f.sum(g)
}

// float returns a constant in a register.
func (f fused) float(x float64) Op { return f.fetch(f.constant(math.Float64bits(x))) }

// floats converts limbs below 2^52, by making each the fraction of 2^52 + limb.
func (f fused) floats(x fe) fe {
	offset := f.float(1 << 52)
	return limbwise(func(i int) Op { return result(VSUBPD, offset, f.apply(or, offset, x[i])) })
}

// The last bit of a float from 2^104 to 2^105 is worth 2^52, and that of one from 2^52
// to 2^53 is worth 1. In those ranges a float's bits count up with its value.
const highOffset, lowOffset = 1 << 104, 3 << 51

// halves returns a function that cuts x·y into 2^52·h + l, with l from −2^51 to 2^51.
// Its results are the floats highOffset + 2^52·h and lowOffset − l. Between them comes
// 2^52·h + lowOffset, which is exact because x·y is at most (2^52 − 1)².
func (f fused) halves() func(x, y Op) (high, low Op) {
	start, shift := f.float(highOffset), f.float(lowOffset-highOffset)
	return func(x, y Op) (high, low Op) {
		high = YMM()
		VMOVDQU(start, high)
		VFMADD231PD(x, y, high)
		low = f.apply(floatPlus, high, shift)
		VFNMADD231PD(x, y, low)
		return high, low
	}
}

// corrections returns what each limb needs to cancel the offsets of its halves, modulo
// 2^64, plus 2^7·p. That keeps it positive: it has at most 1 + 19·4 = 77 low halves.
func (g *grid) corrections(bias uint64) [5]uint64 {
	limbs, weight := timesP(1<<7+bias), [2]uint64{1, 19}
	for k, column := range g {
		for range column {
			limbs[k%5] += weight[k/5] * math.Float64bits(lowOffset)
			limbs[(k+1)%5] -= weight[(k+1)/5] * 2 * math.Float64bits(highOffset)
		}
	}
	return limbs
}

// sum adds up the bits of the halves, as integers. A high half counts twice in the next
// column. The fullest limb is the first, below 77·2^51 + 19·2·5·2^52 + 2^58 < 293·2^52.
func (f fused) sum(g grid) (z fe) {
	halves, corrections := f.halves(), g.corrections(f.bias)
	sum := f.constant(corrections[0])
	for k, column := range g {
		var highs Op
		for i, pair := range column {
			high, low := halves(pair[0], pair[1])
			sum = f.apply(minus, sum, low)
			if i > 0 {
				high = f.apply(plus, highs, high)
			}
			highs = high
		}
		if k < 5 {
			f.put(f.lower[k], sum)
		} else {
			z[k-5] = f.plus19Times(f.lower[k-5], sum)
		}
		if highs != nil {
			sum = f.apply(plus, highs, highs)
		}
		if k < 4 {
			sum = f.with(plus, sum, corrections[k+1])
		}
	}
	return z
}

// plus19Times returns x + 19·y, for a y that is too long for the multiplier.
func (f fused) plus19Times(x, y Op) Op {
	thrice := f.apply(plus, f.apply(plus, y, x), f.apply(plus, y, y))
	return f.apply(plus, thrice, f.apply(shiftLeft, y, Imm(4)))
}
