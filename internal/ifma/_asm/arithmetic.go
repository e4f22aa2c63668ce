package main

import (
	"math/big"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// An fe is five limbs of radix 2^51, in registers or in memory.
//
// It is "carried" if every limb is below 2^51 + 2^18, and "loose" if they only
// fit in 64 bits. IFMA ignores an operand's bits from 2^52 up, and the sum of two
// carried limbs can reach that. So formulas add and subtract loose products,
// and carry once, just before the next multiplication.
type fe [5]Op

const limbMask = 1<<51 - 1

// Addresses of constants. Those of five limbs are stored as five words.
var one, eight, oneToEight, nineteen, lowByte, low51, twoP, bias, twoD Mem

func constants() {
	words := func(name string, values ...uint64) Mem {
		m := GLOBL(name, RODATA|NOPTR)
		for i, v := range values {
			DATA(8*i, U64(v))
		}
		return m
	}
	timesP := func(name string, k uint64) Mem {
		return words(name, k*(limbMask-18), k*limbMask, k*limbMask, k*limbMask, k*limbMask)
	}
	one, eight, nineteen = words("one", 1), words("eight", 8), words("nineteen", 19)
	oneToEight = words("oneToEight", 1, 2, 3, 4, 5, 6, 7, 8)
	lowByte, low51 = words("lowByte", 0xff), words("low51", limbMask)
	twoP, bias = timesP("twoP", 2), timesP("bias", 1<<10)

	p := new(big.Int).Lsh(big.NewInt(1), 255)
	p.Sub(p, big.NewInt(19))
	x := new(big.Int).ModInverse(big.NewInt(121666), p)
	x.Mul(x, big.NewInt(-2*121665)).Mod(x, p)
	var limbs [5]uint64
	for i := range limbs {
		limbs[i] = new(big.Int).And(x, big.NewInt(limbMask)).Uint64()
		x.Rsh(x, 51)
	}
	twoD = words("twoD", limbs[:]...)
}

// A field emits arithmetic modulo p = 2^255 − 19 in vectors of one width.
// Methods leave their arguments intact, unless they say otherwise.
type field struct {
	vector func() VecVirtual
	mask   Op
}

func newField(vector func() VecVirtual) field {
	f := field{vector: vector}
	f.mask = f.broadcast(low51)
	return f
}

func (f field) broadcast(word Mem) Op {
	r := f.vector()
	VPBROADCASTQ(word, r)
	return r
}

// zero cancels a register that is already set, since avo would take a new one
// for an input and keep it alive from the start of the kernel.
func (f field) zero() Op { return f.apply(VPXORQ, f.mask, f.mask) }

// apply returns a new register that holds the result of an instruction.
func (f field) apply(instruction func(...Op), operands ...Op) Op {
	r := f.vector()
	instruction(append(operands, r)...)
	return r
}

func limbwise(limb func(i int) Op) (z fe) {
	for i := range z {
		z[i] = limb(i)
	}
	return z
}

// inMemory returns the eight-lane element at m.
func inMemory(m Mem) fe { return limbwise(func(i int) Op { return m.Offset(i * limbSize) }) }

func (f field) constant(m Mem) fe {
	return limbwise(func(i int) Op { return f.broadcast(m.Offset(8 * i)) })
}

// load returns x in registers.
func (f field) load(x fe) fe {
	if !IsMem(x[0]) {
		return x
	}
	return limbwise(func(i int) Op { return f.apply(VMOVDQU64, x[i]) })
}

func store(dst, x fe) {
	for i := range x {
		VMOVDQU64(x[i], dst[i])
	}
}

// add returns x + y, loose.
func (f field) add(x, y fe) fe {
	x = f.load(x)
	return limbwise(func(i int) Op { return f.apply(VPADDQ, y[i], x[i]) })
}

// sub returns x + 2^10·p − y, loose. No limb of y may exceed 2^61 − 2^15.
func (f field) sub(x, y fe) fe {
	x = f.load(x)
	return limbwise(func(i int) Op {
		z := f.apply(VPADDQ_BCST, bias.Offset(8*i), x[i])
		VPSUBQ(y[i], z, z)
		return z
	})
}

// negate replaces the carried x with 2p − x in the lanes of k, and returns it.
// Those limbs are not carried, but they are below 2^52, which is enough to multiply.
func (f field) negate(x fe, k Register) fe {
	first, others := f.broadcast(twoP), f.broadcast(twoP.Offset(8))
	for i, limb := range (fe{first, others, others, others, others}) {
		VPSUBQ(x[i], limb, k, x[i])
	}
	return x
}

// carry returns a loose x carried. A limb passes on less than 2^13, and 19·2^13 < 2^18.
func (f field) carry(x fe) fe {
	z := limbwise(func(i int) Op { return f.apply(VPANDQ, f.mask, x[i]) })
	VPMADD52LUQ_BCST(nineteen, f.apply(VPSRLQ, Imm(51), x[4]), z[0])
	for i := range 4 {
		VPADDQ(f.apply(VPSRLQ, Imm(51), x[i]), z[i+1], z[i+1])
	}
	return z
}

// A term is the low or high 52 bits of x·y, to be added 2^shift times to a column.
type term struct {
	half          func(...Op)
	x, y          Op
	column, shift int
}

// halves returns the terms of 2^shift·x·y. The high half has weight 2^52, which
// is twice the next column's.
func halves(x, y Op, column, shift int) []term {
	return []term{{VPMADD52LUQ, x, y, column, shift}, {VPMADD52HUQ, x, y, column + 1, shift + 1}}
}

// mul returns x·y, loose, for limbs below 2^52. The fullest limb is the first,
// with 1 + 19·(4 + 2·5) = 267 halves: below 2^61 − 2^15, as sub requires. With
// carried operands the high halves are near 2^50, and every limb is below 2^59.
func (f field) mul(x, y fe) fe {
	x, y = f.load(x), f.load(y)
	var terms []term
	for i := range x {
		for j := range y {
			terms = append(terms, halves(x[i], y[j], i+j, 0)...)
		}
	}
	return f.sum(terms)
}

// square returns x², with the bounds of mul.
func (f field) square(x fe) fe {
	x = f.load(x)
	var terms []term
	for i := range x {
		terms = append(terms, halves(x[i], x[i], 2*i, 0)...)
		for j := i + 1; j < len(x); j++ {
			terms = append(terms, halves(x[i], x[j], i+j, 1)...)
		}
	}
	return f.sum(terms)
}

// sum adds up ten columns, by Horner's rule on the shifts, and folds the upper
// five into the lower with 2^255 = 19.
func (f field) sum(terms []term) fe {
	var columns [10]Op
	for shift := 2; shift >= 0; shift-- {
		for _, column := range columns {
			if column != nil {
				VPADDQ(column, column, column)
			}
		}
		for _, t := range terms {
			if t.shift != shift {
				continue
			}
			if columns[t.column] == nil {
				columns[t.column] = f.zero()
			}
			t.half(t.x, t.y, columns[t.column])
		}
	}
	return limbwise(func(i int) Op {
		lower, upper := columns[i], columns[i+5]
		VPMULLQ_BCST(nineteen, upper, upper)
		VPADDQ(upper, lower, lower)
		return lower
	})
}
