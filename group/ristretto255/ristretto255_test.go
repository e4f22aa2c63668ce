package ristretto255

import (
	"bytes"
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/circl"
	"example.com/mentalpoker/group/grouptest"
	"example.com/mentalpoker/internal/cputime"
	"example.com/mentalpoker/internal/curve"
)

// paths returns the back ends that this CPU and build can run.
func paths() (all []group.Group) {
	for _, path := range curve.All() {
		all = append(all, on(path))
	}
	return all
}

func eachPath(t *testing.T, test func(*testing.T, group.Group)) {
	for _, g := range paths() {
		t.Run(g.Info().Path, func(t *testing.T) { test(t, g) })
	}
}

func seeded(n int) *rand.ChaCha8 { return rand.NewChaCha8([32]byte{byte(n), byte(n >> 8)}) }

func hashed(g group.Group, n int) group.Elements {
	messages := make([][]byte, n)
	for i := range messages {
		messages[i] = fmt.Append(nil, n, i)
	}
	return g.Hash("test", messages...)
}

func checkEncoding(t *testing.T, what string, got group.Elements, want []byte) {
	t.Helper()
	if b := got.Append(nil); !bytes.Equal(b, want) {
		t.Errorf("%s: got %.64x, want %.64x", what, b, want)
	}
}

func TestConformance(t *testing.T) { eachPath(t, grouptest.Run) }

func TestNewPicksTheFastestPath(t *testing.T) {
	all := paths()
	if got, want := New().Info(), all[0].Info(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// results runs every vector operation on n seeded elements.
func results(t *testing.T, g group.Group, n int) map[string]group.Elements {
	f, random, tokens := g.Field(), seeded(n), hashed(g, n)
	decoded, err := g.Decode(tokens.Append(nil), n)
	if err != nil {
		t.Fatal(err)
	}
	v := decoded.Exp(f.Draw(random, 1).At(0))
	out := map[string]group.Elements{"Hash": tokens, "Exp": v, "Mul": v.Mul(tokens)}
	tiny := make([]uint64, n)
	for i := range tiny {
		tiny[i] = random.Uint64() % 64
	}
	full, short, cut := f.Draw(random, n), f.DrawShort(random, n), (n+2)/3
	for name, k := range map[string]group.Scalars{"full": full, "short": short, "tiny": f.Uints(tiny, 63)} {
		out["MultiExp, "+name] = v.MultiExp(k)
		out["VarTimeMultiExp, "+name] = v.VarTimeMultiExp(k)
		out["fixed MultiExp, "+name] = v.Precompute().MultiExp(k)
		out["fixed VarTimeMultiExp, "+name] = v.Slice(0, cut).Precompute().VarTimeMultiExp(short.Slice(0, cut), []group.Elements{v.Slice(cut, n)}, k.Slice(cut, n))
	}
	return out
}

func TestAgreesWithCircl(t *testing.T) {
	lengths := []int{33, 52, 67, 790, 1701}
	if testing.Short() {
		lengths = lengths[:3]
	}
	for n := range 21 {
		lengths = append([]int{n}, lengths...)
	}
	for _, n := range lengths {
		want := results(t, circl.Ristretto255(), n)
		if n > 1000 { // the last, which needs buckets unless cores share it
			defer cputime.UseCores(1)()
		}
		for _, g := range paths() {
			for name, got := range results(t, g, n) {
				checkEncoding(t, fmt.Sprintf("%s: %s of %d", g.Info().Path, name, n), got, want[name].Append(nil))
			}
		}
	}
}

// Terms are taken five or six at a time, the fixed ones apart from the others, and in lots of up to 192.
func TestAnyMixOfFixedAndOtherTerms(t *testing.T) {
	defer cputime.UseCores(1)()
	const most = 400
	eachPath(t, func(t *testing.T, g group.Group) {
		f, random := g.Field(), seeded(7)
		logs, k := f.Draw(random, most), f.Draw(random, most)
		powers := make([]group.Elements, most)
		for i := range powers {
			powers[i] = g.Generator().Exp(logs.At(i))
		}
		v := g.Concat(powers...)
		fixed, products := v.Precompute(), logs.Mul(k)
		for _, known := range []int{1, 5, 6, 7, 19, 20, 160, 161, 192, 193, 200} {
			for _, others := range []int{0, 1, 13, 31, 200} {
				sum := f.Uint(0)
				for i := range known + others {
					sum = sum.Add(products.At(i))
				}
				what, want := fmt.Sprint(known, " fixed terms and ", others), g.Generator().Exp(sum).Append(nil)
				checkEncoding(t, what, fixed.VarTimeMultiExp(k.Slice(0, known), []group.Elements{v.Slice(known, known+others)}, k.Slice(known, known+others)), want)
				if others == 0 {
					checkEncoding(t, what+", in constant time", fixed.MultiExp(k.Slice(0, known)), want)
				}
			}
		}
	})
}

// edgeExponents have digits at the ends of their range, or carry through every window.
func edgeExponents(t *testing.T, f *group.Field) group.Scalars {
	q := f.Order()
	values := []*big.Int{new(big.Int).Sub(q, big.NewInt(1)), new(big.Int).Rsh(q, 1), new(big.Int).Lsh(big.NewInt(1), 252)}
	for _, pattern := range []byte{0x00, 0x77, 0x78, 0x7f, 0x80, 0x88, 0xff} {
		x := new(big.Int).SetBytes(bytes.Repeat([]byte{pattern}, 32))
		values = append(values, x.Rsh(x, 4), new(big.Int).Rsh(x, 4))
	}
	var b []byte
	for _, x := range values {
		b = append(b, x.FillBytes(make([]byte, 32))...)
	}
	k, err := f.Decode(b, len(values))
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func TestEdgeExponents(t *testing.T) {
	defer cputime.UseCores(1)() // or the terms would be shared out
	reference := circl.Ristretto255()
	eachPath(t, func(t *testing.T, g group.Group) {
		f, v, w := g.Field(), hashed(g, 2), hashed(reference, 2)
		check := func(k group.Scalars, copies int) {
			many := k
			for range copies - 1 {
				many = many.Concat(k)
			}
			bases, want := v.Gather(make([]int, copies)), w.Slice(0, 1).Exp(k.At(0).Mul(f.Uint(uint64(copies)))).Append(nil)
			what := fmt.Sprintf(" of %d times %x", copies, k.Append(nil))
			checkEncoding(t, "VarTimeMultiExp"+what, bases.VarTimeMultiExp(many), want)
			if copies <= 300 {
				checkEncoding(t, "MultiExp"+what, bases.MultiExp(many), want)
			}
			if copies == 1 {
				checkEncoding(t, "the generator's Exp"+what, g.Generator().Exp(k.At(0)), reference.Generator().Exp(k.At(0)).Append(nil))
				checkEncoding(t, "Exp"+what, v.Exp(k.At(0)), w.Exp(k.At(0)).Append(nil))
			}
		}
		edges := edgeExponents(t, f)
		longestShort := f.DrawShort(bytes.NewReader(bytes.Repeat([]byte{0xff}, 16)), 1)
		check(longestShort, 1)
		check(longestShort, 300)  // which one lane takes in two lots
		check(longestShort, 1701) // which needs buckets
		for i := range edges.Len() {
			check(edges.Slice(i, i+1), 1)
			check(edges.Slice(i, i+1), 300)
			if i == 0 || !testing.Short() {
				check(edges.Slice(i, i+1), 1701)
			}
		}
		if !testing.Short() {
			check(edges.Slice(0, 1), 20_001) // which needs buckets even on eight lanes
		}
		for bits := range 64 {
			largest := ^uint64(0) >> bits
			check(f.Uints([]uint64{largest}, largest), 1)
		}
	})
}

// A tag of more than 255 bytes is replaced by its hash.
func TestHashTakesTagsAndMessagesOfAnyLength(t *testing.T) {
	messages := [][]byte{nil, bytes.Repeat([]byte{7}, 1000), {1}}
	for _, length := range []int{1, 255, 256, 1000} {
		tag := string(bytes.Repeat([]byte{'t'}, length))
		checkEncoding(t, fmt.Sprint("a tag of ", length), New().Hash(tag, messages...), circl.Ristretto255().Hash(tag, messages...).Append(nil))
	}
}

func TestElementsOfTwoPathsDoNotMix(t *testing.T) {
	paths := curve.All()
	if len(paths) < 2 {
		t.Skip("this machine has one path")
	}
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	on(paths[0]).Generator().Mul(on(paths[1]).Generator())
}
