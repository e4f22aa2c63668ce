package curve

import (
	"iter"
	"sync"

	"filippo.io/edwards25519"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/signed"
)

// A Curve does the arithmetic on one path, and owns the scratch memory for it. It
// is safe for concurrent use. Vectors must not be empty, and exponents are below
// the order of ristretto255.
type Curve interface {
	// Path names the kernels.
	Path() string
	// Lanes returns how many values a kernel works on at once.
	Lanes() int

	// Generator returns the base point of edwards25519.
	Generator() Point
	// Add returns p + q.
	Add(p, q Point) Point
	// Exp sets dst[i] = k·src[i].
	Exp(dst, src []Point, k group.Scalar)
	// ExpGenerator returns k times the generator.
	ExpGenerator(k group.Scalar) Point
	// MultiExp returns Σ k[i]·bases[i], as an element of ristretto255. It may add the
	// order to an exponent, so it is not for the points of DecodeEdwards.
	MultiExp(bases []Point, k group.Scalars) Point
	// VarTimeMultiExp is MultiExp for public inputs.
	VarTimeMultiExp(bases []Point, k group.Scalars) Point
	// Precompute keeps public bases, and builds their tables when they are first used.
	Precompute(bases []Point) group.Table[Point]

	// Equal reports whether p and q are the same element of ristretto255.
	Equal(p, q Point) bool
	// Decode parses 32 bytes for each element of ristretto255, and reports whether
	// all were valid. Its running time may depend on b.
	Decode(dst []Point, b []byte) bool
	// Encode writes 32 bytes for each element of ristretto255.
	Encode(dst []byte, src []Point)
	// Derive is ristretto255's one-way map, from 64 uniform bytes for each point.
	Derive(dst []Point, uniform []byte)

	// DecodeEdwards parses a public point of edwards25519, whatever its order. It accepts
	// exactly what crypto/ed25519 does as a key.
	DecodeEdwards(b [32]byte) (p Point, ok bool)
	// HasSmallOrder reports whether the order of p divides 8.
	HasSmallOrder(p Point) bool
	// NewComb returns the comb of p.
	NewComb(p Point) *Comb
	// ExpBase is ExpGenerator for a scalar of Ed25519.
	ExpBase(k edwards25519.Scalar) Point
	// VarTimeDoubleExp returns s times the generator, plus k times the comb's point.
	VarTimeDoubleExp(s, k edwards25519.Scalar, comb *Comb) Point
	// EncodeEdwards writes 32 bytes for each point of edwards25519, as in RFC 8032.
	EncodeEdwards(dst []byte, src []Point)
}

// Fastest returns the fastest path that this CPU and build can run. The whole process
// shares it, so that a thousand seats do not each keep 200 kB of scratch memory. It holds
// nothing else but multiples of the generator.
func Fastest() Curve { return fastest() }

var fastest = sync.OnceValue(func() Curve { return All()[0] })

// All returns every path that this CPU and build can run, the fastest first.
func All() []Curve { return append(generated(), newPath(portableKernels())) }

// A path is a [Curve] on the kernels for batches of L.
type path[L lanes] struct {
	kernels   *kernels[L]
	pool      sync.Pool
	generator func() *fixed[L] // the teeth of its comb
}

func newPath[L lanes](k *kernels[L]) *path[L] {
	c := &path[L]{kernels: k}
	c.pool.New = func() any { return newWorkspace(k) }
	c.generator = sync.OnceValue(func() *fixed[L] { return c.newFixed(c.NewComb(c.Generator())[:]) })
	return c
}

func (c *path[L]) Path() string { return c.kernels.path }
func (c *path[L]) Lanes() int   { return laneCount[L]() }

func (c *path[L]) workspace() *workspace[L] { return c.pool.Get().(*workspace[L]) }

const (
	// Two batches of points hide each other's latency, and three tables fit in L1.
	pointBatches = len(table[single]{}[0])
	// A chain of squarings needs three batches to hide its latency.
	fieldBatches = 4
	// The one-way map, the longest formula, has fewer intermediate values than this.
	fieldValues = 80
	// A word of digits serves this many batches.
	digitBatches = 8
)

// A workspace is the scratch memory of one operation. Whatever a kernel gets a
// pointer to lives here, since Go would otherwise move it to the heap on each call.
type workspace[L lanes] struct {
	*kernels[L]
	*aligned[L]
	// These have a batch for every window of an exponent.
	partials []points[L]
	e        []extended[L]
	q        []addends[L]

	// The columns of the current formula have this many batches, and have used this many values.
	columnBatches, valuesUsed int

	sliding slidingScratch[L]
	bundles bundleScratch[L]
	recoded signed.Digits // of the current term
	singles [maxLanes]*Point
	chosen  [digitBatches][maxLanes]*Point // buckets
	parts   [maxLanes]Point
	spare   Point // takes the lanes that a batch does not fill
	set     laneSet
}

// aligned is large and free of pointers, so Go aligns it to a cache line or more.
// Speed depends on that, but correctness does not.
type aligned[L lanes] struct {
	p         [digitBatches]points[L]
	table     table[L]
	rows      [tableSize]addends[L] // those of one batch of bases
	values    [fieldValues]wide[L]
	constants [constantCount]wide[L]
	digits    L
	quad      quad
	addend    quad
}

func newWorkspace[L lanes](k *kernels[L]) *workspace[L] {
	n := batches[L](maxWindows)
	w := &workspace[L]{
		kernels: k, aligned: new(aligned[L]),
		partials: make([]points[L], n), e: make([]extended[L], n), q: make([]addends[L], n),
	}
	for name, value := range constantWords {
		l := k.form.limbs(value)
		for i := range fieldBatches * laneCount[L]() {
			column[L]{w, &w.constants[name]}.set(i, &l)
		}
	}
	return w
}

// chunks cuts n values into ranges of whole batches, at most limit in each and
// as even as can be, so that no batch is left to run alone.
func chunks[L lanes](n, limit int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		total := batches[L](n)
		parts := (total + limit - 1) / limit
		cut := func(part int) int { return min(n, total*part/parts*laneCount[L]()) }
		for part := range parts {
			if !yield(cut(part), cut(part+1)) {
				return
			}
		}
	}
}
