package main

import (
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const eightLanes layout = 8

// Addresses of constants. Those of five limbs are stored as five words.
var one, two, eight, oneToEight, nineteen, lowByte, low51, twoP, twoD Mem

// biasOver[k] is the address of the bias divided by 2^k.
var biasOver [3]Mem

func ifmaKernels() {
	limbs := func(name string, x [5]uint64) Mem { return data(name, x[:]...) }
	one, two, eight, nineteen = data("one", 1), data("two", 2), data("eight", 8), data("nineteen", 19, 2*19, 4*19)
	oneToEight = data("oneToEight", 1, 2, 3, 4, 5, 6, 7, 8)
	lowByte, low51 = data("lowByte", 0xff), data("low51", limbMask)
	twoP, twoD = limbs("twoP", timesP(2)), limbs("twoD", twoDLimbs())
	for k, name := range []string{"bias", "halfBias", "quarterBias"} {
		biasOver[k] = limbs(name, timesP(1<<10>>k))
	}

	m := &x86{prefix: "ifma"}
	t := target{m, eightLanes, func() field { return newIFMA(ZMM) }}
	t.fieldKernels()
	t.pointKernels()
	ifmaLaneKernels(t)
	ifmaTableKernels(t)
	m.quadKernels(func() quadField { return newAlone(YMM) })
	m.kernel("SquareOne", "z *, times int", func() {
		f, stored := newAlone(ZMM), t.element(pointer("z"))
		z := f.load(stored)
		m.repeat("times", func() { f.store(z, f.carry(f.square(z))) })
		f.store(stored, z)
	})
	m.moveKernels(eightLanes, transposeEight)
}

// ifma is the [field] of AVX-512 IFMA, in vectors of one width. Its multiplier
// takes whole limbs, and ignores their bits from 2^52 up.
type ifma struct {
	vector func() VecVirtual
	mask   Op
	// alone is set where each product must wait for the one before. Short chains of
	// instructions then matter more than few.
	alone bool
	// withBias makes the sums of a product start from the bias, and not from zero.
	withBias bool
	// meanwhile, if set, is called after each instruction that multiplies two limbs.
	meanwhile func()
}

func newIFMA(vector func() VecVirtual) ifma {
	f := ifma{vector: vector}
	f.mask = f.broadcast(low51)
	return f
}

func newAlone(vector func() VecVirtual) ifma {
	f := newIFMA(vector)
	f.alone = true
	return f
}

func (f ifma) broadcast(word Mem) Op {
	r := f.vector()
	VPBROADCASTQ(word, r)
	return r
}

// zero cancels a register that is already set, since avo would take a new one
// for an input and keep it alive from the start of the kernel.
func (f ifma) zero() Op { return f.apply(VPXORQ, f.mask, f.mask) }

// apply returns a new register that holds the result of an instruction.
func (f ifma) apply(instruction func(...Op), operands ...Op) Op {
	r := f.vector()
	instruction(append(operands, r)...)
	return r
}

func (f ifma) constant(m Mem) fe {
	return limbwise(func(i int) Op { return f.broadcast(m.Offset(8 * i)) })
}

// load returns x in registers.
func (f ifma) load(x fe) fe {
	if !IsMem(x[0]) {
		return x
	}
	return limbwise(func(i int) Op { return f.apply(VMOVDQU64, x[i]) })
}

func (f ifma) store(dst, x fe) {
	x = f.load(x)
	for i := range x {
		VMOVDQU64(x[i], dst[i])
	}
}

func (f ifma) add(x, y fe) fe {
	x = f.load(x)
	return limbwise(func(i int) Op { return f.apply(VPADDQ, y[i], x[i]) })
}

func (f ifma) biased(x fe) fe {
	x = f.load(x)
	return limbwise(func(i int) Op { return f.apply(VPADDQ_BCST, biasOver[0].Offset(8*i), x[i]) })
}

func (f ifma) biasing() field {
	f.withBias, f.alone = true, false // each column must start only once
	return f
}

func (f ifma) sub(x, y fe) fe {
	x = f.load(x)
	return limbwise(func(i int) Op { return f.apply(VPSUBQ, y[i], x[i]) })
}

// keep has nothing to do, with 32 registers.
func (ifma) keep(x fe) fe { return x }

func (f ifma) timesTwoD(x fe) fe { return f.mul(x, f.constant(twoD)) }

// negate replaces the carried x with 2p − x in the lanes of k, and returns it.
// Those limbs are not carried, but they are below 2^52, which is enough to multiply.
func (f ifma) negate(x fe, k Register) fe {
	first, others := f.broadcast(twoP), f.broadcast(twoP.Offset(8))
	for i, limb := range (fe{first, others, others, others, others}) {
		VPSUBQ(x[i], limb, k, x[i])
	}
	return x
}

func (f ifma) carry(x fe) fe {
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

// mul returns x·y, loose, for limbs below 2^52. Before any bias, the fullest limb is the
// first, with 1 + 19·(4 + 2·5) = 267 halves. With carried operands the high halves are
// near 2^50, and every limb is below 2^59.
func (f ifma) mul(x, y fe) fe {
	x, y = f.load(x), f.load(y)
	var terms []term
	for i := range x {
		for j := range y {
			terms = append(terms, halves(x[i], y[j], i+j, 0)...)
		}
	}
	return f.sum(terms)
}

func (f ifma) square(x fe) fe {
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

// between emits some products, with other jobs slipped in at the given distance, which is
// counted in multiplications. The CPU looks too few instructions ahead to find such overlaps.
func (f ifma) between(jobs []func(), distance int, products func(f field)) {
	count := 0
	f.meanwhile = func() {
		if count++; count%distance == 0 && len(jobs) > 0 {
			jobs[0]()
			jobs = jobs[1:]
		}
	}
	products(f)
	if len(jobs) > 0 {
		panic("the products are too few for the jobs")
	}
}

// start returns the register to which the first term of a column is added.
func (f ifma) start(first term) Op {
	if !f.withBias || first.column >= 5 {
		return f.zero()
	}
	return f.broadcast(biasOver[first.shift].Offset(8 * first.column))
}

// sum adds up ten columns, by Horner's rule on the shifts, and folds the upper
// five into the lower with 2^255 = 19.
func (f ifma) sum(terms []term) fe {
	// A column has yet to be shifted left by so many bits. That is put off until a smaller
	// term comes, and if none comes to an upper column, it is left to the fold.
	var columns [10]Op
	var owed [10]int
	settle := func(i, shift int) {
		switch by := owed[i] - shift; {
		case columns[i] == nil || by == 0:
		case by == 1:
			VPADDQ(columns[i], columns[i], columns[i])
		default:
			VPSLLQ(Imm(uint64(by)), columns[i], columns[i])
		}
		owed[i] = shift
	}
	for shift := 2; shift >= 0; shift-- {
		now := slices.DeleteFunc(slices.Clone(terms), func(t term) bool { return t.shift != shift })
		for _, t := range now {
			settle(t.column, shift)
		}
		sums := &columns
		if f.alone {
			sums = new([10]Op)
		}
		for _, t := range now {
			if sums[t.column] == nil {
				sums[t.column] = f.start(t)
			}
			t.half(t.x, t.y, sums[t.column])
			if f.meanwhile != nil {
				f.meanwhile()
			}
		}
		for i, sum := range sums {
			if columns[i] == nil {
				columns[i] = sum
			} else if sum != nil && f.alone {
				VPADDQ(sum, columns[i], columns[i])
			}
		}
	}
	return limbwise(func(i int) Op {
		settle(i, 0)
		lower, upper := columns[i], columns[i+5]
		VPMULLQ_BCST(nineteen.Offset(8*owed[i+5]), upper, upper)
		VPADDQ(upper, lower, lower)
		return lower
	})
}
