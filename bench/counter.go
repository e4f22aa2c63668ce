package bench

import (
	"sync"
	"unsafe"

	"example.com/mentalpoker/group"
)

// Operations count the elements that the protocol passed to each kind of a
// group's methods. They do not depend on how the group does the work.
type Operations struct {
	// Powers are constant-time exponentiations of one element.
	Powers int64 `json:"powers"`
	// SecretTerms and PublicTerms are those of constant-time and variable-time
	// multi-exponentiations, with fixed bases or not.
	SecretTerms int64 `json:"secret_terms"`
	PublicTerms int64 `json:"public_terms"`
	Products    int64 `json:"products"`
	Hashes      int64 `json:"hashes"`
	Decodings   int64 `json:"decodings"`
}

func (o *Operations) add(p Operations) {
	o.Powers += p.Powers
	o.SecretTerms += p.SecretTerms
	o.PublicTerms += p.PublicTerms
	o.Products += p.Products
	o.Hashes += p.Hashes
	o.Decodings += p.Decodings
}

// A counter tallies operations. It also tallies its wrappers' own allocations,
// as negative numbers, so that they drop out of the process's.
type counter struct {
	mu     sync.Mutex // a prover may use several goroutines
	counts Counts
}

func (c *counter) take() (counts Counts) {
	c.mu.Lock()
	defer c.mu.Unlock()
	counts, c.counts = c.counts, Counts{}
	return counts
}

func (c *counter) note(o Operations, allocated uintptr) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.counts.add(Counts{Operations: o, Allocations: -int64(min(allocated, 1)), AllocatedBytes: -int64(allocated)})
}

// made counts the operations that gave v, and wraps it.
func (c *counter) made(v group.Elements, o Operations) group.Elements {
	c.note(o, unsafe.Sizeof(countedElements{}))
	return countedElements{v, c}
}

func bare(v group.Elements) group.Elements { return v.(countedElements).Elements }

func (c *counter) allBare(vectors []group.Elements) []group.Elements {
	inner := make([]group.Elements, len(vectors))
	for i, v := range vectors {
		inner[i] = bare(v)
	}
	c.note(Operations{}, uintptr(len(inner))*unsafe.Sizeof(inner[0]))
	return inner
}

type countedGroup struct {
	group.Group
	c *counter
}

func (g countedGroup) Identity() group.Elements  { return g.c.made(g.Group.Identity(), Operations{}) }
func (g countedGroup) Generator() group.Elements { return g.c.made(g.Group.Generator(), Operations{}) }

func (g countedGroup) Hash(domain string, messages ...[]byte) group.Elements {
	return g.c.made(g.Group.Hash(domain, messages...), Operations{Hashes: int64(len(messages))})
}

func (g countedGroup) Decode(b []byte, n int) (group.Elements, error) {
	v, err := g.Group.Decode(b, n)
	if err != nil {
		return nil, err
	}
	return g.c.made(v, Operations{Decodings: int64(n)}), nil
}

func (g countedGroup) Concat(vectors ...group.Elements) group.Elements {
	return g.c.made(g.Group.Concat(g.c.allBare(vectors)...), Operations{})
}

type countedElements struct {
	group.Elements
	c *counter
}

func (v countedElements) Equal(w group.Elements) bool { return v.Elements.Equal(bare(w)) }

func (v countedElements) Slice(from, to int) group.Elements {
	return v.c.made(v.Elements.Slice(from, to), Operations{})
}

func (v countedElements) Gather(indices []int) group.Elements {
	return v.c.made(v.Elements.Gather(indices), Operations{})
}

func (v countedElements) Mul(w group.Elements) group.Elements {
	return v.c.made(v.Elements.Mul(bare(w)), Operations{Products: int64(v.Len())})
}

func (v countedElements) Exp(k group.Scalar) group.Elements {
	return v.c.made(v.Elements.Exp(k), Operations{Powers: int64(v.Len())})
}

func (v countedElements) MultiExp(k group.Scalars) group.Elements {
	return v.c.made(v.Elements.MultiExp(k), Operations{SecretTerms: int64(k.Len())})
}

func (v countedElements) VarTimeMultiExp(k group.Scalars) group.Elements {
	return v.c.made(v.Elements.VarTimeMultiExp(k), Operations{PublicTerms: int64(k.Len())})
}

func (v countedElements) Precompute() group.FixedBase {
	v.c.note(Operations{}, unsafe.Sizeof(countedBases{}))
	return countedBases{v.Elements.Precompute(), v.c}
}

type countedBases struct {
	bases group.FixedBase
	c     *counter
}

func (b countedBases) MultiExp(k group.Scalars) group.Elements {
	return b.c.made(b.bases.MultiExp(k), Operations{SecretTerms: int64(k.Len())})
}

func (b countedBases) VarTimeMultiExp(k group.Scalars, others []group.Elements, l group.Scalars) group.Elements {
	return b.c.made(b.bases.VarTimeMultiExp(k, b.c.allBare(others), l), Operations{PublicTerms: int64(k.Len() + l.Len())})
}
