package poker

import "errors"

// opposition is the most that any live opponent has bet in this round, and the
// most that any could.
func (b *Betting) opposition(seat int) (bet, reach Chips, canAct bool) {
	for i := range b.seats {
		if s := &b.seats[i]; i != seat && s.Status == Live {
			bet, reach, canAct = max(bet, s.Bet), max(reach, s.Bet+s.Stack), canAct || s.Stack > 0
		}
	}
	return bet, reach, canAct
}

func (b *Betting) mustAct(seat int) bool {
	s := &b.seats[seat]
	if s.Status != Live || s.Stack == 0 {
		return false
	}
	bet, _, canAct := b.opposition(seat)
	if !canAct {
		return s.Bet < bet
	}
	return !s.acted || s.Bet < b.level
}

func (b *Betting) passTurn(from int) {
	for i := range b.seats {
		if b.turn = (from + i) % len(b.seats); b.mustAct(b.turn) {
			return
		}
	}
	b.turn = Nobody
}

// Options returns what the seat whose turn it is may do. There must be one.
func (b *Betting) Options() Options {
	s := &b.seats[b.turn]
	bet, reach, canAct := b.opposition(b.turn)
	if canAct {
		bet = b.level
	}
	o := Options{Call: min(bet-s.Bet, s.Stack), Opening: b.level == 0}
	switch allIn := s.Bet + s.Stack; {
	case allIn <= b.level:
		o.barred = ErrTooShort
	case reach <= b.level:
		o.barred = ErrNobodyCalls
	case s.acted && b.level-s.faced < b.step:
		o.barred = ErrNotReopened
	default:
		// Whatever exceeds every opponent's reach would only come back uncalled.
		o.MinRaise, o.MaxRaise = min(b.level+b.step, allIn, reach), allIn
	}
	return o
}

// Act plays the turn, or changes nothing and says why the action is illegal.
func (b *Betting) Act(a Action) error {
	if b.turn == Nobody {
		return errors.New("the betting round is complete")
	}
	options := b.Options()
	if err := options.Allow(a); err != nil {
		return err
	}
	s := &b.seats[b.turn]
	switch a.Verb {
	case Fold:
		s.Status = Folded
	case Call:
		s.pay(options.Call)
	case Raise:
		s.pay(a.To - s.Bet)
		b.level, b.step = a.To, max(b.step, a.To-b.level)
	}
	s.acted, s.faced = true, b.level
	b.passTurn(b.turn + 1)
	return nil
}
