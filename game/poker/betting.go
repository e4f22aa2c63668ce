package poker

import "slices"

// Nobody stands where there is no seat.
const Nobody = -1

// Betting is the chips of one hand. It knows nothing of cards.
//
// Call Act until Turn is Nobody, then EndRound, for each round. End with Settle or Void.
type Betting struct {
	seats []bettor
	// order is the seats that were dealt in, from the button's left.
	order []int
	setup Setup

	turn   int
	level  Chips // the bet to match
	step   Chips // the last full bet or raise, which a raise must at least equal
	full   Chips // the bet to match after that full bet or raise
	raises int   // how many bets and raises this round has had
	mucks  int

	// bringInDue says that the next to act must bring in. Completing says that nobody has
	// yet bet more than the bring-in.
	bringInDue, completing bool
}

// NewBetting takes the antes and blinds, and opens the first round.
func NewBetting(setup Setup) (*Betting, error) {
	if err := setup.check(); err != nil {
		return nil, err
	}
	b := &Betting{seats: make([]bettor, len(setup.Seats)), order: setup.Clockwise(), setup: setup}
	for i := range b.seats {
		b.seats[i].Status = Absent
	}
	for position, seat := range b.order {
		s, stake := &b.seats[seat], setup.Seats[seat]
		s.position, s.ante = position, min(stake.Ante, stake.Stack)
		s.Account = Account{Status: Live, Stack: stake.Stack - s.ante, Staked: s.ante}
		s.trimmed = setup.TrimAntes && s.ante < stake.Ante
		s.pay(stake.Blind + stake.Post)
	}
	// A blind counts in full even if its seat is too short to post it.
	first, largest := 0, Chips(0)
	for _, seat := range BlindOrder(b.order) {
		if blind := setup.Seats[seat].Blind; blind > 0 && blind >= largest {
			first, largest = b.seats[seat].position+1, blind
		}
		b.level = max(b.level, largest, b.seats[seat].Bet)
	}
	b.step, b.full = setup.MinBet, b.level
	if setup.Limit != FixedLimit {
		b.step = max(b.step, largest)
	}
	b.bringInDue, b.completing = setup.BringIn > 0, setup.BringIn > 0
	b.passTurn(first)
	return b, nil
}

// OpenAt has a round in which nobody has acted begin at this seat, or at the next that
// has chips.
func (b *Betting) OpenAt(seat int) { b.passTurn(b.seats[seat].position) }

// UseBigBet doubles a fixed limit, for a round in which nobody has acted.
func (b *Betting) UseBigBet() {
	if b.setup.Limit == FixedLimit {
		b.step = b.setup.BigBet
	}
}

// Account returns a seat's chips.
func (b *Betting) Account(seat int) Account { return b.seats[seat].Account }

// Turn returns the seat that must act, or Nobody if the round is complete.
func (b *Betting) Turn() int { return b.turn }

// Live returns the seats that can still win, from the button's left.
func (b *Betting) Live() []int { return b.having(Live) }

func (b *Betting) having(statuses ...Status) []int {
	seats := make([]int, 0, len(b.order))
	for _, seat := range b.order {
		if slices.Contains(statuses, b.seats[seat].Status) {
			seats = append(seats, seat)
		}
	}
	return seats
}

// Forfeit takes a seat out of the hand at any time. All that it has staked stays
// in, called or not.
func (b *Betting) Forfeit(seat int) { b.remove(seat, Forfeited) }

func (b *Betting) remove(seat int, status Status) {
	if s := &b.seats[seat]; s.Status != Absent {
		s.Status = status
	}
	if b.turn != Nobody {
		b.OpenAt(b.turn)
	}
}

// Muck gives up a live seat's claim at the showdown. If all who contest a pot
// muck, it goes to the last of them.
func (b *Betting) Muck(seat int) {
	if s := &b.seats[seat]; s.Status == Live {
		b.mucks++
		s.Status, s.mucked = Mucked, b.mucks
	}
}

// EndRound gives back the part of a bet that nobody called, gathers the rest, and
// opens the next round. It returns who got how much back, if anyone did.
func (b *Betting) EndRound() (seat int, uncalled Chips) {
	var first, second Chips
	for _, i := range b.order {
		s := &b.seats[i]
		second = max(second, min(first, s.Bet))
		if s.Bet > first {
			seat, first = i, s.Bet
		}
		s.Bet, s.acted = 0, false
	}
	if s := &b.seats[seat]; first > second && s.Status != Forfeited {
		uncalled = first - second
		s.Stack, s.Staked = s.Stack+uncalled, s.Staked-uncalled
	} else {
		seat = Nobody
	}
	b.level, b.full, b.step, b.raises = 0, 0, b.setup.MinBet, 0
	b.bringInDue, b.completing = false, false
	b.passTurn(0)
	return seat, uncalled
}
