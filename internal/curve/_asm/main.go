// Command asm generates the kernels of package curve for AVX-512 IFMA, AVX2 and
// WebAssembly. That package's file kernels.go states their contracts.
//
// The point formulas are written once, in formulas.go, over a [field] for each
// kind of multiplier and a [machine] for each instruction set.
//
// No kernel branches on, or forms an address from, anything but lengths and
// repeat counts, and no instruction that touches memory is masked. Only Gather
// and Scatter follow pointers that the caller chose, and AddListed its public items.
package main

import (
	"log"
	"math/big"
	"os"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func main() {
	ConstraintExpr("!purego")
	ifmaKernels()
	avx2Kernels()
	Generate()
	if err := os.WriteFile("../kernels_wasm.s", wasmKernels(), 0o666); err != nil {
		log.Fatal(err)
	}
}

// A machine emits the functions and loops of one instruction set.
type machine interface {
	// kernel emits a function. Pointers are declared as a bare *, since only their
	// names and sizes matter; go vet checks those against the declarations in Go.
	kernel(name, parameters string, body func())
	// repeat runs body as many times as the named parameter says, at least once.
	repeat(count string, body func())
	// walk loads the named pointers into registers that body may change.
	walk(names []string, body func(at []Mem))
	// advance moves a pointer forwards.
	advance(pointer Mem, bytes int)
}

// A field emits arithmetic modulo p = 2^255 − 19, in every lane. Its methods
// leave their arguments intact. The bounds on loose limbs are those on amd64;
// [floating] has its own.
type field interface {
	// mul returns x·y, loose, for limbs below 2^52. Its own are below 293·2^52,
	// or 805·2^52 if they are biased.
	mul(x, y fe) fe
	// square returns x², as mul would, for a carried x.
	square(x fe) fe
	// add returns x + y, loose.
	add(x, y fe) fe
	// biased returns x + 2^10·p, whose limbs exceed those of any plain product.
	biased(x fe) fe
	// biasing returns the field whose products are already biased, which costs nothing.
	biasing() field
	// sub returns x − y, loose, for a biased x. No limb of y may exceed 2^61 − 2^15.
	sub(x, y fe) fe
	// carry returns a loose x carried. A limb passes on less than 2^13, and 19·2^13 < 2^18.
	carry(x fe) fe
	// timesTwoD returns 2d·x, as mul would, for the curve's constant d.
	timesTwoD(x fe) fe
	// keep returns a product in a place where it can wait through the next one.
	keep(x fe) fe
	store(dst, x fe)
}

// An fe is five limbs of radix 2^51, in registers or in memory.
//
// It is "carried" if every limb is below 2^51 + 2^18, and "loose" if they only
// fit in 64 bits. A product's operands must stay below 2^52, and the sum of two
// carried limbs can reach that. So formulas add and subtract loose products,
// and carry once, just before the next multiplication.
type fe [5]Op

const limbMask = 1<<51 - 1

func limbwise(limb func(i int) Op) (z fe) {
	for i := range z {
		z[i] = limb(i)
	}
	return z
}

// timesP returns the limbs of k·p.
func timesP(k uint64) [5]uint64 {
	return [5]uint64{k * (limbMask - 18), k * limbMask, k * limbMask, k * limbMask, k * limbMask}
}

// twoDLimbs returns the limbs of 2d, where d = −121665/121666.
func twoDLimbs() (limbs [5]uint64) {
	p := new(big.Int).Lsh(big.NewInt(1), 255)
	p.Sub(p, big.NewInt(19))
	x := new(big.Int).ModInverse(big.NewInt(121666), p)
	x.Mul(x, big.NewInt(-2*121665)).Mod(x, p)
	for i := range limbs {
		limbs[i] = new(big.Int).And(x, big.NewInt(limbMask)).Uint64()
		x.Rsh(x, 51)
	}
	return limbs
}

// A layout is the number of lanes, which fixes where limbs lie in memory.
type layout int

func (l layout) limbSize() int  { return 8 * int(l) }
func (l layout) feSize() int    { return 5 * l.limbSize() }
func (l layout) pointSize() int { return 4 * l.feSize() }

// entrySize is the distance between the entries of a table, which holds three batches.
func (l layout) entrySize() int { return 3 * l.pointSize() }

// element returns the field element at m.
func (l layout) element(m Mem) fe {
	return limbwise(func(i int) Op { return m.Offset(i * l.limbSize()) })
}

// A point is four coordinates in memory.
type point [4]fe

func (l layout) point(m Mem) (p point) {
	for i := range p {
		p[i] = l.element(m.Offset(i * l.feSize()))
	}
	return p
}

func (p point) coordinates() (a, b, c, d fe) { return p[0], p[1], p[2], p[3] }

// A target is all that the shared kernels need to know about one kind of CPU.
type target struct {
	machine
	layout
	// newField is called at the start of each kernel.
	newField func() field
}

// forEach takes n steps along the named arrays, whose items have the given size.
func (t target) forEach(size int, names []string, body func(at []Mem)) {
	t.walk(names, func(at []Mem) {
		t.repeat("n", func() {
			body(at)
			for _, pointer := range at {
				t.advance(pointer, size)
			}
		})
	})
}

// forEachPair is forEach for a function from points to points.
func (t target) forEachPair(f field, dst, src string, stage func(f field, dst, src point)) {
	t.forEach(t.pointSize(), []string{dst, src}, func(at []Mem) { stage(f, t.point(at[0]), t.point(at[1])) })
}
