package circl

import (
	"bytes"
	"crypto/elliptic"
	"errors"
	"math/big"
	"slices"
	"testing"

	lib "github.com/cloudflare/circl/group"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/grouptest"
	"example.com/mentalpoker/internal/outside"
)

type testCurve struct {
	group.Group
	lib         lib.Group
	nist        elliptic.Curve // nil for ristretto255
	oprf, suite string         // names in RFC 9497 and RFC 9380
}

func curves() []testCurve {
	return []testCurve{
		{Ristretto255(), lib.Ristretto255, nil, "ristretto255-SHA512", ""},
		{P256(), lib.P256, elliptic.P256(), "P256-SHA256", "P256_XMD-SHA-256_SSWU_RO"},
		{P384(), lib.P384, elliptic.P384(), "P384-SHA384", "P384_XMD-SHA-384_SSWU_RO"},
		{P521(), lib.P521, elliptic.P521(), "P521-SHA512", "P521_XMD-SHA-512_SSWU_RO"},
	}
}

func nistCurves() []testCurve { return curves()[1:] }

func each(t *testing.T, curves []testCurve, test func(*testing.T, testCurve)) {
	for _, c := range curves {
		t.Run(c.Info().Name, func(t *testing.T) { test(t, c) })
	}
}

func checkEncoding(t *testing.T, what string, got group.Elements, want []byte) {
	t.Helper()
	if b := got.Append(nil); !bytes.Equal(b, want) {
		t.Errorf("%s: got %x, want %x", what, b, want)
	}
}

func checkRefused(t *testing.T, g group.Group, what string, b []byte) {
	t.Helper()
	if _, err := g.Decode(b, 1); !errors.Is(err, group.ErrEncoding) {
		t.Errorf("%s, %x: got %v, want ErrEncoding", what, b, err)
	}
}

func TestConformance(t *testing.T) {
	each(t, curves(), func(t *testing.T, c testCurve) {
		grouptest.Run(t, c.Group)
		checkEncoding(t, "the identity", c.Identity(), make([]byte, c.Info().ElementSize))
	})
}

func TestNISTStrictness(t *testing.T) {
	each(t, nistCurves(), func(t *testing.T, c testCurve) {
		uncompressed, _ := c.lib.Generator().Copy().MarshalBinary()
		checkRefused(t, c, "an uncompressed point", uncompressed)
		checkRefused(t, c, "the one-byte identity", []byte{0})
		b := c.Generator().Append(nil)
		for _, prefix := range []byte{0, 1, 4, 6, 7} {
			b[0] = prefix
			checkRefused(t, c, "a wrong prefix", b)
		}
		b[0] = 2
		for x := new(big.Int); ; x.Add(x, big.NewInt(1)) {
			x.FillBytes(b[1:])
			if _, err := c.Decode(b, 1); err == nil {
				x.Add(x, c.nist.Params().P).FillBytes(b[1:])
				checkRefused(t, c, "a valid x plus p", b)
				return
			}
		}
	})
}

func TestRFC9380(t *testing.T) {
	type file struct {
		DST     string
		Vectors []struct {
			Msg string
			P   struct{ X, Y outside.Hex }
		}
	}
	each(t, nistCurves(), func(t *testing.T, c testCurve) {
		f := outside.Vectors[file](t, "rfc9380-"+c.suite+".json")
		for _, v := range f.Vectors {
			want := append([]byte{2 | v.P.Y[len(v.P.Y)-1]&1}, v.P.X...)
			checkEncoding(t, "hashing "+v.Msg, c.Hash(f.DST, []byte(v.Msg)), want)
		}
	})
}

func TestRFC9496(t *testing.T) {
	f := outside.Vectors[struct {
		Multiples []outside.Hex `json:"generator_multiples"`
		Invalid   []struct {
			Reason   string
			Encoding outside.Hex
		} `json:"invalid_encodings"`
	}](t, "rfc9496-ristretto255.json")
	g := Ristretto255()
	for i, want := range f.Multiples {
		checkEncoding(t, "a power of g", g.Generator().Exp(g.Field().Uint(uint64(i))), want)
	}
	for _, v := range f.Invalid {
		checkRefused(t, g, v.Reason, v.Encoding)
	}
	b := g.Generator().Append(nil)
	b[31] |= 0x80
	checkRefused(t, g, "bit 255 set", b)
}

func TestRFC9497(t *testing.T) {
	suites := outside.Vectors[[]struct {
		Identifier     string
		Mode           int
		GroupDST, SkSm outside.Hex
		Vectors        []struct {
			Batch                                           int
			Input, Blind, BlindedElement, EvaluationElement outside.Hex
		}
	}](t, "rfc9497-oprf.json")
	each(t, curves(), func(t *testing.T, c testCurve) {
		scalar := func(b []byte) group.Scalar {
			if b = slices.Clone(b); c.nist == nil {
				slices.Reverse(b)
			}
			k, err := c.Field().Decode(b, 1)
			if err != nil {
				t.Fatal(err)
			}
			return k.At(0)
		}
		checked := 0
		for _, s := range suites {
			for _, v := range s.Vectors {
				// Mode 2 tweaks the key, and a batch repeats the single cases.
				if s.Identifier != c.oprf || s.Mode == 2 || v.Batch > 1 {
					continue
				}
				checkEncoding(t, "blinding", c.Hash(string(s.GroupDST), v.Input).Exp(scalar(v.Blind)), v.BlindedElement)
				blinded, err := c.Decode(v.BlindedElement, 1)
				if err != nil {
					t.Fatal(err)
				}
				checkEncoding(t, "evaluation", blinded.Exp(scalar(s.SkSm)), v.EvaluationElement)
				checked++
			}
		}
		if checked == 0 {
			t.Error("no vectors for " + c.oprf)
		}
	})
}

func FuzzDecode(f *testing.F) {
	all := curves()
	for i, c := range all {
		f.Add(uint8(i), c.Generator().Append(nil))
	}
	f.Fuzz(func(t *testing.T, curve uint8, b []byte) {
		c := all[int(curve)%len(all)]
		e, err := c.Decode(b, 1)
		if err != nil {
			return
		}
		// The product is encoded afresh, and the power is the identity only for a member.
		checkEncoding(t, "a decoded element", e.Mul(c.Identity()), b)
		if e.Equal(c.Identity()) || !e.Exp(c.Field().Uint(1).Neg()).Mul(e).Equal(c.Identity()) {
			t.Errorf("%s accepts %x", c.Info().Name, b)
		}
	})
}
