package cards

import (
	"cmp"
	"crypto/subtle"
	"errors"
	"fmt"

	"example.com/mentalpoker/protocol/internal/locks"
)

// A Count says that exactly Is of some cards have one of some faces.
type Count struct {
	Cards []*Card
	Faces []int
	Is    int
	// Otherwise, if set, is why a move is illegal when that is not so.
	Otherwise error
}

// A Proof is the counts of its own cards that a seat proves along with a move.
type Proof struct {
	series  locks.Series
	counts  []Count
	tallies []*tally
}

// ShownBy returns the faces of the first n cards of an effect whose strip is accepted.
func (d *Dealer) ShownBy(e *Effect, n int) []int {
	if n == 0 {
		return nil
	}
	return d.suite.ReadPublic(e.copies[:n])
}

// PlanProof returns the proof of some counts, by a seat that shows cards with the given faces
// in the same message. It calls counts only once it has checked those faces, since that is a
// game's code. It changes no card.
func (d *Dealer) PlanProof(seat int, show []*Card, faces []int, counts func() ([]Count, error)) (*Proof, error) {
	shown := map[*Card]int{}
	for i, c := range show {
		// Only a cheat in showdown mode can cause this. The seat is to blame even if the cheat
		// was another, because it should have complained of the card instead of showing it.
		if uint(faces[i]) >= uint(len(c.deck.cards)) {
			return nil, errors.New("it shows something that is no card of its deck")
		}
		shown[c] = faces[i]
	}
	planned, err := counts()
	if err != nil {
		return nil, err
	}
	p := &Proof{counts: planned}
	for _, count := range planned {
		t, err := d.newTally(count.Cards, count.Faces, shown)
		if err != nil {
			return nil, err
		}
		for _, c := range t.hidden {
			if c.holder != seat || !c.delivered() {
				return nil, Refuse("seat %d does not hold %v, and so cannot count it in a move", seat, c)
			}
		}
		t.noMatch = count.Is == t.withMatches(0)
		p.tallies = append(p.tallies, t)
	}
	p.series.Script = func(do func(*locks.Change) error) error {
		for _, t := range p.tallies {
			if err := t.shuffleAlone(seat, do); err != nil {
				return err
			}
		}
		return nil
	}
	return p, nil
}

// judge says why the move is illegal, if a count turns out not to be as it must.
func (p *Proof) judge(result func(*tally) int) error {
	for i, count := range p.counts {
		if n := result(p.tallies[i]); n != count.Is {
			return cmp.Or(count.Otherwise, fmt.Errorf("the count is %d, and must be %d", n, count.Is))
		}
	}
	return nil
}

// CheckOwn tells the seat itself whether the counts are true, before it signs anything.
// It scans the whole set for each card, so that its time does not depend on the faces.
func (p *Proof) CheckOwn() error {
	return p.judge(func(t *tally) int {
		n := t.up
		for _, c := range t.hidden {
			for face, mark := range t.inSet {
				n += mark & subtle.ConstantTimeEq(int32(face), int32(c.known))
			}
		}
		return n
	})
}

// Make returns the body of this participant's own proof.
func (p *Proof) Make(at locks.Position) []byte { return p.series.Make(at) }

// Accept checks the shuffles of a proof from the log.
func (p *Proof) Accept(at locks.Position, body []byte) error { return p.series.Accept(at, body) }

// CheckAccepted says whether the counts that the shuffles give are as they must be.
func (p *Proof) CheckAccepted() error { return p.judge(func(t *tally) int { return t.result(nil) }) }

// Commit records that the counts are public.
func (p *Proof) Commit() {
	for i, t := range p.tallies {
		t.settle(p.counts[i].Is)
	}
}
