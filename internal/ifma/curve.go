//go:build amd64 && !purego

package ifma

import (
	"iter"
	"sync"

	"golang.org/x/sys/cpu"
)

// Supported reports whether this CPU can run the kernels.
func Supported() bool {
	x := &cpu.X86
	return x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512BW && x.HasAVX512VL && x.HasAVX512IFMA
}

// A Curve does the arithmetic, and owns the scratch memory for it. The zero
// value is ready, and safe for concurrent use. Vectors must not be empty.
type Curve struct{ pool sync.Pool }

const (
	// Two batches of points hide each other's latency, and three tables fit in L1.
	pointBatches = len(table{}[0])
	// A chain of squarings needs three batches to hide its latency.
	fieldBatches = 4
	// The one-way map, the longest formula, has fewer intermediate values than this.
	fieldValues = 80
)

// A workspace is large and free of pointers, so Go aligns it to a page. Speed
// depends on that, but correctness does not.
type workspace struct {
	p, partials [lanes]points
	e           [lanes]extended
	q           [pointBatches]addends
	table       table
	rows        [lanes]addends
	values      [fieldValues]wide
	spare       Point // takes the lanes that a batch does not fill
}

func (c *Curve) workspace() *workspace {
	if w, ok := c.pool.Get().(*workspace); ok {
		return w
	}
	return new(workspace)
}

func batches(n int) int { return (n + lanes - 1) / lanes }

// chunks cuts n values into ranges of whole batches, at most limit in each and
// as even as can be, so that no batch is left to run alone.
func chunks(n, limit int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		total := batches(n)
		parts := (total + limit - 1) / limit
		cut := func(part int) int { return min(n, total*part/parts*lanes) }
		for part := range parts {
			if !yield(cut(part), cut(part+1)) {
				return
			}
		}
	}
}
