package proof

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/catalog"
	"example.com/mentalpoker/group/circl"
	"example.com/mentalpoker/group/ristretto255"
)

// A fixture is a true statement of either kind, with its prover and verifier.
type fixture struct {
	c        Context
	s        Statement
	w        Witness
	prove    func(Context, Statement, Witness) []byte
	verify   func(Context, Statement, []byte) error
	elements int
}

func relockOf(g group.Group, n int) fixture {
	k := g.Field().Draw(rand.NewChaCha8([32]byte{1}), 2)
	x, B, in := k.At(0), g.Generator().Exp(k.At(1)), cipher.NewTokens(g, n).Deck().Elements()
	return fixture{Context{g, [32]byte{7}, 2, 1}, Statement{B, B.Exp(x), in, in.Exp(x)}, Witness{X: x}, ProveRelock, VerifyRelock, 2}
}

func shuffleOf(g group.Group, n int) fixture {
	x, sh := relockOf(g, n), NewShuffler(g, BayerGroth{}, n+1)
	x.w.Order = cipher.DrawPermutation(rand.NewChaCha8([32]byte{2}), n)
	x.s.Out = x.w.Order.Elements(g, x.s.Out)
	x.prove, x.verify, x.elements = sh.Prove, sh.Verify, shuffleElements
	return x
}

func both(g group.Group, n int) map[string]fixture {
	return map[string]fixture{"relock": relockOf(g, n), "shuffle": shuffleOf(g, n)}
}

func replace(g group.Group, v group.Elements, i int, with ...group.Elements) group.Elements {
	return g.Concat(v.Slice(0, i), g.Concat(with...), v.Slice(i+len(with), v.Len()))
}

func at(v group.Elements, i int) group.Elements { return v.Slice(i, i+1) }

func TestHonestProofsVerify(t *testing.T) {
	for _, g := range catalog.All() {
		sizes := []int{3}
		if g.Info().Name == "ristretto255" {
			sizes = []int{2, 3, 8, 9, 52, 600}
		}
		for _, n := range sizes {
			for name, x := range both(g, n) {
				proof := x.prove(x.c, x.s, x.w)
				if err := x.verify(x.c, x.s, proof); err != nil {
					t.Errorf("%s of %d on %s: %v", name, n, g.Info().Name, err)
				}
				want := RelockSize(g)
				if name == "shuffle" {
					want = 7*g.Info().ElementSize + (2*n+1)*g.Field().Size()
				}
				if len(proof) != want {
					t.Errorf("%s of %d on %s has %d bytes, want %d", name, n, g.Info().Name, len(proof), want)
				}
			}
		}
	}
}

// Each prover fails one check alone, so each check is needed.
func TestCheatingShuffles(t *testing.T) {
	const n = 5
	g := ristretto255.New()
	f, honest := g.Field(), relockOf(g, n)
	s, x := honest.s, honest.w.X
	two, third := f.Uint(2), f.Uint(3).Inverse()
	same := func(v group.Scalars) group.Scalars { return v }
	skew := func(v group.Scalars) group.Scalars {
		return f.Vector(v.At(0).Mul(two.Inverse()), v.At(1).Mul(two)).Concat(v.Slice(2, n))
	}
	blend := func(v group.Scalars) group.Scalars {
		return v.Slice(0, 2).Shift(v.At(0).Add(v.At(1))).Scale(third).Concat(v.Slice(2, n))
	}
	over := func(a, b group.Elements) group.Elements { return a.Mul(b.Exp(f.Uint(1).Neg())) }
	out0, out1, δ := at(s.Out, 0), at(s.Out, 1), g.Generator()
	sh := NewShuffler(g, BayerGroth{}, n)
	bg := sh.scheme.(bayerGroth)
	a := f.Uint(1).Multiples(n)

	for check, cheat := range []struct {
		Y, out0, out1 group.Elements
		π             arrangement
	}{
		{s.Y, out0.Exp(two), out1.Exp(two.Inverse()), arrangement{a, same, skew}},
		{s.Y, over(out0.Exp(two), out1), over(out1.Exp(two), out0), arrangement{blend(a), blend, blend}},
		{s.Y.Mul(δ), out0, out1, arrangement{a, same, same}},
		{s.Y, out0.Mul(δ), over(out1, δ), arrangement{a, same, same}},
	} {
		lie := Statement{s.B, cheat.Y, s.In, replace(g, s.Out, 0, cheat.out0, cheat.out1)}
		proof := bg.prove(newTranscript(honest.c, sh.name, lie), lie, x, rand.NewChaCha8([32]byte{}), cheat.π)
		if err := sh.Verify(honest.c, lie, proof); !errors.Is(err, ErrInvalid) {
			t.Fatalf("the prover that breaks check %d got %v", check+1, err)
		}
		equations, _ := bg.equations(newTranscript(honest.c, sh.name, lie), lie, proof)
		for i, eq := range equations {
			if holds := bg.key.VarTimeMultiExp(eq.key.Neg(), eq.bases, eq.exponents).Equal(g.Identity()); holds == (i == check) {
				t.Errorf("for the prover that breaks check %d, check %d holds: %v", check+1, i+1, holds)
			}
		}
	}
}

func TestErrorsInTwoEquationsCannotCancel(t *testing.T) {
	g := ristretto255.New()
	f, x := g.Field(), relockOf(g, 2)
	check := func(responses string, errors ...group.Scalar) error {
		var equations []equation
		for _, e := range errors {
			equations = append(equations, equation{f.Zeros(0), []group.Elements{g.Generator()}, f.Vector(e)})
		}
		return verify(newTranscript(x.c, "test", x.s), []byte(responses), g.Concat().Precompute(), equations)
	}
	for sound := range 3 { // the errors of the other two would cancel under equal weights
		errors := slices.Insert([]group.Scalar{f.Uint(1), f.Uint(1).Neg()}, sound, f.Uint(0))
		if check("", errors...) == nil {
			t.Errorf("the weights of all equations but %d are equal", sound)
		}
	}
	// A prover who has worked out the weights must change its responses to use them.
	transcript := newTranscript(x.c, "test", x.s)
	transcript.Bytes("responses", []byte("first"))
	weight := transcript.Weights("equations", 1)
	if weight.Bits() != 128 || check("first", f.Uint(1), weight.At(0).Neg()) != nil || check("second", f.Uint(1), weight.At(0).Neg()) == nil {
		t.Error("the weights are not 128 bits that follow from the responses")
	}
}

// changes returns the fixture with each field of its context and statement changed in turn.
func (x fixture) changes() map[string]fixture {
	g, all := x.c.Group, map[string]fixture{}
	change := func(name string, edit func(*Context, *Statement)) {
		y := x
		edit(&y.c, &y.s)
		all[name] = y
	}
	δ := g.Generator()
	change("head", func(c *Context, _ *Statement) { c.Head[31]++ })
	change("seat", func(c *Context, _ *Statement) { c.Seat++ })
	change("index", func(c *Context, _ *Statement) { c.Index++ })
	change("group", func(c *Context, _ *Statement) { c.Group = renamed{g} })
	change("B", func(_ *Context, s *Statement) { s.B = δ })
	change("Y", func(_ *Context, s *Statement) { s.Y = δ })
	for i := range x.s.In.Len() {
		change(fmt.Sprint("in ", i), func(_ *Context, s *Statement) { s.In = replace(g, s.In, i, δ) })
		change(fmt.Sprint("out ", i), func(_ *Context, s *Statement) { s.Out = replace(g, s.Out, i, δ) })
	}
	return all
}

type renamed struct{ group.Group }

func (renamed) Info() group.Info { return circl.Ristretto255().Info() }

func TestAnyOneChangeIsRejected(t *testing.T) {
	g := ristretto255.New()
	for kind, x := range both(g, 4) {
		proof := x.prove(x.c, x.s, x.w)
		for name, y := range x.changes() {
			if err := x.verify(y.c, y.s, proof); !errors.Is(err, ErrInvalid) {
				t.Errorf("%s with another %s: got %v", kind, name, err)
			}
		}
		forged := [][]byte{nil, proof[:40], proof[:len(proof)-1], append(slices.Clone(proof), 0), slices.Concat(proof, proof[len(proof)-32:])}
		for field := range len(proof) / 32 {
			other := [][]byte{g.Generator().Append(nil), make([]byte, 32), bytes.Repeat([]byte{0xff}, 32)}
			if field >= x.elements {
				other[0] = g.Field().Uint(5).Bytes()
			}
			for _, b := range other {
				forged = append(forged, slices.Concat(proof[:32*field], b, proof[32*field+32:]))
			}
		}
		for i, b := range forged {
			if err := x.verify(x.c, x.s, b); !errors.Is(err, ErrInvalid) {
				t.Errorf("%s, forgery %d: got %v", kind, i, err)
			}
		}
	}
}

// A field that the equations use is rejected above even if it is never hashed,
// yet a prover could then choose it after the challenge.
func TestChallengesAndNoncesDependOnEverything(t *testing.T) {
	g := ristretto255.New()
	x, seen := relockOf(g, 3), map[string]string{}
	record := func(name string, s group.Scalar) {
		if earlier, ok := seen[string(s.Bytes())]; ok {
			t.Errorf("%s repeats %s", name, earlier)
		}
		seen[string(s.Bytes())] = name
	}
	nonce := func(tr *Transcript, w Witness) group.Scalar { return g.Field().Draw(tr.nonces(w), 1).At(0) }
	variants := x.changes()
	variants["nothing"] = x
	for name, y := range variants {
		tr := newTranscript(y.c, "a", y.s)
		record("the nonce with another "+name, nonce(tr, x.w))
		record("the challenge with another "+name, tr.Challenge("e"))
		record("the next challenge with another "+name, tr.Challenge("e"))
	}
	fresh := func() *Transcript { return newTranscript(x.c, "a", x.s) }
	record("another proof's name", newTranscript(x.c, "b", x.s).Challenge("e"))
	record("other entropy", nonce(fresh(), Witness{X: x.w.X, Entropy: [32]byte{1}}))
	record("another exponent", nonce(fresh(), Witness{X: x.w.X.Neg()}))
	for _, message := range []group.Elements{x.s.B, x.s.Y} {
		powers := powersAfter(fresh(), message, 2)
		_, y, z := factorsAfter(fresh(), message, powers)
		record("c", powers.At(0))
		record("y", y)
		record("z", z)
		record("e", challengeAfter(fresh(), message))
	}
}

func TestMisshapenStatementsAreErrors(t *testing.T) {
	g := ristretto255.New()
	for kind, x := range both(g, 3) {
		s, proof, none := x.s, x.prove(x.c, x.s, x.w), g.Concat()
		shapes := []Statement{{none, s.Y, s.In, s.Out}, {s.B, s.In, s.In, s.Out}, {s.B, s.Y, s.In, s.Y}, {s.B, s.Y, none, none}}
		for i, shape := range shapes {
			if err := x.verify(x.c, shape, proof); !errors.Is(err, ErrInvalid) {
				t.Errorf("%s, shape %d: got %v", kind, i, err)
			}
		}
	}
	one := relockOf(g, 1)
	ofOne := slices.Concat(bytes.Repeat(g.Generator().Append(nil), shuffleElements), make([]byte, 3*32))
	if err := NewShuffler(g, BayerGroth{}, 4).Verify(one.c, one.s, ofOne); !errors.Is(err, ErrInvalid) {
		t.Errorf("a shuffle of one card: got %v", err)
	}
	x := shuffleOf(g, 5)
	if err := NewShuffler(g, BayerGroth{}, 4).Verify(x.c, x.s, x.prove(x.c, x.s, x.w)); !errors.Is(err, ErrInvalid) {
		t.Errorf("more cards than the key has: got %v", err)
	}
}

func FuzzVerify(f *testing.F) {
	fixtures, genuine := both(ristretto255.New(), 3), map[string][]byte{}
	for kind, x := range fixtures {
		genuine[kind] = x.prove(x.c, x.s, x.w)
		f.Add(genuine[kind])
	}
	f.Fuzz(func(t *testing.T, proof []byte) {
		for kind, x := range fixtures {
			if err := x.verify(x.c, x.s, proof); (err == nil) != bytes.Equal(proof, genuine[kind]) {
				t.Errorf("%s: got %v", kind, err)
			}
		}
	})
}

func BenchmarkProofs(b *testing.B) {
	for _, g := range catalog.All()[:2] {
		for kind, x := range map[string]fixture{"shuffle52": shuffleOf(g, 52), "relock15": relockOf(g, 15)} {
			proof := x.prove(x.c, x.s, x.w)
			b.Run(g.Info().Name+"/"+kind+"/prove", func(b *testing.B) {
				for b.Loop() {
					x.prove(x.c, x.s, x.w)
				}
			})
			b.Run(g.Info().Name+"/"+kind+"/verify", func(b *testing.B) {
				for b.Loop() {
					if err := x.verify(x.c, x.s, proof); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
