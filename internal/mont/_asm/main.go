// Command asm generates the kernels of package mont for amd64. They need the
// instructions MULX, ADCX and ADOX, which multiply and add without upsetting other carries.
//
// No branch or address depends on anything but a length.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("!purego")

	TEXT("adxMul4", NOSPLIT, "func(z, x, y, m *[4]uint64, neg uint64)")
	x, y, m, s := pointer("x"), pointer("y"), pointer("m"), newSum()
	for i := range 4 {
		MOVQ(x.Offset(8*i), RDX)
		s.addMultiple(y)
		s.dropLowest(m)
	}
	s.reduce(m)
	s.store(pointer("z"))

	TEXT("adxDivide4", NOSPLIT, "func(z, x, m *[4]uint64, neg uint64)")
	x, m, s = pointer("x"), pointer("m"), newSum()
	for i := range 4 {
		MOVQ(x.Offset(8*i), s[i])
	}
	for range 4 {
		s.dropLowest(m)
	}
	s.store(pointer("z"))

	addMul()
	Generate()
}

// addMul emits z += x·y for a word x, eight words at a time. Two plain chains of carries, one
// after the other, are faster here than ADCX and ADOX side by side.
func addMul() {
	TEXT("adxAddMul", NOSPLIT, "func(z, y *uint64, x uint64, words int) (carry uint64)")
	z, y, left, carry := pointer("z"), pointer("y"), Load(Param("words"), GP64()), zero()
	Load(Param("x"), RDX)
	Label("next")
	var product [8]Register
	passed, add := carry, ADDQ
	for j := range product {
		high := GP64()
		product[j] = GP64()
		MULXQ(y.Offset(8*j), product[j], high)
		add(passed, product[j])
		passed, add = high, ADCQ
	}
	ADCQ(Imm(0), passed)
	add = ADDQ
	for j, word := range product {
		add(z.Offset(8*j), word)
		MOVQ(word, z.Offset(8*j))
		add = ADCQ
	}
	ADCQ(Imm(0), passed)
	MOVQ(passed, carry)
	ADDQ(Imm(64), z.Base)
	ADDQ(Imm(64), y.Base)
	SUBQ(Imm(8), left)
	JNZ(LabelRef("next"))
	Store(carry, Return("carry"))
	RET()
}

func pointer(name string) Mem { return Mem{Base: Load(Param(name), GP64())} }

// zero returns a new register that holds 0, and leaves the flags alone.
func zero() Register {
	r := GP64()
	MOVL(U32(0), r.As32())
	return r
}

// A sum is six words in registers, the lowest first.
type sum [6]Register

func newSum() *sum { return &sum{zero(), zero(), zero(), zero(), zero(), zero()} }

// addMultiple adds RDX times the four words at y.
func (s *sum) addMultiple(y Mem) {
	low, high, nothing := GP64(), GP64(), zero()
	TESTQ(nothing, nothing) // which clears both carries
	for j := range 4 {
		MULXQ(y.Offset(8*j), low, high)
		ADCXQ(low, s[j])
		ADOXQ(high, s[j+1])
	}
	ADCXQ(nothing, s[4])
	ADCXQ(nothing, s[5])
	ADOXQ(nothing, s[5])
}

// dropLowest adds the multiple of m that clears the lowest word, and divides by 2^64.
func (s *sum) dropLowest(m Mem) {
	Load(Param("neg"), RDX)
	IMULQ(s[0], RDX)
	s.addMultiple(m)
	*s = sum{s[1], s[2], s[3], s[4], s[5], zero()}
}

// reduce brings the sum from [0, 2m) to [0, m).
func (s *sum) reduce(m Mem) {
	var difference [4]Register
	subtract := SUBQ
	for j := range difference {
		difference[j] = GP64()
		MOVQ(s[j], difference[j])
		subtract(m.Offset(8*j), difference[j])
		subtract = SBBQ
	}
	SBBQ(Imm(0), s[4])
	for j := range difference {
		CMOVQCC(difference[j], s[j])
	}
}

// store writes the result, and returns.
func (s *sum) store(z Mem) {
	for j := range 4 {
		MOVQ(s[j], z.Offset(8*j))
	}
	RET()
}
