package curve

import (
	"bytes"
	"encoding/hex"
	"math/big"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"filippo.io/edwards25519"

	"example.com/mentalpoker/group"
)

// The double multiplication of an Ed25519 verification, on scalars that a hash
// would never give, points of every order, and scratch that is full of junk.
func TestDoubleMultiplicationOnTheWholeCurve(t *testing.T) { eachPath(t, suite.wholeCurve) }

func fromEdwards(c Curve, p *edwards25519.Point) Point {
	point, _ := c.DecodeEdwards([32]byte(p.Bytes()))
	return point
}

func TestDecodeEdwards(t *testing.T) {
	eighth, _ := hex.DecodeString("26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05")
	small, _ := new(edwards25519.Point).SetBytes(eighth)
	var inputs [][32]byte
	for p, i := edwards25519.NewIdentityPoint(), 0; i < 8; p, i = p.Add(p, small), i+1 {
		inputs = append(inputs, [32]byte(p.Bytes()), [32]byte(new(edwards25519.Point).Add(p, edwards25519.NewGeneratorPoint()).Bytes()))
	}
	random := rand.NewChaCha8([32]byte{})
	for low := range 256 { // y near 0, y near p on both sides, and any y
		near, other := [32]byte(bytes.Repeat([]byte{0xff}, 32)), [32]byte{}
		near[0] = byte(low)
		_, _ = random.Read(other[:])
		inputs = append(inputs, [32]byte{byte(low)}, near, other)
	}
	for _, c := range All() {
		for _, b := range inputs {
			for range 2 {
				b[31] ^= 0x80
				want, err := new(edwards25519.Point).SetBytes(b[:])
				p, ok := c.DecodeEdwards(b)
				if ok != (err == nil) {
					t.Fatalf("%s accepts %x: %v", c.Path(), b, ok)
				}
				if !ok {
					continue
				}
				got := make([]byte, 32)
				c.EncodeEdwards(got, []Point{p})
				isSmall := new(edwards25519.Point).MultByCofactor(want).Equal(edwards25519.NewIdentityPoint()) == 1
				if !bytes.Equal(got, want.Bytes()) || c.HasSmallOrder(p) != isSmall {
					t.Fatalf("%s reads %x as %x, of small order: %v", c.Path(), b, got, c.HasSmallOrder(p))
				}
			}
		}
	}
}

// soil fills the next workspace with junk.
func (f fixture[L]) soil(junk []byte) {
	w := f.curve.workspace()
	defer f.curve.pool.Put(w)
	constants := w.constants
	soil(junk, array(w.aligned, 1))
	soil(junk, w.partials)
	soil(junk, w.e)
	soil(junk, w.q)
	soil(junk, w.parts[:])
	soil(junk, w.sliding.odd)
	soil(junk, w.sliding.lengths[:])
	w.constants = constants
}

func soil[T any](junk []byte, items []T) {
	if len(items) > 0 {
		copy(array((*byte)(unsafe.Pointer(&items[0])), len(items)*int(unsafe.Sizeof(items[0]))), junk)
	}
}

func (f fixture[L]) wholeCurve() {
	junk := make([]byte, unsafe.Sizeof(aligned[L]{}))
	_, _ = rand.NewChaCha8([32]byte{9}).Read(junk)
	q, _ := new(big.Int).SetString("1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed", 16)
	var scalars []*big.Int
	for _, n := range []int64{0, 1, 2, 7, 8, 9, 16} {
		scalars = append(scalars, big.NewInt(n), new(big.Int).Sub(q, big.NewInt(n+1)))
	}
	for _, pair := range []string{"77", "88", "99", "ff", "78", "87", "08", "80"} {
		x, _ := new(big.Int).SetString(strings.Repeat(pair, 32)[1:], 16)
		scalars = append(scalars, x)
	}
	for bit := uint(32); bit <= 256; bit += 32 { // where one lane ends and the next begins
		x := new(big.Int).Lsh(big.NewInt(1), min(bit, 252))
		scalars = append(scalars, x, new(big.Int).Sub(x, big.NewInt(1)), new(big.Int).Rsh(x, 1))
	}
	scalar := func(x *big.Int) *edwards25519.Scalar {
		b := x.FillBytes(make([]byte, 32))
		slices.Reverse(b)
		s, err := new(edwards25519.Scalar).SetCanonicalBytes(b)
		if err != nil {
			panic(err)
		}
		return s
	}

	b, _ := hex.DecodeString("26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05")
	eighth, _ := new(edwards25519.Point).SetBytes(b)
	B, small := edwards25519.NewGeneratorPoint(), edwards25519.NewIdentityPoint()
	var all []*edwards25519.Point
	for range 8 {
		all = append(all, small, new(edwards25519.Point).Add(small, B), new(edwards25519.Point).Subtract(small, B))
		small = new(edwards25519.Point).Add(small, eighth)
	}
	for low := 0xe0; low <= 0xff; low++ { // y near p, on both sides
		if p, err := new(edwards25519.Point).SetBytes(append([]byte{byte(low)}, bytes.Repeat([]byte{0xff}, 31)...)); err == nil {
			all = append(all, p)
		}
	}

	if testing.Short() {
		all = all[3:6] // which have a part of order 8
	}
	var wg sync.WaitGroup
	for n, A := range all {
		wg.Go(func() {
			comb, got := f.curve.NewComb(fromEdwards(f.curve, A)), make([]byte, 32)
			for i, x := range scalars {
				y := []*big.Int{x, scalars[(i+1)%len(scalars)], scalars[len(scalars)-1-i]}[n%3]
				s, k := scalar(x), scalar(y)
				f.soil(junk)
				f.curve.EncodeEdwards(got, []Point{f.curve.VarTimeDoubleExp(*s, *k, comb)})
				if !bytes.Equal(got, new(edwards25519.Point).VarTimeDoubleScalarBaseMult(k, A, s).Bytes()) {
					f.Errorf("%x·B + %x·%x: got %x", x, y, A.Bytes(), got)
					return
				}
				f.curve.EncodeEdwards(got, []Point{f.curve.ExpBase(*s)})
				if !bytes.Equal(got, new(edwards25519.Point).ScalarBaseMult(s).Bytes()) {
					f.Errorf("%x·B: got %x", x, got)
					return
				}
			}
		})
	}
	wg.Wait()
}

func TestScratchKeepsNothingOfManyExponents(t *testing.T) { eachPath(t, suite.manyLeftovers) }

func (f fixture[L]) manyLeftovers() {
	q, _ := new(big.Int).SetString("1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed", 16)
	for _, n := range []int{3, 52, 200} {
		after := func(seed byte) *workspace[L] {
			c, w := newPath(f.curve.kernels), newWorkspace(f.curve.kernels)
			c.pool.New = func() any { return w }
			c.MultiExp(slices.Repeat([]Point{c.Generator()}, n), group.NewField(q).Draw(rand.NewChaCha8([32]byte{seed}), n))
			return w
		}
		if !reflect.DeepEqual(after(1), after(2)) {
			f.Errorf("two vectors of %d exponents leave different scratch memory", n)
		}
	}
}

func TestScratchKeepsNothingOfANonce(t *testing.T) { eachPath(t, suite.leftovers) }

func (f fixture[L]) leftovers() {
	after := func(seed byte) *workspace[L] {
		c, w := newPath(f.curve.kernels), newWorkspace(f.curve.kernels)
		c.generator, c.pool.New = f.curve.generator, func() any { return w }
		nonce, _ := new(edwards25519.Scalar).SetUniformBytes(bytes.Repeat([]byte{seed}, 64))
		c.EncodeEdwards(make([]byte, 32), []Point{c.ExpBase(*nonce)})
		w.set = 0 // the sign of x, which is published
		return w
	}
	if !reflect.DeepEqual(after(1), after(2)) {
		f.Error("two nonces leave different scratch memory")
	}
}
