package group_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"runtime"
	"testing"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/circl"
	"example.com/mentalpoker/group/modp"
	"example.com/mentalpoker/group/ristretto255"
	"example.com/mentalpoker/internal/domain"
)

func integer(s group.Scalar) *big.Int { return new(big.Int).SetBytes(s.Bytes()) }

func fields() []*group.Field {
	return []*group.Field{group.NewField(big.NewInt(11)), ristretto255.New().Field(), circl.P521().Field(), modp.New2048().Field()}
}

func TestScalarsAgainstBig(t *testing.T) {
	for _, f := range fields() {
		q, random := f.Order(), rand.NewChaCha8([32]byte{})
		check := func(op string, got group.Scalar, want *big.Int) {
			t.Helper()
			if integer(got).Cmp(want.Mod(want, q)) != 0 {
				t.Fatalf("%s mod %x: got %x, want %x", op, q, integer(got), want)
			}
		}
		for range 30 {
			wide := make([]byte, 2*(f.Size()+16))
			_, _ = random.Read(wide)
			v := f.Draw(bytes.NewReader(wide), 2)
			x, y := v.At(0), v.At(1)
			a, b := integer(x), integer(y)
			check("Draw", x, new(big.Int).SetBytes(wide[:f.Size()+16]))
			check("DrawShort", f.DrawShort(bytes.NewReader(wide), 2).At(1), new(big.Int).SetBytes(wide[16:32]))
			check("Add", x.Add(y), new(big.Int).Add(a, b))
			check("Sub", x.Sub(y), new(big.Int).Sub(a, b))
			check("Neg", x.Neg(), new(big.Int).Neg(a))
			check("Mul", v.Mul(f.Vector(y, x)).At(1), new(big.Int).Mul(a, b))
			check("Product", v.Product(), new(big.Int).Mul(a, b))
			check("RunningProducts", v.RunningProducts().At(1), new(big.Int).Mul(a, b))
			combined := f.Combine(f.Vector(y, x, y), []group.Scalars{v.Slice(0, 1), v, f.Zeros(0)})
			check("Combine", combined.At(0), new(big.Int).Mul(a, new(big.Int).Add(a, b)))
			check("Combine, past the shorter vector", combined.At(1), new(big.Int).Mul(a, b))
			check("Multiples", x.Multiples(5).At(4), new(big.Int).Mul(a, big.NewInt(5)))
			check("Powers", x.Powers(5).At(4), new(big.Int).Exp(a, big.NewInt(5), q))
			if !x.IsZero() {
				check("Inverse", x.Inverse(), new(big.Int).ModInverse(a, q))
			}
			at := int(random.Uint64() % uint64(q.BitLen()+70))
			if got, want := x.Integer().Window(at, 7), new(big.Int).Rsh(a, uint(at)); got != want.And(want, big.NewInt(127)).Uint64() {
				t.Fatalf("Window(%d) of %x = %d", at, a, got)
			}
		}
	}
}

func TestScalarDecodingIsStrict(t *testing.T) {
	for _, f := range fields() {
		largest := f.Uint(1).Neg().Bytes()
		if v, err := f.Decode(largest, 1); err != nil || !bytes.Equal(v.Append(nil), largest) {
			t.Errorf("q−1 does not round-trip: %v", err)
		}
		for name, b := range map[string][]byte{"q": f.Order().Bytes(), "short": largest[1:], "long": append(largest, 0)} {
			if _, err := f.Decode(b, 1); !errors.Is(err, group.ErrEncoding) {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}
}

func TestScalarsAreNotPrinted(t *testing.T) {
	f := ristretto255.New().Field()
	for _, v := range []any{f.Uint(7), f.Zeros(2)} {
		if got := fmt.Sprintf("%v %#v %x", v, v, v); got != "[secret] [secret] [secret]" {
			t.Errorf("printed as %s", got)
		}
		if b, err := json.Marshal(v); err == nil {
			t.Errorf("marshalled as %s", b)
		}
	}
}

func TestMisusePanics(t *testing.T) {
	g, other := ristretto255.New(), circl.P256()
	fixed := g.Concat(g.Generator(), g.Generator()).Gather([]int{0}).Precompute()
	one, two := g.Field().Zeros(1), g.Field().Zeros(2)
	for name, misuse := range map[string]func(){
		"elements of another group":   func() { g.Generator().Mul(other.Generator()) },
		"elements of a sibling group": func() { other.Concat(circl.P384().Generator()) },
		"scalars of another group":    func() { g.Generator().Exp(other.Field().Uint(2)) },
		"an unset scalar":             func() { g.Generator().Exp(group.Scalar{}) },
		"unequal lengths":             func() { g.Generator().MultiExp(g.Field().Zeros(2)) },
		"too many other exponents":    func() { fixed.VarTimeMultiExp(one, []group.Elements{g.Generator()}, two) },
		"too many fixed exponents":    func() { fixed.VarTimeMultiExp(two, nil, two.Slice(0, 0)) },
		"foreign other exponents": func() {
			fixed.VarTimeMultiExp(one, []group.Elements{g.Generator()}, other.Field().Uints([]uint64{1}, 1))
		},
		"a value over its limit": func() { g.Field().Uints([]uint64{9}, 8) },
		"the inverse of zero":    func() { g.Field().Uint(0).Inverse() },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			misuse()
		})
	}
}

func TestCoresDoNotChangeResults(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for g, n := range map[group.Group]int{ristretto255.New(): 2100, circl.Ristretto255(): 270, modp.New2048(): 19} {
		k := g.Field().Draw(rand.NewChaCha8([32]byte{}), n)
		var results [][]byte
		for _, cores := range []int{1, 3} {
			runtime.GOMAXPROCS(cores)
			v, err := g.Decode(g.Hash("cores", domain.Numbers(n)...).Exp(k.At(0)).Append(nil), n)
			if err != nil {
				t.Fatal(err)
			}
			results = append(results, g.Concat(v, v.MultiExp(k), v.VarTimeMultiExp(k), v.Precompute().MultiExp(k)).Append(nil))
		}
		if !bytes.Equal(results[0], results[1]) {
			t.Errorf("%s differs between one core and three", g.Info().Name)
		}
	}
}
