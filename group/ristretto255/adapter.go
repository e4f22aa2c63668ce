package ristretto255

import (
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/curve"
)

// backEnd presents package curve to [group.Adapt]. A single element is a batch of one.
type backEnd struct{ curve curve.Curve }

var _ interface {
	group.Batcher[curve.Point]
	group.GeneratorExper[curve.Point]
	group.MultiExper[curve.Point]
	group.VarTimeMultiExper[curve.Point]
	group.Precomputer[curve.Point]
	group.Grainer
} = backEnd{}

// Grain gives a core more work the faster the path is. With eight lanes a 52-card
// deck and its proof stay on one, as each operation is too short to be sure of
// repaying a wake-up.
func (b backEnd) Grain() (powers, terms int) {
	if b.curve.Lanes() == 8 {
		return 32, 128
	}
	return 16, 48
}

func (backEnd) Identity() curve.Point              { return curve.Identity() }
func (b backEnd) Generator() curve.Point           { return b.curve.Generator() }
func (b backEnd) Equal(p, q curve.Point) bool      { return b.curve.Equal(p, q) }
func (b backEnd) Mul(p, q curve.Point) curve.Point { return b.curve.Add(p, q) }

func (b backEnd) Hash(domain string, message []byte) curve.Point {
	var p [1]curve.Point
	b.HashAll(p[:], domain, [][]byte{message})
	return p[0]
}

func (b backEnd) Decode(encoding []byte) (curve.Point, bool) {
	var p [1]curve.Point
	ok := b.DecodeAll(p[:], encoding)
	return p[0], ok
}

func (b backEnd) Encode(dst []byte, p curve.Point) { b.EncodeAll(dst, []curve.Point{p}) }

func (b backEnd) Exp(a curve.Point, k group.Scalar) curve.Point {
	p := []curve.Point{a}
	b.ExpAll(p, p, k)
	return p[0]
}

func (b backEnd) HashAll(dst []curve.Point, domain string, messages [][]byte) {
	b.curve.Derive(dst, expand(domain, messages))
}

func (b backEnd) DecodeAll(dst []curve.Point, encodings []byte) bool {
	return b.curve.Decode(dst, encodings)
}

func (b backEnd) EncodeAll(dst []byte, src []curve.Point) { b.curve.Encode(dst, src) }

func (b backEnd) ExpAll(dst, src []curve.Point, k group.Scalar) { b.curve.Exp(dst, src, k) }
func (b backEnd) ExpGenerator(k group.Scalar) curve.Point       { return b.curve.ExpGenerator(k) }

func (b backEnd) MultiExp(bases []curve.Point, k group.Scalars) curve.Point {
	return b.curve.MultiExp(bases, k)
}

func (b backEnd) VarTimeMultiExp(bases []curve.Point, k group.Scalars) curve.Point {
	return b.curve.VarTimeMultiExp(bases, k)
}

func (b backEnd) Precompute(bases []curve.Point) group.Table[curve.Point] {
	return b.curve.Precompute(bases)
}
