package main

import (
	"bytes"
	"crypto/rand"
	"slices"

	"github.com/oasisprotocol/curve25519-voi/curve"
	"github.com/oasisprotocol/curve25519-voi/curve/scalar"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/ristretto255"
)

// verifyTerms is about the size of the one multi-exponentiation that checks a shuffle.
const verifyTerms = 160

// operands are the same points and scalars in both libraries.
type operands struct {
	group   group.Group
	encoded []byte
	v       group.Elements
	k       group.Scalars
	points  []*curve.RistrettoPoint
	scalars []*scalar.Scalar
	results []*curve.RistrettoPoint // scratch
}

// An operation returns both sides of a row. Their results are compared, untimed.
type operation func(o *operands) (ours func() group.Elements, peer func() []*curve.RistrettoPoint)

const (
	expOneWork       = "one constant-time scalar multiplication"
	expWork          = "52 of them, by one scalar"
	multiExpWork     = "a constant-time sum of 52 multiples"
	varTimeWork      = "a variable-time sum of 160 multiples"
	decodeWork       = "decode 52 points"
	addAndEncodeWork = "add 52 pairs of points and encode the sums"
)

func curveRows() []row {
	return []row{
		{"curve/exp-1", expOneWork, voi, 0, onCurve(1, powers)},
		{"curve/exp-52", expWork, voi, 0, onCurve(deckSize, powers)},
		{"curve/multiexp-52", multiExpWork, voi, 0, onCurve(deckSize, multiExp)},
		{"curve/fixed-base-52", "the same on precomputed bases", voi + ", its faster method", 0, onCurve(deckSize, fixedBase)},
		{"curve/vartime-160", varTimeWork, voi, 0, onCurve(verifyTerms, varTime)},
		{"curve/decode-52", decodeWork, voi, 0, onCurve(deckSize, decode)},
		{"curve/add-encode-52", addAndEncodeWork, voi, 0, onCurve(deckSize, addAndEncode)},
	}
}

func onCurve(n int, op operation) func(*match) error {
	return func(m *match) error {
		o, err := newOperands(n)
		if err != nil {
			return err
		}
		ours, peer := op(o)
		if !bytes.Equal(ours().Append(nil), compress(nil, peer())) {
			return errDiffer
		}
		m.ours, m.peer = onCPU(func() error { ours(); return nil }), onCPU(func() error { peer(); return nil })
		return nil
	}
}

func newOperands(n int) (*operands, error) {
	g := ristretto255.New()
	o := &operands{group: g, v: cipher.NewTokens(g, n).Deck().Elements(), k: g.Field().Draw(rand.Reader, n)}
	o.encoded = o.v.Append(nil)
	for i := range n {
		littleEndian := o.k.At(i).Bytes()
		slices.Reverse(littleEndian)
		s, err := scalar.NewFromCanonicalBytes(littleEndian)
		if err != nil {
			return nil, err
		}
		o.scalars = append(o.scalars, s)
		o.points, o.results = append(o.points, curve.NewRistrettoPoint()), append(o.results, curve.NewRistrettoPoint())
	}
	o.decompress(o.points)
	return o, nil
}

// decompress panics on an error, since the bytes are the engine's own encodings.
func (o *operands) decompress(dst []*curve.RistrettoPoint) []*curve.RistrettoPoint {
	for i, p := range dst {
		if _, err := p.SetCompressed((*curve.CompressedRistretto)(o.encoded[i*curve.CompressedPointSize:])); err != nil {
			panic(err)
		}
	}
	return dst
}

func compress(dst []byte, points []*curve.RistrettoPoint) []byte {
	var c curve.CompressedRistretto
	for _, p := range points {
		dst = append(dst, c.SetRistrettoPoint(p)[:]...)
	}
	return dst
}

func powers(o *operands) (func() group.Elements, func() []*curve.RistrettoPoint) {
	return func() group.Elements { return o.v.Exp(o.k.At(0)) }, func() []*curve.RistrettoPoint {
		for i, p := range o.points {
			o.results[i].Mul(p, o.scalars[0])
		}
		return o.results
	}
}

func multiExp(o *operands) (func() group.Elements, func() []*curve.RistrettoPoint) {
	return func() group.Elements { return o.v.MultiExp(o.k) }, func() []*curve.RistrettoPoint {
		o.results[0].MultiscalarMul(o.scalars, o.points)
		return o.results[:1]
	}
}

// fixedBase gives the peer whichever is faster here: a table for each base, or Straus's method.
func fixedBase(o *operands) (func() group.Elements, func() []*curve.RistrettoPoint) {
	var tables []*curve.RistrettoBasepointTable
	for _, p := range o.points {
		tables = append(tables, curve.NewRistrettoBasepointTable(p))
	}
	tabled := func() []*curve.RistrettoPoint {
		sum, term := o.results[0].Identity(), o.results[1]
		for i, table := range tables {
			sum.Add(sum, term.MulBasepoint(table, o.scalars[i]))
		}
		return o.results[:1]
	}
	_, peer := multiExp(o)
	if cost(tabled) < cost(peer) {
		peer = tabled
	}
	bases := o.v.Precompute()
	return func() group.Elements { return bases.MultiExp(o.k) }, peer
}

func cost(peer func() []*curve.RistrettoPoint) float64 {
	t, _ := onCPU(func() error { peer(); return nil })(20)
	return t.Seconds()
}

func varTime(o *operands) (func() group.Elements, func() []*curve.RistrettoPoint) {
	return func() group.Elements { return o.v.VarTimeMultiExp(o.k) }, func() []*curve.RistrettoPoint {
		o.results[0].MultiscalarMulVartime(o.scalars, o.points)
		return o.results[:1]
	}
}

func decode(o *operands) (func() group.Elements, func() []*curve.RistrettoPoint) {
	return func() group.Elements {
		v, err := o.group.Decode(o.encoded, o.v.Len())
		if err != nil {
			panic(err)
		}
		return v
	}, func() []*curve.RistrettoPoint { return o.decompress(o.results) }
}

// addAndEncode makes new points each time, because our vectors remember their encodings.
func addAndEncode(o *operands) (func() group.Elements, func() []*curve.RistrettoPoint) {
	buffer := make([]byte, 0, len(o.encoded))
	ours := func() group.Elements {
		sums := o.v.Mul(o.v)
		sums.Append(buffer)
		return sums
	}
	return ours, func() []*curve.RistrettoPoint {
		for i, p := range o.points {
			o.results[i].Add(p, p)
		}
		compress(buffer, o.results)
		return o.results
	}
}
