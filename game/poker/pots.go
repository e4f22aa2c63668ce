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
	// Half is empty unless the pot was split between high and low. A seat can win both.
	Half Half `json:"half,omitempty"`
}

// A Half is one side of a pot that is split between two rankings.
type Half string

// The halves.
const (
	HighHalf Half = "high"
	LowHalf  Half = "low"
)

// claim is the most that a seat can win. Of two claims the greater includes the
// lesser, so the pots are the steps between them.
func (b *Betting) claim(seat int) (claim Chips) {
	s := &b.seats[seat]
	for _, i := range b.order {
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
func (b *Betting) Settle(strengths []Strength) []Pot { return b.SettleHighLow(strengths, nil) }

// SettleHighLow is Settle, except that half of each pot goes to the best low among those who
// contest that pot, if any of them has one. The odd chip goes to the high half.
func (b *Betting) SettleHighLow(highs, lows []Strength) []Pot {
	if len(b.having(Live, Mucked)) == 0 {
		return b.Void()
	}
	b.EndRound()
	pots := b.Pots()
	for i, pot := range pots {
		high := b.strongest(pot.Seats, highs)
		var low []int
		if lows != nil && len(pot.Seats) > 1 {
			low = b.strongest(pot.Seats, lows)
		}
		if low == nil || lows[low[0]] == 0 || b.seats[low[0]].Status != Live || pot.Amount == 1 {
			pots[i].Winners = b.split(pot.Amount, high, "")
			continue
		}
		half := pot.Amount / 2
		pots[i].Winners = append(b.split(pot.Amount-half, high, HighHalf), b.split(half, low, LowHalf)...)
	}
	for i := range b.seats {
		b.seats[i].clearStake()
	}
	b.turn = Nobody
	return pots
}

// strongest returns those of some seats that have the best hand.
func (b *Betting) strongest(seats []int, strengths []Strength) []int {
	merit := func(seat int) int64 {
		if s := &b.seats[seat]; s.Status == Mucked {
			return int64(s.mucked - b.mucks - 1) // below every live hand
		}
		return int64(strengths[seat])
	}
	top := merit(seats[0])
	for _, seat := range seats {
		top = max(top, merit(seat))
	}
	return slices.DeleteFunc(slices.Clone(seats), func(seat int) bool { return merit(seat) < top })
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
	b.turn = Nobody
	if forfeits == 0 {
		return nil
	}
	return []Pot{{forfeits, heirs, b.split(forfeits, heirs, "")}}
}

// split pays an amount to some seats, in equal shares.
func (b *Betting) split(amount Chips, seats []int, half Half) []Share {
	shares := shareOut(amount, seats, half)
	for _, share := range shares {
		b.seats[share.Seat].Stack += share.Amount
	}
	return shares
}

// shareOut divides an amount equally. The odd chips go one each to the first seats.
func shareOut(amount Chips, seats []int, half Half) []Share {
	shares, n := make([]Share, len(seats)), Chips(len(seats))
	for i, seat := range seats {
		shares[i] = Share{seat, amount / n, half}
		if Chips(i) < amount%n {
			shares[i].Amount++
		}
	}
	return shares
}
