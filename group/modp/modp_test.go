package modp

import (
	"bytes"
	"crypto"
	"errors"
	"math/big"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/cloudflare/circl/expander"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/grouptest"
	"example.com/mentalpoker/internal/outside"
)

type size struct {
	name, prime string
	security    int
	public      func() group.Group
}

func sizes() []size {
	return []size{
		{"modp2048", prime2048, 112, New2048},
		{"modp3072", prime3072, 128, New3072},
		{"modp4096", prime4096, 152, New4096},
	}
}

func (s size) p() *big.Int {
	p, _ := new(big.Int).SetString(s.prime, 16)
	return p
}

// everyPath runs test at each size, on each back end that this build and CPU have.
func everyPath(t *testing.T, test func(t *testing.T, g *residues)) {
	for _, s := range sizes() {
		for _, path := range paths() {
			g := newResidues(s.prime, s.security, path)
			t.Run(s.name+"/"+g.info.Path, func(t *testing.T) {
				t.Parallel()
				test(t, g)
			})
		}
	}
}

// thorough reports whether there is time for the slow paths on large inputs.
func thorough() bool { return os.Getenv("CI") == "true" && !testing.Short() }

// everyQuickPath is everyPath for tests of whole powers. Above 2,048 bits it keeps
// only the paths that are fast enough. The tests of the kernels still cover the others.
func everyQuickPath(t *testing.T, test func(t *testing.T, g *residues)) {
	everyPath(t, func(t *testing.T, g *residues) {
		lanes := g.field.newBatcher().shape().lanes
		neverChosen := portablePaths()[1](g.p).path() == g.info.Path
		quick := lanes == maxLanes && !testing.Short() || thorough() && !neverChosen
		if g.p.BitLen() > 2048 && !quick {
			t.Skip("slow, for the code that modp2048 runs")
		}
		test(t, g)
	})
}

func toBig(b []byte) *big.Int { return new(big.Int).SetBytes(b) }

func integers(g group.Group, v group.Elements) (values []*big.Int) {
	for b := range slices.Chunk(v.Append(nil), g.Info().ElementSize) {
		values = append(values, toBig(b))
	}
	return values
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// edgy draws an integer below 2^bits, from limbs that are mostly at or next to
// their extremes, to stress the carries.
func edgy(r *rand.Rand, bits, limbBits int) *big.Int {
	x, limbs := new(big.Int), ceilDiv(bits, limbBits)
	var limb uint64
	for range limbs {
		if r.IntN(2) == 0 { // otherwise the run goes on
			limb = []uint64{0, 0, 1, ^uint64(0), ^uint64(0), ^uint64(1), r.Uint64(), r.Uint64()}[r.IntN(8)]
		}
		x.Lsh(x, uint(limbBits)).Or(x, new(big.Int).SetUint64(limb&(1<<uint(limbBits)-1)))
	}
	return x.Mod(x, powerOfTwo(bits))
}

// edgyBelow draws from [0, m), often at either end.
func edgyBelow(r *rand.Rand, m *big.Int) *big.Int {
	x := edgy(r, m.BitLen(), []int{halfBits, 52, 64}[r.IntN(3)])
	if r.IntN(6) == 0 {
		x.SetInt64(r.Int64N(6) - 3)
	}
	return x.Mod(x, m)
}

func powerOfTwo(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

func TestConformance(t *testing.T) {
	everyQuickPath(t, func(t *testing.T, g *residues) { grouptest.Run(t, adapt(g)) })
}

func TestPrimes(t *testing.T) {
	published := outside.Vectors[struct {
		Groups []struct {
			Name string
			G    int64
			P, Q outside.Hex
		}
	}](t, "modp-primes.json")
	for i, s := range sizes() {
		g, want := s.public(), published.Groups[i]
		if info := g.Info(); info.Name != want.Name || info.ElementSize != len(want.P) ||
			info.SecurityBits != s.security || !info.ConstantTime {
			t.Errorf("%s is described as %+v", want.Name, info)
		}
		if s.p().Cmp(toBig(want.P)) != 0 || g.Field().Order().Cmp(toBig(want.Q)) != 0 ||
			integers(g, g.Generator())[0].Cmp(big.NewInt(want.G)) != 0 {
			t.Errorf("%s does not have the published p, q and g", want.Name)
		}
	}
}

func TestExpander(t *testing.T) {
	published := outside.Vectors[struct {
		DST   string
		Tests []struct {
			Msg     string
			Length  string      `json:"len_in_bytes"`
			Uniform outside.Hex `json:"uniform_bytes"`
		}
	}](t, "rfc9380-expand_message_xmd_SHA512_38.json")
	if len(published.Tests) == 0 {
		t.Fatal("no vectors")
	}
	for _, v := range published.Tests {
		length, err := strconv.ParseUint(v.Length, 0, 16)
		if err != nil {
			t.Fatal(err)
		}
		if got := expand(published.DST, []byte(v.Msg), int(length)); !bytes.Equal(got, v.Uniform) {
			t.Errorf("expanding %q: got %x, want %x", v.Msg, got, v.Uniform)
		}
	}
}

func TestHash(t *testing.T) {
	everyPath(t, func(t *testing.T, g *residues) {
		for _, message := range [][]byte{nil, []byte("abc"), make([]byte, 1000)} {
			wide := expander.NewExpanderMD(crypto.SHA512, []byte("test")).Expand(message, uint(g.p.BitLen()/8+16))
			want := new(big.Int).Exp(toBig(wide), big.NewInt(2), g.p)
			if got := integers(adapt(g), adapt(g).Hash("test", message))[0]; got.Cmp(want) != 0 {
				t.Errorf("hashing %x: got %x, want %x", message, got, want)
			}
		}
	})
}

func TestDecodeRefuses(t *testing.T) {
	everyPath(t, func(t *testing.T, g *residues) {
		nearP := func(offset int64) *big.Int { return new(big.Int).Add(g.p, big.NewInt(offset)) }
		encode := func(x *big.Int) []byte { return x.FillBytes(make([]byte, g.info.ElementSize)) }
		good := encode(big.NewInt(4))
		for name, x := range map[string]*big.Int{
			"zero":                    new(big.Int),
			"the identity":            big.NewInt(1),
			"p":                       nearP(0),
			"the identity plus p":     nearP(1),
			"a residue plus p":        nearP(4),
			"the element of order 2":  nearP(-1),
			"an element of order 2·q": nearP(-4),
		} {
			for _, b := range [][]byte{encode(x), slices.Concat(good, encode(x), good)} {
				if _, err := adapt(g).Decode(b, len(b)/len(good)); !errors.Is(err, group.ErrEncoding) {
					t.Errorf("decoding %s: got %v, want ErrEncoding", name, err)
				}
			}
		}
	})
}

func FuzzDecode(f *testing.F) {
	var groups []group.Group
	for i, s := range sizes() {
		groups = append(groups, s.public())
		for _, b := range [][]byte{
			nil, {1}, {2}, {11}, s.p().Bytes(), groups[i].Field().Order().Bytes(),
			bytes.Repeat([]byte{0xff}, s.p().BitLen()/8), groups[i].Hash("seed", nil).Append(nil),
		} {
			f.Add(uint8(i), b)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, b []byte) {
		i := int(which) % len(groups)
		g, p := groups[i], sizes()[i].p()
		if short := g.Info().ElementSize - len(b); short > 0 {
			b = append(make([]byte, short), b...)
		}
		x := toBig(b)
		valid := len(b) == g.Info().ElementSize && x.BitLen() > 1 && x.Cmp(p) < 0 && big.Jacobi(x, p) == 1
		e, err := g.Decode(b, 1)
		if valid != (err == nil) {
			t.Fatalf("decoding %x: got %v, but valid is %v", b, err, valid)
		}
		// The product drops the encoding that a decoded vector remembers.
		if valid && !bytes.Equal(e.Mul(g.Identity()).Append(nil), b) {
			t.Fatalf("%x does not survive a round trip", b)
		}
	})
}
