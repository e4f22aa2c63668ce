// Command asm generates the AVX-512 IFMA kernels of package ifma, whose file
// kernels.go declares them and states their contracts.
//
// No kernel branches on, or forms an address from, anything but lengths and
// repeat counts, and no instruction that touches memory is masked. Only
// pointGather and pointScatter follow pointers that the caller chose.
package main

import (
	"strings"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// Sizes in bytes of one limb, one field element and one point, in eight lanes.
const (
	limbSize  = 64
	feSize    = 5 * limbSize
	pointSize = 4 * feSize
)

func main() {
	ConstraintExpr("!purego")
	constants()
	fieldKernels()
	pointKernels()
	quadKernel()
	tableKernels()
	Generate()
}

// kernel emits a function. Pointers are declared untyped here, as only their
// names and sizes matter; go vet checks those against kernels.go.
func kernel(name, parameters string, body func()) {
	TEXT(name, NOSPLIT, "func("+strings.ReplaceAll(parameters, "*", "*byte")+")")
	body()
	VZEROUPPER()
	RET()
}

func integer(name string) Register { return Load(Param(name), GP64()) }
func pointer(name string) Mem      { return Mem{Base: integer(name)} }

// repeat runs body as many times as the named parameter says, at least once.
func repeat(label, count string, body func()) {
	left := integer(count)
	Label(label)
	body()
	DECQ(left)
	JNZ(LabelRef(label))
}

// forEach walks n steps along the named arrays, whose items have the given size.
func forEach(label string, size int, names []string, body func(at []Mem)) {
	at := make([]Mem, len(names))
	for i, name := range names {
		at[i] = pointer(name)
	}
	repeat(label, "n", func() {
		body(at)
		for _, m := range at {
			ADDQ(U32(size), m.Base)
		}
	})
}

// laneMask returns a mask register with the given bits.
func laneMask(bits uint8) Register {
	r, k := GP32(), K()
	MOVL(U32(bits), r)
	KMOVB(r, k)
	return k
}
