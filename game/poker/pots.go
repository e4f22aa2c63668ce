package poker

import "slices"

// A Pot is chips that the same seats contest.
type Pot struct {
	Amount Chips `json:"amount"`
	// Seats can win it. They are listed from the button's left.
	Seats []int `json:"seats"`
	// Winners is empty until the pot is paid.
	Winners []Share `json:"winners,omitempty"`
}

// A Share is what one seat gets of a pot.
type Share struct {
	Seat   int   `json:"seat"`
	Amount Chips `json:"amount"`
}

// claim is the most that a seat can win. Of two claims the greater includes the
// lesser, so the pots are the steps between them.
func (b *Betting) claim(seat int) (claim Chips) {
	s := &b.seats[seat]
	for i := range b.seats {
		if other := &b.seats[i]; s.trimmed {
			claim += min(other.ante, s.ante)
		} else {
			claim += other.ante + min(other.gathered(), s.gathered())
		}
	}
	return claim
}

// Pots returns the main pot and then the side pots, without this round's bets.
func (b *Betting) Pots() (pots []Pot) {
	seats, claims := b.having(Live, Mucked), make([]Chips, len(b.seats))
	var total, taken Chips
	for i := range b.seats {
		total += b.seats[i].Staked - b.seats[i].Bet
	}
	for _, seat := range seats {
		claims[seat] = b.claim(seat)
	}
	for len(seats) > 0 && taken < total {
		level := total
		for _, seat := range seats {
			level = min(level, claims[seat])
		}
		rest := slices.DeleteFunc(slices.Clone(seats), func(seat int) bool { return claims[seat] == level })
		if len(rest) == 0 {
			level = total // chips that only departed seats had matched
		}
		if level > taken {
			pots = append(pots, Pot{Amount: level - taken, Seats: seats})
		}
		seats, taken = rest, level
	}
	return pots
}

// Settle ends the hand, and pays each pot to the strongest live seats that contest
// it. Strengths are by seat, and zero for a hand that was not shown. If every
// contestant has forfeited, it is Void.
func (b *Betting) Settle(strengths []Strength) []Pot {
	if len(b.having(Live, Mucked)) == 0 {
		return b.Void()
	}
	b.EndRound()
	merit := func(seat int) int64 {
		if s := &b.seats[seat]; s.Status == Mucked {
			return int64(s.mucked - b.mucks - 1) // below every live hand
		}
		return int64(strengths[seat])
	}
	pots := b.Pots()
	for i, pot := range pots {
		top := merit(pot.Seats[0])
		for _, seat := range pot.Seats {
			top = max(top, merit(seat))
		}
		pots[i].Winners = b.split(pot.Amount, slices.DeleteFunc(slices.Clone(pot.Seats), func(seat int) bool { return merit(seat) < top }))
	}
	for i := range b.seats {
		b.seats[i].clearStake()
	}
	b.turn = Nobody
	return pots
}

// Void ends a hand that cannot be finished. The live seats, or failing them those
// that folded, share the stakes of the seats that forfeited; that is the one pot.
// All other bets go back.
func (b *Betting) Void() []Pot {
	heirs := b.having(Live, Mucked)
	if len(heirs) == 0 {
		heirs = b.having(Folded)
	}
	var forfeits Chips
	for i := range b.seats {
		s := &b.seats[i]
		if s.Status == Forfeited && len(heirs) > 0 {
			forfeits += s.Staked
		} else {
			s.Stack += s.Staked
		}
		s.clearStake()
	}
	if b.turn = Nobody; forfeits == 0 {
		return nil
	}
	return []Pot{{forfeits, heirs, b.split(forfeits, heirs)}}
}

// split pays equal shares. The odd chips go one each to the first seats.
func (b *Betting) split(amount Chips, seats []int) []Share {
	shares, n := make([]Share, len(seats)), Chips(len(seats))
	for i, seat := range seats {
		if shares[i] = (Share{seat, amount / n}); Chips(i) < amount%n {
			shares[i].Amount++
		}
		b.seats[seat].Stack += shares[i].Amount
	}
	return shares
}
