package modp

import (
	"slices"
	"testing"
)

func TestLookups(t *testing.T) {
	everyPath(t, func(t *testing.T, g *residues) {
		r := seeded()
		random := func(s shape, n int) blocks {
			b := blocks{make([]uint64, n*s.words()), s.words()}
			for i := range b.words {
				b.words[i] = r.Uint64()
			}
			return b
		}

		batch := g.field.newBatcher()
		for _, kern := range []kernel{g.field, batch} {
			table, z := random(kern.shape(), 1<<expWidth), random(kern.shape(), 1).at(0)
			for i := range table.len() {
				if kern.scan(z, table, uint64(i)); !slices.Equal(z, table.at(i)) {
					t.Errorf("scan of %+v missed entry %d", kern.shape(), i)
				}
			}
		}

		s, got, want := batch.shape(), g.newElement(), g.newElement()
		for entries := 16; entries <= 128; entries *= 2 {
			table, z := random(s, entries/s.lanes), random(s, 1).at(0)
			for first := range entries {
				var indices [maxLanes]uint64
				for lane := range indices {
					indices[lane] = uint64((first + 37*lane) % entries)
				}
				batch.pick(z, table, &indices)
				for lane, index := range indices[:s.lanes] {
					s.get(got, z, lane)
					s.get(want, table.at(int(index)/s.lanes), int(index)%s.lanes)
					if !slices.Equal(got, want) {
						t.Fatalf("pick missed entry %d of %d in lane %d", index, entries, lane)
					}
				}
			}
		}
	})
}

func TestPoolWipes(t *testing.T) {
	var p pool
	memory, release := p.borrow(shape{lanes: 1, limbs: 4}, 2)
	for i := range memory.words {
		memory.words[i] = 1
	}
	if release(); slices.Max(memory.words) != 0 {
		t.Error("returned memory still holds its contents")
	}
}
