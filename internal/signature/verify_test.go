package signature

import (
	"bytes"
	"crypto/ed25519"
	"crypto/sha512"
	"encoding/hex"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"filippo.io/edwards25519"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// agree returns the standard library's verdict, which ours must equal.
func agree(t *testing.T, key, message, signature []byte) bool {
	t.Helper()
	want := ed25519.Verify(key, message, signature)
	if Verify(key, message, signature) != want {
		t.Fatalf("crypto/ed25519 says %v of key %x, message %x and signature %x", want, key, message, signature)
	}
	return want
}

func draw(random *rand.ChaCha8, n int) []byte {
	b := make([]byte, n)
	must(random.Read(b))
	return b
}

func TestHonestAndDamagedSignatures(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for i := range 768 {
		if testing.Short() && i%17 != 0 {
			continue
		}
		private, message := ed25519.NewKeyFromSeed(draw(random, 32)), draw(random, i%70)
		both := slices.Concat(private[32:], ed25519.Sign(private, message))
		if !agree(t, both[:32], message, both[32:]) || agree(t, both[:32], append(message, 0), both[32:]) ||
			agree(t, both[:32], message, both[32:32+i%64]) || agree(t, both[:32], message, append(both[32:], 0)) {
			t.Fatal("a wrong verdict")
		}
		if both[i/8] ^= 1 << (i % 8); agree(t, both[:32], message, both[32:]) {
			t.Fatalf("bit %d does not matter", i)
		}
	}
}

func TestAnUnreducedScalarIsRefused(t *testing.T) {
	private := ed25519.NewKeyFromSeed(make([]byte, 32))
	signature := ed25519.Sign(private, nil)
	order, _ := new(big.Int).SetString("1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed", 16)
	S := signature[32:]
	slices.Reverse(S)
	order.Add(order, new(big.Int).SetBytes(S)).FillBytes(S)
	if slices.Reverse(S); agree(t, private[32:], nil, signature) {
		t.Error("S + q verifies")
	}
}

// smallOrder returns the eight points whose order divides 8.
func smallOrder() (points []*edwards25519.Point) {
	eighth := must(new(edwards25519.Point).SetBytes(must(hex.DecodeString("26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05"))))
	for p := edwards25519.NewIdentityPoint(); len(points) < 8; p = new(edwards25519.Point).Add(p, eighth) {
		points = append(points, p)
	}
	return points
}

// Implementations of Ed25519 differ on keys and nonces with a part of small order.
// A cheat may sign with them, and about one in eight of these signatures is valid.
func TestPartsOfSmallOrder(t *testing.T) {
	random, valid, tried := rand.NewChaCha8([32]byte{1}), 0, 0
	scalar := func(b []byte) *edwards25519.Scalar { return must(new(edwards25519.Scalar).SetUniformBytes(b)) }
	rounds := 16
	if testing.Short() {
		rounds = 4
	}
	for round := range rounds {
		a, r := scalar(draw(random, 64)), scalar(draw(random, 64))
		if round%4 == 1 {
			a = edwards25519.NewScalar()
		}
		if round%8 < 3 {
			r = edwards25519.NewScalar()
		}
		for _, inKey := range smallOrder() {
			for _, inNonce := range smallOrder() {
				A := new(edwards25519.Point).Add(inKey, new(edwards25519.Point).ScalarBaseMult(a)).Bytes()
				R := new(edwards25519.Point).Add(inNonce, new(edwards25519.Point).ScalarBaseMult(r)).Bytes()
				message := draw(random, 32)
				digest := sha512.Sum512(slices.Concat(R, A, message))
				S := new(edwards25519.Scalar).MultiplyAdd(scalar(digest[:]), a, r)
				if tried++; agree(t, A, message, append(R, S.Bytes()...)) {
					valid++
				}
			}
		}
	}
	if valid < tried/12 || valid > tried/6 {
		t.Errorf("%d of %d are valid", valid, tried)
	}
}

// With the identity as the key and S = 0, R must be the identity's one canonical encoding.
func TestSecondEncodings(t *testing.T) {
	identity := edwards25519.NewIdentityPoint().Bytes()
	negativeZero := append(slices.Clone(identity[:31]), 0x80)
	unreduced := slices.Concat([]byte{0xee}, bytes.Repeat([]byte{0xff}, 30), []byte{0x7f})
	for _, key := range [][]byte{identity, negativeZero, unreduced} {
		for i, R := range [][]byte{identity, negativeZero, unreduced} {
			if agree(t, key, nil, slices.Concat(R, make([]byte, 32))) != (i == 0) {
				t.Errorf("with the key %x and R = %x", key, R)
			}
		}
	}
}

// A verdict must not depend on the signature's lane, or on its neighbours.
func TestVerifyAllGivesEachItsOwnVerdict(t *testing.T) {
	random := rand.NewChaCha8([32]byte{2})
	var keys []*Key
	var signers []ed25519.PrivateKey
	for range 5 {
		private := ed25519.NewKeyFromSeed(draw(random, 32))
		keys, signers = append(keys, NewKey(ed25519.PublicKey(private[32:]))), append(signers, private)
	}
	noPoint := NewKey(append([]byte{2}, make([]byte, 31)...))
	for _, n := range []int{0, 1, 2, 5, 8, 9, 33, 70} {
		all, want := make([]Signed, n), make([]bool, n)
		for i := range all {
			s, message := &all[i], draw(random, i)
			*s = Signed{keys[i%5], message, ed25519.Sign(signers[i%5], message)}
			switch random.Uint64() % 10 {
			case 0:
				s.Key = keys[(i+1)%5]
			case 1:
				s.Key = noPoint
			case 2:
				s.Signature = s.Signature[:i%64]
			case 3:
				s.Signature[31] ^= 0x80 // the sign of R
			case 4:
				s.Signature[63] |= 0x80 // S is not reduced
			}
			want[i] = ed25519.Verify(s.Key.public, s.Message, s.Signature)
		}
		if got := VerifyAll(all); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

// The identity stands in for what cannot be computed, so it must not pass for R.
func TestMalformedKeysAndScalarsVerifyNothing(t *testing.T) {
	identity := edwards25519.NewIdentityPoint().Bytes()
	signature := slices.Concat(identity, make([]byte, 32))
	for _, key := range [][]byte{nil, identity[:31], append(slices.Clone(identity), 0), append([]byte{2}, make([]byte, 31)...)} {
		if Verify(key, nil, signature) {
			t.Errorf("the key %x verifies", key)
		}
	}
	if agree(t, identity, nil, slices.Concat(identity, bytes.Repeat([]byte{0xff}, 32))) {
		t.Error("an S of all ones verifies")
	}
}

func TestAKeyKeepsItsOwnCopy(t *testing.T) {
	private := ed25519.NewKeyFromSeed(make([]byte, 32))
	public := slices.Clone(private[32:])
	key := NewKey(ed25519.PublicKey(public))
	clear(public)
	if !key.Verify(nil, ed25519.Sign(private, nil)) {
		t.Error("the key changed with the caller's bytes")
	}
}

func FuzzVerify(f *testing.F) {
	private := ed25519.NewKeyFromSeed(make([]byte, 32))
	f.Add([]byte(private[32:]), []byte("m"), ed25519.Sign(private, []byte("m")))
	for _, p := range smallOrder() {
		f.Add(p.Bytes(), []byte("m"), append(p.Bytes(), make([]byte, 32)...))
	}
	f.Fuzz(func(t *testing.T, key, message, signature []byte) {
		if len(key) == ed25519.PublicKeySize {
			agree(t, key, message, signature)
			own := ed25519.NewKeyFromSeed(key)
			agree(t, own[32:], message, ed25519.Sign(own, message))
		}
	})
}

func BenchmarkVerify(b *testing.B) {
	private, message := ed25519.NewKeyFromSeed(make([]byte, 32)), make([]byte, 32)
	public, signature := ed25519.PublicKey(private[32:]), ed25519.Sign(private, message)
	key := NewKey(public)
	five := slices.Repeat([]Signed{{key, message, signature}}, 5)
	for _, way := range []struct {
		name   string
		verify func()
	}{
		{"standard", func() { ed25519.Verify(public, message, signature) }},
		{"new-key", func() { Verify(public, message, signature) }},
		{"known-key", func() { key.Verify(message, signature) }},
		{"five-at-once", func() { VerifyAll(five) }},
	} {
		b.Run(way.name, func(b *testing.B) {
			for b.Loop() {
				way.verify()
			}
		})
	}
}
