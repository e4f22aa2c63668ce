package modp

import (
	"math/big"
	"sync"
)

// A block is one or more numbers modulo p in Montgomery form, one in each lane,
// with their limbs interleaved.
type block []uint64

// An element is a block of one lane. It is never written once it has been returned.
type element = block

const maxLanes = 8

// A kernel is constant-time arithmetic on blocks of one shape, lane by lane.
// The result of a product may alias its operands.
type kernel interface {
	shape() shape
	mul(z, x, y block)
	square(z, x block)
	// scan sets z to the block at a secret index, in a table of 2^expWidth.
	scan(z block, table blocks, index uint64)
}

// A field is the kernel for elements. It is safe for concurrent use.
type field interface {
	kernel
	// path is the value of Info.Path.
	path() string
	// layout says how an element holds its value.
	layout() radix
	// newBatcher returns the widest kernel, for one goroutine's use.
	newBatcher() batcher
}

// A path makes the field for one of the three primes.
type path func(p *big.Int) field

// paths returns those that this build and CPU can run, fastest first.
func paths() []path { return append(vectorPaths(), portablePaths()...) }

func fastest(p *big.Int) field { return paths()[0](p) }

// A batcher is a kernel whose lanes can look up different entries of one table.
type batcher interface {
	kernel
	// pick sets each lane of z to the number at its secret index. The table is a
	// multiple of 16 numbers, counted along the lanes of each block in turn.
	pick(z block, table blocks, indices *[maxLanes]uint64)
	// gatherVarTime is pick for public indices, in a table with one number in each block.
	gatherVarTime(z block, table blocks, indices *[maxLanes]uint64)
}

// A shape is the layout of a block.
type shape struct{ lanes, limbs int }

func (s shape) words() int { return s.lanes * s.limbs }

// worthFilling reports whether n numbers are faster in a block than one by one.
func (s shape) worthFilling(n int) bool { return 4*n >= 3*s.lanes }

// put copies e into a lane of z.
func (s shape) put(z block, lane int, e element) {
	for i, limb := range e[:s.limbs] {
		z[i*s.lanes+lane] = limb
	}
}

// fill copies e into every lane of z.
func (s shape) fill(z block, e element) {
	for lane := range s.lanes {
		s.put(z, lane, e)
	}
}

// get copies a lane of x into e.
func (s shape) get(e element, x block, lane int) {
	for i := range e[:s.limbs] {
		e[i] = x[i*s.lanes+lane]
	}
}

// blocks is an array of blocks of one size, end to end.
type blocks struct {
	words []uint64
	size  int
}

func (b blocks) len() int { return len(b.words) / b.size }

func (b blocks) at(i int) block { return b.words[i*b.size : (i+1)*b.size : (i+1)*b.size] }

// cut returns the first n blocks, and the rest.
func (b blocks) cut(n int) (first, rest blocks) {
	return blocks{b.words[:n*b.size], b.size}, blocks{b.words[n*b.size:], b.size}
}

// A pool lends working memory, which would otherwise be most of a deal's garbage.
// Go's allocator puts arrays of these sizes on cache-line boundaries; the kernels
// are faster for that, but do not depend on it.
type pool struct{ free sync.Pool }

// borrow returns n blocks of zeros, and the function that wipes and returns them.
func (p *pool) borrow(s shape, n int) (b blocks, release func()) {
	size := n * s.words()
	memory, _ := p.free.Get().(*[]uint64)
	if memory == nil || len(*memory) < size {
		memory = new(make([]uint64, size))
	}
	words := (*memory)[:size:size]
	return blocks{words, s.words()}, func() {
		clear(words)
		p.free.Put(memory)
	}
}

// cheapest returns the window width in [from, to] that has the least cost.
func cheapest(from, to int, cost func(width int) int) int {
	best := from
	for width := from + 1; width <= to; width++ {
		if cost(width) < cost(best) {
			best = width
		}
	}
	return best
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
