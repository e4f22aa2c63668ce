// Package grouptest is the conformance suite for a [group.Group].
//
// It checks the group laws, the strictness of decoding, and that every vector
// operation agrees with single ones. It cannot check that discrete logarithms
// are hard, or that the code is constant-time.
package grouptest

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"example.com/mentalpoker/group"
)

// Run tests g. Its inputs are seeded, so a failure repeats.
func Run(t *testing.T, g group.Group) {
	t.Helper()
	for _, test := range []struct {
		name string
		run  func(suite)
	}{
		{"Info", suite.info}, {"Laws", suite.laws}, {"Exponents", suite.exponents},
		{"Hash", suite.hash}, {"Encoding", suite.encoding}, {"Strictness", suite.strictness},
		{"Vectors", suite.vectors}, {"MultiExp", suite.multiExp}, {"Concurrency", suite.concurrency},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(newSuite(t, g)) })
	}
}

type suite struct {
	testing.TB
	g      group.Group
	f      *group.Field
	random *rand.ChaCha8
}

func newSuite(t testing.TB, g group.Group) suite {
	return suite{t, g, g.Field(), rand.NewChaCha8([32]byte{})}
}

func (s suite) elements(n int) group.Elements {
	messages := make([][]byte, n)
	for i := range messages {
		messages[i] = fmt.Append(nil, s.random.Uint64())
	}
	return s.g.Hash("grouptest", messages...)
}

func (s suite) scalar() group.Scalar { return s.f.Draw(s.random, 1).At(0) }

// same compares both ways, so that Equal and Append must agree.
func (s suite) same(what string, got, want group.Elements) {
	s.Helper()
	if !got.Equal(want) || !bytes.Equal(got.Append(nil), want.Append(nil)) {
		s.Errorf("%s: got %x, want %x", what, got.Append(nil), want.Append(nil))
	}
}

func (s suite) info() {
	info, q := s.g.Info(), s.f.Order()
	if info.Name == "" || info.SecurityBits <= 0 || 2*info.SecurityBits > q.BitLen()+8 {
		s.Errorf("implausible %+v for an order of %d bits", info, q.BitLen())
	}
	if one := big.NewInt(1); new(big.Int).Exp(big.NewInt(3), new(big.Int).Sub(q, one), q).Cmp(one) != 0 {
		s.Errorf("the order is not prime")
	}
	if s.g.Generator().Equal(s.g.Identity()) {
		s.Errorf("the generator is the identity")
	}
}

func (s suite) laws() {
	a, b, c := s.elements(1), s.elements(1), s.g.Generator()
	s.same("a·b = b·a", a.Mul(b), b.Mul(a))
	s.same("(a·b)·c = a·(b·c)", a.Mul(b).Mul(c), a.Mul(b.Mul(c)))
	s.same("a·1 = a", a.Mul(s.g.Identity()), a)
	if a.Equal(b) || a.Equal(s.g.Concat(a, a)) || s.g.Concat(b, a).Equal(s.g.Concat(a, a)) {
		s.Errorf("different vectors are Equal")
	}
}

func (s suite) exponents() {
	v := s.g.Concat(s.elements(1), s.g.Generator(), s.g.Identity())
	ones := s.g.Identity().Gather(make([]int, v.Len()))
	x, y := s.scalar(), s.scalar()
	s.same("a^0 = 1", v.Exp(s.f.Uint(0)), ones)
	s.same("a^1 = a", v.Exp(s.f.Uint(1)), v)
	s.same("a^3 = a·a·a", v.Exp(s.f.Uint(3)), v.Mul(v).Mul(v))
	s.same("a^(q−1)·a = 1", v.Exp(s.f.Uint(1).Neg()).Mul(v), ones)
	vx := v.Exp(x)
	s.same("a^x·a^y = a^(x+y)", vx.Mul(v.Exp(y)), v.Exp(x.Add(y)))
	s.same("(a^x)^y = a^(x·y)", vx.Exp(y), v.Exp(x.Mul(y)))
	s.same("(a^x)^(1/x) = a", vx.Exp(x.Inverse()), v)
}

func (s suite) hash() {
	m, n := []byte("m"), []byte("n")
	batch := s.g.Hash("a", m, n, nil)
	s.same("a batch", batch, s.g.Concat(s.g.Hash("a", m), s.g.Hash("a", n), s.g.Hash("a", nil)))
	all := s.g.Concat(batch, s.g.Hash("b", m), s.g.Hash("am", nil), s.g.Hash("ma", nil), s.g.Identity())
	seen := map[string]bool{}
	for encoding := range slices.Chunk(all.Append(nil), s.g.Info().ElementSize) {
		seen[string(encoding)] = true
	}
	if len(seen) != all.Len() {
		s.Errorf("hashes collide, ignore the domain or run it into the message")
	}
}

func (s suite) encoding() {
	for _, n := range []int{0, 1, 9} {
		v := s.elements(n)
		b := v.Append([]byte("prefix"))[len("prefix"):]
		decoded, err := s.g.Decode(b, n)
		if err != nil {
			s.Fatalf("decoding %d elements: %v", n, err)
		}
		clear(b) // neither vector may alias the caller's bytes
		s.same("a round trip", decoded, v)
		s.same("decoded arithmetic", decoded.Mul(v), v.Mul(v))
	}

	// One number in 256 has a leading zero byte, which is easily dropped.
	v := s.elements(1)
	for v.Len() < 2048 {
		v = s.g.Concat(v, v.Mul(s.elements(1).Gather(make([]int, v.Len()))))
	}
	decoded, err := s.g.Decode(v.Append(nil), v.Len())
	if err != nil || !decoded.Equal(v) {
		s.Errorf("some elements do not survive Encode and Decode (%v): are short numbers padded to the full width?", err)
	}
}

func (s suite) strictness() {
	size, good := s.g.Info().ElementSize, s.elements(1).Append(nil)
	refuse := func(what string, b []byte, n int) {
		if _, err := s.g.Decode(b, n); !errors.Is(err, group.ErrEncoding) {
			s.Errorf("decoding %s: got %v, want ErrEncoding", what, err)
		}
	}
	refuse("the identity", s.g.Identity().Append(slices.Clone(good)), 2)
	refuse("too few bytes", good[1:], 1)
	refuse("too many bytes", append(slices.Clone(good), 0), 1)
	refuse("a negative count", nil, -1)

	// Whatever decodes must be canonical and of order q.
	candidates := [][]byte{make([]byte, size), bytes.Repeat([]byte{0xff}, size)}
	for bit := range 8 {
		for _, at := range []int{0, size / 2, size - 1} {
			flipped := slices.Clone(good)
			flipped[at] ^= 1 << bit
			candidates = append(candidates, flipped)
		}
	}
	for _, b := range candidates {
		e, err := s.g.Decode(b, 1)
		if _, inBatch := s.g.Decode(slices.Concat(good, b, good), 3); (err == nil) != (inBatch == nil) {
			s.Errorf("decoding %x: %v alone, but %v in a batch", b, err, inBatch)
		}
		if err != nil {
			continue
		}
		if !e.Exp(s.f.Uint(1).Neg()).Mul(e).Equal(s.g.Identity()) {
			s.Fatalf("Decode accepts %x, which is outside the group: its qth power is not the identity", b)
		}
		if again := e.Mul(s.g.Identity()).Append(nil); !bytes.Equal(again, b) {
			s.Fatalf("Decode accepts %x, which is a second encoding of %x", b, again)
		}
	}
}

func (s suite) vectors() {
	v, k := s.elements(10), s.scalar()
	powers := v.Exp(k)
	for _, i := range []int{0, 7, 9} {
		s.same("a batch of powers", powers.Slice(i, i+1), v.Slice(i, i+1).Exp(k))
	}
	for range 2 { // before and after v has been encoded
		s.same("Gather", v.Gather([]int{9, 2, 3, 9}), s.g.Concat(v.Slice(9, 10), v.Slice(2, 4), v.Slice(9, 10)))
		s.same("Concat", s.g.Concat(v.Slice(0, 3), s.g.Concat(), v.Slice(3, 10)), v)
	}
	s.same("no powers", s.g.Concat().Exp(k), v.Slice(0, 0))
}

func (s suite) multiExp() {
	const most = 9
	// A repeated base and the identity meet the special cases of addition laws.
	v := s.g.Concat(s.elements(most-2).Gather([]int{0, 0, 1, 2, 3, 4, 5, 6}), s.g.Identity())
	fixed, one := v.Precompute(), s.f.Uint(1)
	for name, k := range map[string]group.Scalars{
		"full":  s.f.Draw(s.random, most),
		"short": s.f.DrawShort(s.random, most),
		"tiny":  s.f.Uints([]uint64{15, 15, 0, 1, 8, 7, 9, 2, 3}, 15),
		"edge":  s.f.Vector(one, one.Neg(), one.Neg()).Concat(s.f.Zeros(most - 3)),
	} {
		want := s.g.Identity()
		for n := 0; n <= most; n++ {
			if n > 0 {
				want = want.Mul(v.Slice(n-1, n).Exp(k.At(n - 1)))
			}
			if n > 2 && n < most {
				continue
			}
			what, bases, exps := fmt.Sprintf(" of %d %s terms", n, name), v.Slice(0, n), k.Slice(0, n)
			s.same("MultiExp"+what, bases.MultiExp(exps), want)
			s.same("VarTimeMultiExp"+what, bases.VarTimeMultiExp(exps), want)
			s.same("fixed MultiExp"+what, fixed.MultiExp(exps), want)
			cut := (n + 1) / 2
			s.same("fixed VarTimeMultiExp"+what, fixed.VarTimeMultiExp(k.Slice(0, cut), []group.Elements{v.Slice(cut, (cut+n)/2), v.Slice((cut+n)/2, n)}, k.Slice(cut, n)), want)
		}
	}
}

// concurrency gives the race detector something to find.
func (s suite) concurrency() {
	v, k := s.g.Concat(s.elements(1), s.g.Generator()), s.f.DrawShort(s.random, 2)
	fixed := v.Precompute()
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() {
			s.same("shared tables", fixed.MultiExp(k), v.VarTimeMultiExp(k))
			s.same("shared elements", v.Gather([]int{0, 1}), v)
		})
	}
	wg.Wait()
}
