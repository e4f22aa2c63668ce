package ristretto255

import (
	"fmt"
	"testing"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/circl"
)

const cards = 52

// A seat does the group operations of one player in a six-seat hand.
type seat struct {
	g                 group.Group
	deck              group.Elements // the cards and a lock
	wire              []byte
	full, short, tiny group.Scalars
}

func newSeat(g group.Group) seat {
	f, deck, places := g.Field(), hashed(g, cards+1), make([]uint64, cards+1)
	for i := range places {
		places[i] = uint64(i)
	}
	return seat{g, deck, deck.Append(nil), f.Draw(seeded(0), 2*cards+9), f.DrawShort(seeded(1), 15), f.Uints(places, cards)}
}

func (s seat) decode(n int) group.Elements {
	v, err := s.g.Decode(s.wire[:n*elementSize], n)
	if err != nil {
		panic(err)
	}
	return v
}

func (s seat) encrypt(v group.Elements) { v.Exp(s.full.At(0)).Append(nil) }

func (s seat) shuffle(key group.FixedBase) {
	s.encrypt(s.deck)
	k := s.full.Slice(0, cards+1)
	s.g.Concat(key.MultiExp(s.tiny)).Mul(key.MultiExp(k.Slice(0, 1))).Append(nil)
	key.MultiExp(k).Append(nil)
	s.g.Concat(key.MultiExp(k), key.MultiExp(k), key.MultiExp(k),
		s.deck.Slice(0, 1).Exp(k.At(0)), s.deck.Slice(0, cards).MultiExp(k.Slice(0, cards))).Append(nil)
}

func (s seat) verify(key group.FixedBase) {
	others := []group.Elements{s.decode(cards + 1), s.decode(7), s.deck}
	key.VarTimeMultiExp(s.full.Slice(0, cards+1), others, s.full).Equal(s.g.Identity())
}

func (s seat) hand() {
	key := hashed(s.g, 2*cards+1).Slice(0, cards+1).Precompute()
	s.shuffle(key)
	for _, n := range []int{16, 2, 1} {
		s.encrypt(s.deck.Slice(0, n))
	}
	for range 5 {
		s.verify(key)
		v := s.g.Concat(s.decode(16), s.decode(2))
		v.Slice(0, 15).VarTimeMultiExp(s.short)
		v.Slice(1, 16).VarTimeMultiExp(s.short)
		v.Slice(0, 6).VarTimeMultiExp(s.full.Slice(0, 6)).Equal(s.g.Identity())
	}
}

func benchmark(b *testing.B, prepare func(s seat) (run func())) {
	for _, g := range append(paths(), circl.Ristretto255()) {
		b.Run(g.Info().Path, func(b *testing.B) {
			run := prepare(newSeat(g))
			b.ReportAllocs()
			for b.Loop() {
				run()
			}
		})
	}
}

func BenchmarkDecodeEncryptEncode(b *testing.B) {
	benchmark(b, func(s seat) func() { return func() { s.encrypt(s.decode(cards)) } })
}

// BenchmarkShuffle includes building the table of the commitment key.
func BenchmarkShuffle(b *testing.B) {
	benchmark(b, func(s seat) func() { return func() { s.shuffle(s.deck.Precompute()) } })
}

func BenchmarkVerify(b *testing.B) {
	benchmark(b, func(s seat) func() {
		key := s.deck.Precompute()
		return func() { s.verify(key) }
	})
}

func BenchmarkHand(b *testing.B) { benchmark(b, func(s seat) func() { return s.hand }) }

func BenchmarkVector(b *testing.B) {
	for _, n := range []int{1, 15, 52, 166, 520, 8192} {
		for _, op := range []struct {
			name string
			run  func(v group.Elements, k group.Scalars)
		}{
			{"Exp", func(v group.Elements, k group.Scalars) { v.Exp(k.At(0)) }},
			{"MultiExp", func(v group.Elements, k group.Scalars) { v.MultiExp(k) }},
			{"VarTimeMultiExp", func(v group.Elements, k group.Scalars) { v.VarTimeMultiExp(k) }},
		} {
			b.Run(fmt.Sprintf("%s/%d", op.name, n), func(b *testing.B) {
				benchmark(b, func(s seat) func() {
					v, k := hashed(s.g, n), s.g.Field().Draw(seeded(n), n)
					return func() { op.run(v, k) }
				})
			})
		}
	}
}
