package modp

import (
	"math/big"
	"slices"
	"testing"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/grouptest"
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
		paths := []*residues{newResidues(s.prime, s.security, newPortable)}
		if g := newResidues(s.prime, s.security, fastest); g.info != paths[0].info {
			paths = append(paths, g)
		}
		for _, g := range paths {
			t.Run(s.name+"/"+g.info.Path, func(t *testing.T) {
				t.Parallel()
				test(t, g)
			})
		}
	}
}

func toBig(b []byte) *big.Int { return new(big.Int).SetBytes(b) }

func integers(g group.Group, v group.Elements) (values []*big.Int) {
	for b := range slices.Chunk(v.Append(nil), g.Info().ElementSize) {
		values = append(values, toBig(b))
	}
	return values
}

func TestConformance(t *testing.T) {
	everyPath(t, func(t *testing.T, g *residues) { grouptest.Run(t, adapt(g)) })
}
