package ristretto255

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/circl"
	"example.com/mentalpoker/internal/outside"
)

// checkRefused puts bad into every lane of several batches of good elements.
func checkRefused(t *testing.T, g group.Group, reason string, bad []byte) {
	t.Helper()
	for _, n := range []int{1, 41} {
		good := hashed(g, n).Append(nil)
		for i := range n {
			b := slices.Clone(good)
			copy(b[i*elementSize:], bad)
			_, err := g.Decode(b, n)
			if !errors.Is(err, group.ErrEncoding) || !strings.Contains(err.Error(), fmt.Sprintf("element %d ", i)) {
				t.Fatalf("%s, %x, as element %d of %d: got %v", reason, bad, i, n, err)
			}
		}
	}
}

func TestRFC9496(t *testing.T) {
	vectors := outside.Vectors[struct {
		Multiples []outside.Hex `json:"generator_multiples"`
		Invalid   []struct {
			Reason   string
			Encoding outside.Hex
		} `json:"invalid_encodings"`
	}](t, "rfc9496-ristretto255.json")
	eachPath(t, func(t *testing.T, g group.Group) {
		product := g.Identity()
		for i, want := range vectors.Multiples {
			checkEncoding(t, "a product of generators", product, want)
			checkEncoding(t, "a power of the generator", g.Generator().Exp(g.Field().Uint(uint64(i))), want)
			if decoded, err := g.Decode(want, 1); i > 0 && (err != nil || !decoded.Equal(product)) {
				t.Errorf("decoding g^%d gives another element, or %v", i, err)
			}
			product = product.Mul(g.Generator())
		}
		for _, v := range vectors.Invalid {
			checkRefused(t, g, v.Reason, v.Encoding)
		}
	})
}

func littleEndian(x *big.Int) []byte {
	b := x.FillBytes(make([]byte, elementSize))
	slices.Reverse(b)
	return b
}

// nearMisses returns encodings that each fail one check of decoding, and no other.
func nearMisses() map[string][]byte {
	const valid = 4 // the least s that encodes an element other than the identity
	power := new(big.Int).Lsh(big.NewInt(1), 255)
	plus := func(x *big.Int, n int64) []byte { return littleEndian(new(big.Int).Add(x, big.NewInt(n))) }
	p := new(big.Int).Sub(power, big.NewInt(19))
	return map[string][]byte{
		"bit 255 is set": plus(power, valid),
		"s is above p":   plus(p, valid),
		"s is negative":  plus(p, -valid),
		"y is zero":      plus(p, -1),
		"xy is negative": littleEndian(big.NewInt(2)),
		"x has no root":  littleEndian(big.NewInt(14)),
	}
}

func TestEveryDecodingCheck(t *testing.T) {
	eachPath(t, func(t *testing.T, g group.Group) {
		for reason, b := range nearMisses() {
			checkRefused(t, g, reason, b)
		}
	})
}

func TestRFC9497(t *testing.T) {
	suites := outside.Vectors[[]struct {
		Identifier string
		GroupDST   outside.Hex
		Vectors    []struct {
			Batch                        int
			Input, Blind, BlindedElement outside.Hex
		}
	}](t, "rfc9497-oprf.json")
	eachPath(t, func(t *testing.T, g group.Group) {
		checked := 0
		for _, s := range suites {
			for _, v := range s.Vectors {
				if s.Identifier != "ristretto255-SHA512" || v.Batch > 1 {
					continue
				}
				bigEndian := slices.Clone(v.Blind)
				slices.Reverse(bigEndian)
				blind, err := g.Field().Decode(bigEndian, 1)
				if err != nil {
					t.Fatal(err)
				}
				twice := g.Hash(string(s.GroupDST), v.Input, v.Input)
				checkEncoding(t, "blinding", twice.Exp(blind.At(0)), bytes.Repeat(v.BlindedElement, 2))
				checked++
			}
		}
		if checked == 0 {
			t.Error("no vectors for ristretto255")
		}
	})
}

func FuzzDecode(f *testing.F) {
	reference, groups := circl.Ristretto255(), paths()
	f.Add(hashed(reference, 1).Append(nil))
	f.Add(hashed(reference, 9).Append(nil))
	for _, b := range nearMisses() {
		f.Add(b)
	}
	f.Fuzz(func(t *testing.T, b []byte) {
		n := len(b) / elementSize
		b = b[:n*elementSize]
		want, wantErr := reference.Decode(b, n)
		for _, g := range groups {
			got, err := g.Decode(b, n)
			if (err == nil) != (wantErr == nil) {
				t.Fatalf("%s: got %v, but circl gives %v", g.Info().Path, err, wantErr)
			}
			if err == nil { // squaring gets past the remembered encoding
				checkEncoding(t, g.Info().Path, got.Mul(got), want.Mul(want).Append(nil))
			}
		}
	})
}
