package modp

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/mentalpoker/group"
)

// An oracle draws edge-biased inputs and checks results against math/big.
type oracle struct {
	*testing.T
	g       group.Group
	p       *big.Int
	r       *rand.Rand
	lengths []int // of the vectors to try, ascending
}

func newOracle(t *testing.T, g *residues) oracle {
	o := oracle{T: t, g: adapt(g), p: g.p, r: seeded()}
	lanes := g.field.newBatcher().shape().lanes
	for n := range 2*lanes + 1 { // every tail, alone and after a batch
		o.lengths = append(o.lengths, n)
	}
	small, wide := g.p.BitLen() == 2048, lanes == maxLanes
	if small && wide || thorough() && (small || wide) {
		o.lengths = append(o.lengths, 52)
	}
	return o
}

func (o oracle) longest() int { return slices.Max(o.lengths) }

func (o oracle) elements(n int) (group.Elements, []*big.Int) {
	var b []byte
	for size := o.g.Info().ElementSize; len(b) < n*size; {
		x := edgyBelow(o.r, o.p)
		if big.Jacobi(x, o.p) < 0 {
			x.Sub(o.p, x) // −1 is not a residue
		}
		if x.BitLen() > 1 {
			b = append(b, x.FillBytes(make([]byte, size))...)
		}
	}
	v, err := o.g.Decode(b, n)
	if err != nil {
		o.Fatal(err)
	}
	return v, integers(o.g, v)
}

func (o oracle) scalars(n int) group.Scalars {
	f := o.g.Field()
	b := make([]byte, n*f.Size())
	for one := range slices.Chunk(b, f.Size()) {
		edgyBelow(o.r, f.Order()).FillBytes(one)
	}
	k, err := f.Decode(b, n)
	if err != nil {
		o.Fatal(err)
	}
	return k
}

// weights are 128-bit scalars.
func (o oracle) weights(n int) group.Scalars {
	return o.g.Field().DrawShort(rand.NewChaCha8([32]byte{}), n)
}

// small returns scalars of the given length, the first of them all ones.
func (o oracle) small(n, bits int) group.Scalars {
	values := []uint64{1<<bits - 1}
	for len(values) < n {
		values = append(values, o.r.Uint64()&values[0])
	}
	return o.g.Field().Uints(values, values[0])
}

func (o oracle) power(x *big.Int, k group.Scalar) *big.Int {
	return new(big.Int).Exp(x, toBig(k.Bytes()), o.p)
}

// products returns the multi-exponentiation of every prefix, from the empty one.
func (o oracle) products(bases []*big.Int, k group.Scalars) []*big.Int {
	products := []*big.Int{big.NewInt(1)}
	for i, base := range bases {
		z := o.power(base, k.At(i))
		products = append(products, z.Mod(z.Mul(z, products[i]), o.p))
	}
	return products
}

func (o oracle) check(what string, got group.Elements, want ...*big.Int) {
	o.Helper()
	if values := integers(o.g, got); !slices.EqualFunc(values, want, func(a, b *big.Int) bool { return a.Cmp(b) == 0 }) {
		o.Errorf("%s: got %x, want %x", what, values, want)
	}
}

func TestExp(t *testing.T) {
	everyQuickPath(t, func(t *testing.T, g *residues) {
		o := newOracle(t, g)
		v, bases := o.elements(o.longest())
		k := o.g.Field().Draw(rand.NewChaCha8([32]byte{}), 1).At(0)
		var want []*big.Int
		for _, base := range bases {
			want = append(want, o.power(base, k))
		}
		for _, n := range o.lengths {
			o.check(fmt.Sprint(n, " powers"), v.Slice(0, n).Exp(k), want[:n]...)
		}
		if !g.Equal(g.Exp(g.fromBytes(bases[0].Bytes()), k), g.fromBytes(want[0].Bytes())) {
			t.Error("a lone power is wrong")
		}

		n := min(len(bases), maxLanes+1) // a batch and a tail
		for edges, i := o.scalars(3), 0; i < edges.Len(); i++ {
			for j := range n {
				want[j] = o.power(bases[j], edges.At(i))
			}
			o.check("a power of the generator", o.g.Generator().Exp(edges.At(i)), o.power(big.NewInt(2), edges.At(i)))
			o.check("an edge-biased exponent", v.Slice(0, n).Exp(edges.At(i)), want[:n]...)
		}
	})
}

func TestMultiExp(t *testing.T) {
	everyQuickPath(t, func(t *testing.T, g *residues) {
		o := newOracle(t, g)
		most := o.longest()
		v, bases := o.elements(most)
		fixed := v.Precompute()
		for _, k := range []group.Scalars{o.scalars(most), o.weights(most), o.small(most, 6), o.small(most, 1)} {
			want := o.products(bases, k)
			for _, n := range o.lengths {
				what, half := fmt.Sprintf(" of %d terms of %d bits", n, k.Bits()), (n+1)/2
				o.check("MultiExp"+what, v.Slice(0, n).MultiExp(k.Slice(0, n)), want[n])
				o.check("VarTimeMultiExp"+what, v.Slice(0, n).VarTimeMultiExp(k.Slice(0, n)), want[n])
				o.check("fixed MultiExp"+what, fixed.MultiExp(k.Slice(0, n)), want[n])
				o.check("fixed VarTimeMultiExp"+what, fixed.VarTimeMultiExp(k.Slice(0, half), []group.Elements{v.Slice(half, n)}, k.Slice(half, n)), want[n])
			}
		}
	})
}

func TestMultiExpOfEveryShortLength(t *testing.T) {
	everyPath(t, func(t *testing.T, g *residues) {
		o := newOracle(t, g)
		v, bases := o.elements(2)
		for bits := 1; bits <= 64; bits++ {
			k := o.small(2, bits)
			want := o.products(bases, k)[2]
			o.check(fmt.Sprint("MultiExp of length ", bits), v.MultiExp(k), want)
			o.check(fmt.Sprint("VarTimeMultiExp of length ", bits), v.VarTimeMultiExp(k), want)
		}
	})
}

// Only long vectors choose buckets, so this test forces them.
func TestBucketWidths(t *testing.T) {
	const n = 5
	g := newResidues(prime2048, 112, fastest)
	o := newOracle(t, g)
	_, values := o.elements(n)
	var bases []element
	for _, x := range values {
		bases = append(bases, g.fromBytes(x.Bytes()))
	}
	for width := 1; width <= 12; width++ {
		k := o.scalars(n)
		if width > 5 {
			k = o.weights(n)
		}
		want := g.fromBytes(o.products(values, k)[n].Bytes())
		if !g.Equal(g.bucketsVarTime(bases, k, width), want) {
			t.Errorf("buckets of %d bits are wrong", width)
		}
	}
}

// Only long vectors choose the larger tables, so this test forces every plan. The number
// of terms leaves the last table of most plans part full.
func TestEveryPlan(t *testing.T) {
	everyPath(t, func(t *testing.T, g *residues) {
		if g.p.BitLen() > 2048 {
			return // plans do not depend on the prime
		}
		const n = 11
		o := newOracle(t, g)
		_, values := o.elements(n)
		var bases []element
		for _, x := range values {
			bases = append(bases, g.fromBytes(x.Bytes()))
		}
		k := o.small(n, 37)
		want := g.fromBytes(o.products(values, k)[n].Bytes())
		for factors := leastFactors; factors <= mostFactors; factors++ {
			for _, p := range []plan{{1, factors, true}, {1, factors, false}, {3, factors, factors%2 == 0}, {factors, factors, factors%2 == 1}} {
				if !g.Equal(g.straus(g.field.newBatcher(), p, bases, k.Integers(), k.Bits()), want) {
					t.Errorf("the plan %+v is wrong", p)
				}
			}
		}
	})
}

func TestLongMultiExp(t *testing.T) {
	o := newOracle(t, newResidues(prime2048, 112, fastest))
	const n = 1000
	v, _ := workload(o.g, n)
	k := o.weights(n)
	want := o.products(integers(o.g, v), k)[n]
	o.check("MultiExp", v.MultiExp(k), want)
	o.check("VarTimeMultiExp", v.VarTimeMultiExp(k), want)
}
