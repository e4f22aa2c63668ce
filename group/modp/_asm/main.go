// Command _asm generates the AVX-512 IFMA and AVX2 kernels of package modp.
//
// A number is n limbs, of 52 bits for IFMA and 56 for AVX2. The kernels reduce by
// p+1, not p: as p ≡ −1 mod 2^64, the Montgomery digit m is the low limb itself, and
// adding m·p is dropping that limb and adding m·(p+1), whose own low limb is zero.
//
// No branch or address depends on anything but n and the length of a table. Only
// batchInterleave follows pointers that the caller chose.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	limbBits = 52
	lanes    = 8
	word     = 8            // bytes
	vector   = lanes * word // bytes
)

func main() {
	ConstraintExpr("!purego")
	batchProduct()
	batchSquare()
	batchReduce()
	for _, limbs := range []int{40, 60, 80} {
		singleMul(limbs)
	}
	scan()
	pick()
	interleave()
	avx2Mul()
	avx2Square()
	avx2BatchMul()
	avx2BatchSquare()
	avx2Pick()
	Generate()
}

func function(name, signature string, doc ...string) {
	framedFunction(name, signature, doc...)
	Attributes(NOSPLIT)
}

// framedFunction starts a function that may have to grow the stack.
func framedFunction(name, signature string, doc ...string) {
	TEXT(name, 0, signature)
	Pragma("noescape")
	Doc(doc...)
}

func ret() {
	VZEROUPPER()
	RET()
}

func integer(name string) Register { return Load(Param(name), GP64()) }

func pointer(name string) Mem { return Mem{Base: integer(name)} }

func constant(value uint64) Register {
	r := GP64()
	MOVQ(U64(value), r)
	return r
}

func clone(r Register) Register {
	c := GP64()
	MOVQ(r, c)
	return c
}

// offset returns a copy of r plus d.
func offset(r Register, d int) Register {
	c := GP64()
	LEAQ(Mem{Base: r, Disp: d}, c)
	return c
}

// cursor returns a copy of m that can advance without it.
func cursor(m Mem) Mem { return Mem{Base: clone(m.Base), Disp: m.Disp} }

func advance(m Mem, bytes int) { ADDQ(U32(bytes), m.Base) }

// loop emits body, to run while count, which falls by step each time, is positive.
func loop(label string, count Register, step int, body func()) {
	TESTQ(count, count)
	JLE(LabelRef(label + "_done"))
	Label(label)
	body()
	SUBQ(U8(step), count)
	JG(LabelRef(label))
	Label(label + "_done")
}

// A bank hands out one function's vector registers, each once.
type bank []VecPhysical

func newBank() *bank {
	return &bank{
		Z0, Z1, Z2, Z3, Z4, Z5, Z6, Z7, Z8, Z9, Z10, Z11, Z12, Z13, Z14, Z15,
		Z16, Z17, Z18, Z19, Z20, Z21, Z22, Z23, Z24, Z25, Z26, Z27, Z28, Z29, Z30, Z31,
	}
}

func (b *bank) take(n int) []VecPhysical {
	taken := (*b)[:n]
	*b = (*b)[n:]
	return taken
}

func (b *bank) one() VecPhysical { return b.take(1)[0] }

func zero(v VecPhysical) { VPXORQ(v, v, v) }

// splat sets every lane of v to a constant.
func splat(v VecPhysical, value uint64) { VPBROADCASTQ(constant(value), v) }

func load(to []VecPhysical, from Mem) {
	for i, v := range to {
		VMOVDQU64(from.Offset(i*vector), v)
	}
}

func store(to Mem, from []VecPhysical) {
	for i, v := range from {
		VMOVDQU64(v, to.Offset(i*vector))
	}
}
