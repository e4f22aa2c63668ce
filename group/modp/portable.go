package modp

import (
	"math/big"

	"example.com/mentalpoker/internal/mont"
)

// portablePaths returns the paths in plain Go, fastest first.
func portablePaths() []path {
	if mont.WideMultiplier {
		return []path{newWide, newNarrow}
	}
	return []path{newNarrow, newWide}
}

// wide is the field for CPUs that multiply 64 bits by 64. Its values are below p,
// and its limbs fill whole cache lines with no padding.
type wide struct {
	radix
	scanner
	p *mont.Modulus
}

func newWide(p *big.Int) field {
	m := mont.New(p)
	return &wide{radix: radix{bits: 64, n: m.Words()}, p: m}
}

func (*wide) path() string          { return "portable" }
func (f *wide) newBatcher() batcher { return f }
func (f *wide) mul(z, x, y block)   { f.p.Mul(z, x, y) }
func (f *wide) square(z, x block)   { f.p.Square(z, x) }

// A scanner is the lookups of a field in plain Go, which has one lane.
type scanner struct{}

func (scanner) scan(z block, table blocks, index uint64) {
	for at := 0; at < table.size; at += lineWords {
		var z0, z1, z2, z3, z4, z5, z6, z7 uint64
		for from, distance := at, index; from < len(table.words); from, distance = from+table.size, distance-1 {
			mask := (distance|-distance)>>63 - 1 // all ones if distance is zero
			x := table.words[from : from+lineWords : from+lineWords]
			z0, z1, z2, z3 = z0|x[0]&mask, z1|x[1]&mask, z2|x[2]&mask, z3|x[3]&mask
			z4, z5, z6, z7 = z4|x[4]&mask, z5|x[5]&mask, z6|x[6]&mask, z7|x[7]&mask
		}
		line := z[at : at+lineWords]
		line[0], line[1], line[2], line[3], line[4], line[5], line[6], line[7] = z0, z1, z2, z3, z4, z5, z6, z7
	}
}

func (s scanner) pick(z block, table blocks, indices *[maxLanes]uint64) { s.scan(z, table, indices[0]) }

func (scanner) gatherVarTime(z block, table blocks, indices *[maxLanes]uint64) {
	copy(z, table.at(int(indices[0])))
}
