package cards

import (
	"fmt"
	"testing"
	"time"

	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/group/ristretto255"
	"example.com/mentalpoker/internal/cputime"
	"example.com/mentalpoker/protocol/internal/locks"
)

// BenchmarkCountAgainstShuffle reports what a count of a hand of 13 costs its prover, as a
// fraction of what one shuffle of 52 does. Each makes its message and reads it back. The set is
// a suit, or the worst one, which is half the deck. The hand has one lock, or two after a pass.
// A move that says that the hand has none of the set is measured apart.
func BenchmarkCountAgainstShuffle(b *testing.B) {
	suite := locks.NewSuite(ristretto255.New(), proof.BayerGroth{}, 52)
	play := func(compose func(locks.Position) []byte, accept func(locks.Position, []byte) error) time.Duration {
		start := cputime.Now()
		if err := accept(seatZero, compose(seatZero)); err != nil {
			b.Fatal(err)
		}
		return cputime.Now() - start
	}
	tokens := func(from, to int) (cards []*locks.Ciphertext) {
		for face := from; face < to; face++ {
			cards = append(cards, new(suite.Token(face)))
		}
		return cards
	}
	for _, size := range []struct {
		set, locks int
		none       bool
	}{{13, 1, true}, {13, 2, true}, {13, 1, false}, {13, 2, false}, {26, 1, false}, {26, 2, false}} {
		b.Run(fmt.Sprintf("set=%d/locks=%d/none=%v", size.set, size.locks, size.none), func(b *testing.B) {
			defer cputime.UseCores(1)()
			t := &tally{d: &Dealer{suite: suite}, noMatch: size.none}
			for face := range size.set {
				t.faces = append(t.faces, 51-face)
			}
			hand := tokens(0, 13)
			lock := suite.RelockAfresh(0, hand[:10], hand[10:])
			if size.locks == 1 {
				lock = suite.RelockAfresh(0, hand)
			}
			play(lock.Make, lock.Accept)
			for _, c := range hand {
				t.hidden = append(t.hidden, &Card{Ciphertext: *c})
			}
			var counting, shuffling time.Duration
			for b.Loop() {
				series := &locks.Series{Script: func(do func(*locks.Change) error) error { return t.shuffleAlone(0, do) }}
				counting += play(series.Make, func(at locks.Position, body []byte) error {
					defer t.result(nil)
					return series.Accept(at, body)
				})
				shuffle := suite.Shuffle(0, tokens(0, 52))
				shuffling += play(shuffle.Make, shuffle.Accept)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(counting.Microseconds())/float64(b.N), "µs/count")
			b.ReportMetric(float64(counting)/float64(shuffling), "of-a-shuffle")
		})
	}
}
