//go:build amd64 && !purego

package ristretto255

import (
	"slices"
	"sync"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/ifma"
)

func newVectorized() (g group.Group, ok bool) {
	if !ifma.Supported() {
		return nil, false
	}
	return group.Adapt[ifma.Point](&vectorized{path: "avx512-ifma"}), true
}

// vectorized presents package ifma to [group.Adapt]. A single element is a batch of one.
type vectorized struct {
	path
	curve ifma.Curve
}

var _ interface {
	group.Batcher[ifma.Point]
	group.MultiExper[ifma.Point]
	group.VarTimeMultiExper[ifma.Point]
	group.Precomputer[ifma.Point]
	group.Grainer
} = (*vectorized)(nil)

// Grain keeps a 52-card deck and its proof on one core, where each operation is
// too short to be sure of repaying a wake-up.
func (*vectorized) Grain() (powers, terms int) { return 32, 128 }

func (*vectorized) Identity() ifma.Point             { return ifma.Identity() }
func (*vectorized) Generator() ifma.Point            { return ifma.Generator() }
func (v *vectorized) Equal(a, b ifma.Point) bool     { return v.curve.Equal(&a, &b) }
func (v *vectorized) Mul(a, b ifma.Point) ifma.Point { return v.curve.Add(&a, &b) }

func (v *vectorized) Hash(domain string, message []byte) ifma.Point {
	var p [1]ifma.Point
	v.HashAll(p[:], domain, [][]byte{message})
	return p[0]
}

func (v *vectorized) Decode(b []byte) (ifma.Point, bool) {
	var p [1]ifma.Point
	ok := v.DecodeAll(p[:], b)
	return p[0], ok
}

func (v *vectorized) Encode(dst []byte, p ifma.Point) { v.EncodeAll(dst, []ifma.Point{p}) }

func (v *vectorized) Exp(a ifma.Point, k group.Scalar) ifma.Point {
	p := []ifma.Point{a}
	v.ExpAll(p, p, k)
	return p[0]
}

func (v *vectorized) HashAll(dst []ifma.Point, domain string, messages [][]byte) {
	uniform := make([]byte, 0, len(dst)*uniformSize)
	for _, message := range messages {
		uniform = append(uniform, expand(domain, message)...)
	}
	v.curve.Derive(dst, uniform)
}

func (v *vectorized) DecodeAll(dst []ifma.Point, b []byte) bool { return v.curve.Decode(dst, b) }
func (v *vectorized) EncodeAll(dst []byte, src []ifma.Point)    { v.curve.Encode(dst, src) }

func (v *vectorized) ExpAll(dst, src []ifma.Point, k group.Scalar) {
	x := k.Integer()
	defer wipe(x)
	v.curve.Exp(dst, src, x)
}

func (v *vectorized) MultiExp(bases []ifma.Point, k group.Scalars) ifma.Point {
	return v.multiExp(nil, bases, k)
}

func (v *vectorized) multiExp(fixed ifma.Rows, others []ifma.Point, k group.Scalars) ifma.Point {
	x := k.Integers()
	defer wipe(x...)
	return v.curve.MultiExp(fixed, others, x, k.Bits())
}

func (v *vectorized) VarTimeMultiExp(bases []ifma.Point, k group.Scalars) ifma.Point {
	return v.curve.VarTimeMultiExp(bases, k.Integers(), k.Bits())
}

// Precompute keeps the rows that any multi-exponentiation must build, so the
// table costs next to nothing even if it is used once.
func (v *vectorized) Precompute(bases []ifma.Point) group.Table[ifma.Point] {
	return vectorizedTable{v, bases, sync.OnceValue(func() ifma.Rows { return v.curve.Rows(bases) })}
}

type vectorizedTable struct {
	group *vectorized
	bases []ifma.Point
	rows  func() ifma.Rows
}

func (t vectorizedTable) MultiExp(k group.Scalars) ifma.Point {
	return t.group.multiExp(t.rows()[:k.Len()], nil, k)
}

func (t vectorizedTable) VarTimeMultiExp(k group.Scalars, others []ifma.Point, l group.Scalars) ifma.Point {
	all := k.Concat(l)
	if ifma.BucketsPay(all.Len(), all.Bits()) {
		return t.group.VarTimeMultiExp(slices.Concat(t.bases[:k.Len()], others), all)
	}
	return t.group.multiExp(t.rows()[:k.Len()], others, all)
}
