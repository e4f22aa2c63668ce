package timing_test

import (
	"bytes"
	"crypto/ed25519"
	"encoding/binary"
	"flag"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"filippo.io/edwards25519"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/catalog"
	"example.com/mentalpoker/group/ristretto255"
	"example.com/mentalpoker/internal/curve"
	"example.com/mentalpoker/internal/signature"
	"example.com/mentalpoker/internal/timing"
)

var span = flag.Duration("timing", 0, "run the timing tests, for this long on each operation")

const deckSize = 52

func onDemand(t *testing.T) *rand.ChaCha8 {
	t.Helper()
	if *span <= 0 {
		t.Skip("depends on the clock: ask for it with -timing 2s")
	}
	return rand.NewChaCha8([32]byte{})
}

// constant fails only if a second, independent measurement agrees, because among
// dozens of operations a busy machine will now and then raise a false alarm.
func constant(t *testing.T, name string, subject timing.Subject) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		first := timing.Measure(subject, *span)
		if t.Log(first); !first.Leaks() {
			return
		}
		second := timing.Measure(subject, *span)
		if t.Log("again:", second); second.Leaks() && first.T*second.T > 0 {
			t.Error("the time depends on the secret")
		}
	})
}

// exponents returns n full-width scalars. The fixed ones are 2, so that nearly every
// digit is zero. Both classes are decoded from bytes, and so lie alike in memory.
func exponents(f *group.Field, random *rand.ChaCha8, n int, fixed bool) group.Scalars {
	encoded := f.Draw(random, n).Append(nil)
	if two := bytes.Repeat(f.Uint(2).Bytes(), n); fixed {
		copy(encoded, two)
	}
	k, err := f.Decode(encoded, n)
	if err != nil {
		panic(err)
	}
	return k
}

func onExponents(g group.Group, random *rand.ChaCha8, n int, work func(group.Scalars) group.Elements) timing.Subject {
	return func(fixed bool) func() {
		k := exponents(g.Field(), random, n, fixed)
		return func() { work(k) }
	}
}

// indices returns n positions in a deck. The fixed ones are all the first.
func indices(random *rand.ChaCha8, n int, fixed bool) []uint64 {
	values := make([]uint64, n)
	for i := range values {
		if values[i] = random.Uint64() % deckSize; fixed {
			values[i] = 0
		}
	}
	return values
}

func TestGroups(t *testing.T) {
	random := onDemand(t)
	for _, g := range catalog.All() {
		if info := g.Info(); info.ConstantTime {
			t.Run(info.Name+"/"+info.Path, func(t *testing.T) { testGroup(t, g, random) })
		}
	}
}

func testGroup(t *testing.T, g group.Group, random *rand.ChaCha8) {
	// Enough elements to reach the batch kernels, which the curves run in pairs.
	n := 24
	if g.Info().ElementSize > 64 {
		n = 8
	}
	tokens := cipher.NewTokens(g, deckSize)
	deck := tokens.Deck().Elements()
	for _, count := range []int{1, n} {
		v := deck.Slice(0, count)
		constant(t, "Exp-"+strconv.Itoa(count), onExponents(g, random, 1, func(k group.Scalars) group.Elements { return v.Exp(k.At(0)) }))
	}
	constant(t, "Exp-generator", onExponents(g, random, 1, func(k group.Scalars) group.Elements { return g.Generator().Exp(k.At(0)) }))
	v := deck.Slice(0, n)
	bases := v.Precompute()
	constant(t, "MultiExp", onExponents(g, random, n, v.MultiExp))
	constant(t, "FixedBase", onExponents(g, random, n, bases.MultiExp))
	// A prover commits to its permutation with exponents like these.
	constant(t, "FixedBase-short", func(fixed bool) func() {
		k := g.Field().Uints(indices(random, n, fixed), deckSize)
		return func() { bases.MultiExp(k) }
	})
	constant(t, "Tokens.Find", func(fixed bool) func() {
		// Like a card just decrypted, a product has no encoding remembered.
		card := deck.Gather([]int{int(indices(random, 1, fixed)[0])}).Mul(g.Identity())
		return func() { tokens.Find(card) }
	})
}

// tags returns the stream that draws a permutation. The fixed one is the identity.
func tags(random *rand.ChaCha8, fixed bool) *bytes.Reader {
	b := make([]byte, 16*deckSize)
	for i := range deckSize {
		tag := random.Uint64()
		if fixed {
			tag = uint64(i)
		}
		binary.BigEndian.PutUint64(b[16*i:], tag)
	}
	return bytes.NewReader(b)
}

// The fixed key and message give one nonce, whose digits are then always the same.
func TestSign(t *testing.T) {
	random := onDemand(t)
	constant(t, "Sign", func(fixed bool) func() {
		seed := make([]byte, ed25519.SeedSize)
		if _, _ = random.Read(seed); fixed {
			clear(seed)
		}
		key := ed25519.NewKeyFromSeed(seed)
		return func() { signature.Sign(key, nil) }
	})
}

// An attack on nonces looks for those that are short. Here the "fixed" ones are random too,
// but lack their top 28 bits.
func TestShortNonces(t *testing.T) {
	random, c := onDemand(t), curve.Fastest()
	constant(t, "ExpBase", func(fixed bool) func() {
		b := make([]byte, 32)
		_, _ = random.Read(b)
		if b[31] &= 0x0f; fixed {
			clear(b[28:])
		}
		nonce, _ := new(edwards25519.Scalar).SetCanonicalBytes(b)
		return func() { c.EncodeEdwards(b, []curve.Point{c.ExpBase(*nonce)}) }
	})
}

func TestPermutation(t *testing.T) {
	random, g := onDemand(t), ristretto255.New()
	draw := func(fixed bool) cipher.Permutation { return cipher.DrawPermutation(tags(random, fixed), deckSize) }
	constant(t, "Draw", func(fixed bool) func() {
		stream := tags(random, fixed)
		return func() { cipher.DrawPermutation(stream, deckSize) }
	})
	constant(t, "Indices", func(fixed bool) func() {
		p := draw(fixed)
		return func() { p.Indices() }
	})
	scalars := g.Field().Draw(random, deckSize)
	constant(t, "Scalars", func(fixed bool) func() {
		p := draw(fixed)
		return func() { p.Scalars(g.Field(), scalars) }
	})
	// The result is public, so each input is chosen to give the same one.
	result := cipher.NewTokens(g, deckSize).Deck().Elements()
	constant(t, "Elements", func(fixed bool) func() {
		p, inverse := draw(fixed), make([]int, deckSize)
		for i, from := range p.Indices() {
			inverse[from] = i
		}
		// Gather copies nothing for the identity, so without a copy that class alone would be in the cache.
		in, err := g.Decode(result.Gather(inverse).Append(nil), deckSize)
		if err != nil {
			t.Fatal(err)
		}
		return func() { p.Elements(g, in) }
	})
}

// TestLeaksAreFlagged shows that the tests above could fail.
func TestLeaksAreFlagged(t *testing.T) {
	random, g := onDemand(t), ristretto255.New()
	base := g.Generator()
	squareAndMultiply := func(k group.Scalars) group.Elements {
		x, power := new(big.Int).SetBytes(k.At(0).Bytes()), g.Identity()
		for bit := k.Bits() - 1; bit >= 0; bit-- {
			if power = power.Mul(power); x.Bit(bit) == 1 {
				power = power.Mul(base)
			}
		}
		return power
	}
	oneBit := func(k group.Scalars) group.Elements {
		power := base.Exp(k.At(0))
		if k.At(0).Integer().Window(0, 1) == 1 {
			power.Mul(base)
		}
		return power
	}
	for _, leaky := range []struct {
		name string
		exp  func(group.Scalars) group.Elements
	}{{"square-and-multiply", squareAndMultiply}, {"one-product-on-one-bit", oneBit}} {
		t.Run(leaky.name, func(t *testing.T) {
			r := timing.Measure(onExponents(g, random, 1, leaky.exp), *span)
			if t.Log(r); !r.Leaks() {
				t.Error("a deliberate leak was missed")
			}
		})
	}
}
