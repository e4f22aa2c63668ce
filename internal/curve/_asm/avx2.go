package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

const four layout = 4

func avx2Kernels() {
	m := &avx2{x86: x86{prefix: "avx2"}, constants: map[uint64]Mem{}}
	t := target{m, four, func() field { return m.newField() }}
	t.fieldKernels()
	t.pointKernels()
	t.lookUpKernels(wordField{m}, m.rowReader)
	m.pickSum(t)
	m.quadKernels(func() quadField { return avx2Quad{m.newField()} })
	m.moveKernels(four, m.transpose)
	for _, value := range m.values {
		data(constantName(value), value, value, value, value)
	}
}

// avx2 implements [words] in four lanes.
type avx2 struct {
	x86
	constants map[uint64]Mem
	values    []uint64 // of the constants, in the order of first use
	frame     Mem
}

// newField gives the kernel a frame that is aligned, as Go's stack is not, so that
// no slot straddles two cache lines.
func (m *avx2) newField() fused {
	m.frame = Mem{Base: GP64()}
	LEAQ(AllocLocal(32).Offset(31), m.frame.Base)
	ANDQ(I8(-32), m.frame.Base)
	return newFused(wordField{m})
}

func (m *avx2) slot() Op {
	slot := m.frame
	AllocLocal(32)
	m.frame = m.frame.Offset(32)
	return slot
}

func constantName(value uint64) string { return fmt.Sprintf("four%x", value) }

func (m *avx2) constant(value uint64) Op {
	if _, known := m.constants[value]; !known {
		m.constants[value] = NewDataAddr(NewStaticSymbol(constantName(value)), 0)
		m.values = append(m.values, value)
	}
	return m.constants[value]
}

// result returns a new register that holds the result of an instruction.
func result(instruction func(...Op), operands ...Op) Op {
	r := YMM()
	instruction(append(operands, r)...)
	return r
}

// variadic adapts an instruction of three operands to [result].
func variadic(instruction func(a, b, c Op)) func(...Op) {
	return func(ops ...Op) { instruction(ops[0], ops[1], ops[2]) }
}

func (*avx2) parameter(name string) Op {
	word := XMM()
	VMOVQ(integer(name), word)
	return result(VPBROADCASTQ, word)
}

func (*avx2) fetch(x Op) Op {
	if !IsMem(x) {
		return x
	}
	r := YMM()
	VMOVDQU(x, r)
	return r
}

func (m *avx2) put(dst, x Op) { VMOVDQU(m.fetch(x), dst) }

func (m *avx2) apply(op operator, x, y Op) Op {
	instructions := [...]func(...Op){
		plus: VPADDQ, minus: VPSUBQ, times: VPMULUDQ, shiftLeft: VPSLLQ, shiftRight: VPSRLQ,
		and: variadic(VPAND), or: variadic(VPOR), xor: variadic(VPXOR), floatPlus: VADDPD,
	}
	return result(instructions[op], y, m.fetch(x))
}

// rowReader reads a row, which is two batches.
func (m *avx2) rowReader(f wordField, row Mem) reader {
	return func(size Op) func(coordinate, i int) Op { return m.permuter(row, 2, f.with(plus, size, 3), 1) }
}

// permuter loads all of some batches, and chooses by permuting registers. The entries
// are numbered from 4·first, and any other number gives 0.
func (m *avx2) permuter(table Mem, batches int, entry Op, first int) func(coordinate, i int) Op {
	// VPERMD moves halves of words, and looks at three bits of each index.
	f := wordField{m}
	even := f.apply(shiftLeft, entry, Imm(1))
	index := f.apply(or, even, f.apply(shiftLeft, f.with(plus, even, 1), Imm(32)))
	batch, wanted := f.apply(shiftRight, entry, Imm(2)), make([]Op, batches)
	for b := range wanted {
		wanted[b] = f.equals(batch, first+b)
	}
	return func(coordinate, i int) Op {
		from := func(b int) Op {
			limb := four.point(table.Offset(b * four.pointSize()))[coordinate][i]
			return f.apply(and, result(VPERMD, m.fetch(limb), index), wanted[b])
		}
		kept := from(0)
		for b := 1; b < batches; b++ {
			kept = f.apply(or, kept, from(b))
		}
		return kept
	}
}

// pickSum emits the look-up in a bundle's table, which is four batches.
func (m *avx2) pickSum(t target) {
	t.kernel("PickSum", "q *, n int, t, c *", func() {
		f, table, choices := wordField{m}, pointer("t"), m.fetch(pointer("c"))
		t.forEach(t.pointSize(), []string{"q"}, func(at []Mem) {
			negative := f.mask(f.with(and, f.apply(shiftRight, choices, Imm(7)), 1))
			f.putSigned(t.point(at[0]), negative, m.permuter(table, 4, f.with(and, choices, 15), 0))
			VPSRLQ(Imm(8), choices, choices)
		})
	})
}

func (m *avx2) transpose(from, to func(row int) Mem) {
	var pairs [4]Op
	for i := 0; i < 4; i += 2 {
		a, b := m.fetch(from(i)), m.fetch(from(i+1))
		pairs[i], pairs[i+1] = result(VPUNPCKLQDQ, b, a), result(VPUNPCKHQDQ, b, a)
	}
	const lowHalves, highHalves = 0x20, 0x31
	for i := range 4 {
		row := YMM()
		VPERM2I128(Imm([]uint64{lowHalves, highHalves}[i/2]), pairs[i%2+2], pairs[i%2], row)
		m.put(to(i), row)
	}
}

// avx2Quad is a [quadField].
type avx2Quad struct{ fused }

func (avx2Quad) permute(x fe, order uint64) fe {
	return limbwise(func(i int) Op { return result(VPERMQ, Imm(order), x[i]) })
}

func (avx2Quad) only(lanes uint8, instruction func(...Op), z, x fe) {
	var halves uint64
	for lane := range 4 {
		halves |= uint64(lanes>>lane&1) * 3 << (2 * lane)
	}
	for i := range z {
		VPBLENDD(Imm(halves), result(instruction, x[i], z[i]), z[i], z[i])
	}
}
