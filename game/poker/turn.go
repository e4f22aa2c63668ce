package poker

import "errors"

// MaxRaises is how many bets and raises a round has at most under a fixed limit. Blinds
// and the bring-in are not counted.
const MaxRaises = 4

// opposition returns the most that any live opponent has bet in this round, the most that
// any could, and whether any has chips left.
func (b *Betting) opposition(seat int) (bet, reach Chips, canAct bool) {
	for _, i := range b.order {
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

// passTurn finds the first seat that must act, from a position in the order.
func (b *Betting) passTurn(from int) {
	for i := range b.order {
		b.turn = b.order[(from+i)%len(b.order)]
		if b.mustAct(b.turn) {
			return
		}
	}
	b.turn = Nobody
}

// Options returns what the seat whose turn it is may do. There must be one.
func (b *Betting) Options() Options {
	s := &b.seats[b.turn]
	bet, reach, canAct := b.opposition(b.turn)
	if b.bringInDue {
		bet = b.setup.BringIn
	} else if canAct {
		bet = b.level
	}
	o := Options{
		Call: min(bet-s.Bet, s.Stack), Limit: b.setup.Limit,
		Opening: b.level == 0, BringIn: b.bringInDue, Completing: b.completing,
	}
	switch allIn := s.Bet + s.Stack; {
	case allIn <= b.level || b.bringInDue && allIn <= bet && !b.lenient():
		o.barred = ErrTooShort
	case reach <= b.level:
		o.barred = ErrNobodyCalls
	case o.Limit == FixedLimit && b.raises == MaxRaises:
		o.barred = ErrCapped
	case s.acted && b.level-s.faced < b.step && !b.lenient():
		o.barred = ErrNotReopened
	default:
		b.boundRaise(&o, allIn, reach)
	}
	return o
}

func (b *Betting) lenient() bool { return b.setup.Lenient && b.setup.Limit == FixedLimit }

// boundRaise says how much a seat may raise to, given the most that it and that any
// opponent could bet.
func (b *Betting) boundRaise(o *Options, allIn, reach Chips) {
	o.FullRaise = min(b.level+b.step, allIn)
	if b.completing {
		o.FullRaise = min(b.step, allIn)
	}
	// Whatever exceeds every opponent's reach would only come back uncalled.
	o.MinRaise, o.MaxRaise = min(o.FullRaise, reach), allIn
	switch {
	case o.Limit == PotLimit:
		// The seat first calls, and may then raise by all that is at stake.
		pot := o.Call
		for _, seat := range b.order {
			pot += b.seats[seat].Staked
		}
		o.MaxRaise = min(max(b.level+pot, o.FullRaise), allIn)
	case b.lenient():
		o.MaxRaise = o.FullRaise
		if completed := b.full + b.step; completed > b.level {
			o.MinRaise = min(o.MinRaise, completed)
		}
	case o.Limit == FixedLimit:
		o.MinRaise, o.MaxRaise = o.FullRaise, o.FullRaise
	}
	o.AllIn = o.MaxRaise == allIn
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
		b.level = max(b.level, s.Bet) // which only a bring-in raises
		if b.bringInDue && b.setup.FullBringIn {
			b.level = b.setup.BringIn
		}
	case Raise:
		s.pay(a.To - s.Bet)
		b.raise(a.To)
	}
	s.acted, s.faced = true, b.level
	if b.completing {
		s.faced = 0 // a bring-in is no bet, so a completion counts as a whole one
	}
	b.bringInDue = false
	b.passTurn(s.position + 1)
	return nil
}

func (b *Betting) raise(to Chips) {
	isFull := to >= b.full+b.step
	if isFull {
		b.full = to
	}
	if isFull || !b.lenient() {
		b.raises++
	}
	if b.setup.Limit != FixedLimit {
		b.step = max(b.step, to-b.level)
	}
	b.level, b.completing = to, false
}
