package cards

import (
	"context"
	"errors"
	"fmt"

	"example.com/mentalpoker/protocol/internal/locks"
	"example.com/mentalpoker/protocol/internal/seats"
)

// showdown is the classic mode, which has no proofs. It keeps every lock change of a hand, and
// checks them once the seats have revealed their keys. Checking only the final deck
// would miss a card that was substituted in a strip.
type showdown struct {
	d *Dealer
	// awaited is the step whose answer the table is checking.
	awaited numberedStep
	evidence
}

type numberedStep struct {
	number int
	Step
}

// evidence is what is kept of one hand.
type evidence struct {
	changes []unprovedChange
	// locks are by seat, in the order made.
	locks     map[int][]*locks.Lock
	complaint *numberedStep
}

type unprovedChange struct {
	*locks.Change
	step numberedStep
}

func newShowdown(d *Dealer) *showdown {
	s := &showdown{d: d}
	d.suite.Unproved = s.keep
	return s
}

// watch lets the awaited seat complain of a card instead of answering.
func (s *showdown) watch(task *Task, index int) {
	step, accept := numberedStep{s.d.referee.Number() + index, task.Step}, task.Accept
	task.Accept = func(at locks.Position, body []byte) error {
		s.awaited = step
		return accept(at, body)
	}
	complain := s.d.suite.Rig.Complain
	task.Complains = task.Seat == s.d.referee.Seat() && (s.d.unreadable || complain != nil && complain())
	task.OnComplaint = func() {
		s.complaint = &step
		s.d.suspicion = fmt.Sprintf("seat %d cannot read a card", step.Seat)
	}
}

func (s *showdown) keep(change *locks.Change) {
	if s.locks == nil {
		s.locks = map[int][]*locks.Lock{}
	}
	s.locks[change.Seat] = append(s.locks[change.Seat], change.Fresh()...)
	step := s.awaited
	step.Cards = change.Cards // which an answer's task cannot know beforehand
	s.changes = append(s.changes, unprovedChange{change, step})
	if change.Repeats() {
		s.d.suspicion = fmt.Sprintf("ciphertexts repeat at step %d", step.number)
	}
}

// opened looks for a face that is up twice.
func (s *showdown) opened() {
	for _, deck := range s.d.decks {
		up := make([]bool, len(deck.cards))
		for _, c := range deck.cards {
			if !c.up {
				continue
			}
			if up[c.known] {
				s.d.suspicion = fmt.Sprintf("face %d is up twice", c.known)
			}
			up[c.known] = true
		}
	}
}

// investigate brings the end of the hand forward. The caller voids it in any case.
func (s *showdown) investigate(ctx context.Context) { _ = s.endHand(ctx, nil) }

func (*showdown) mayRecover() error {
	return unrecoverable("cards are lost, and showdown mode has no recovery")
}

// endHand has every seat reveal its keys, and checks every lock change. Nothing is carried.
func (s *showdown) endHand(ctx context.Context, _ []*Card) error {
	revealed, withheld := s.collectKeys(ctx)
	if err := s.d.referee.Failure(); err != nil {
		return err
	}
	s.d.KeptKeys = s.d.KeptKeys.Union(withheld)
	var verdict error
	for _, change := range s.changes {
		if !revealed.Has(change.Seat) {
			continue
		}
		if err := change.Recompute(); err != nil {
			s.d.referee.Convict(change.step.number, change.step.Step, err)
			verdict = unrecoverable("the showdown found a false step")
		}
	}
	switch {
	case verdict != nil:
	case !withheld.Empty():
		verdict = s.judgeWithoutKeys(revealed)
	case s.complaint != nil:
		s.d.referee.Convict(s.complaint.number, s.complaint.Step, errors.New("it complained of a card, but every step verifies"))
	}
	s.d.closeHand(nil)
	s.evidence = evidence{}
	return verdict
}

// collectKeys asks each seat that made a lock in this hand for the keys.
func (s *showdown) collectKeys(ctx context.Context) (revealed, withheld seats.Set) {
	for seat := range s.d.terms.Seats {
		made := s.locks[seat]
		if len(made) == 0 {
			continue
		}
		task := Task{
			Step:   Step{Seat: seat, Action: Revealing},
			Make:   func(locks.Position) []byte { return locks.Reveal(made) },
			Accept: func(_ locks.Position, body []byte) error { return s.d.suite.AcceptKeys(made, body) },
		}
		if s.d.referee.Out(seat) == nil && s.d.referee.Await(ctx, task) == nil {
			revealed.Add(seat)
		} else {
			withheld.Add(seat)
		}
	}
	return revealed, withheld
}

// judgeWithoutKeys voids a hand in which some seat's steps cannot be checked. The last
// seat to strip could have put any cards on the board. Version 1 lets the hand stand
// if the cards that the other keys open are different tokens.
func (s *showdown) judgeWithoutKeys(revealed seats.Set) error {
	if s.d.terms.Version > 1 {
		return unrecoverable("a seat kept its keys, so its steps cannot be checked")
	}
	for _, deck := range s.d.decks {
		found := make([]bool, len(deck.cards))
		for _, c := range deck.cards {
			if !c.Locked.Within(revealed) {
				continue
			}
			face := s.d.suite.ReadPrivate([]*locks.Ciphertext{&c.Ciphertext}, revealed)[0]
			if face < 0 || face >= len(found) || found[face] {
				return unrecoverable("a card is false, and the keys that would show why are withheld")
			}
			found[face] = true
		}
	}
	return nil
}
