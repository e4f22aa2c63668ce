package poker

import "slices"

// Nobody stands where there is no seat.
const Nobody = -1

// Betting is the chips of one no-limit hand. It knows nothing of cards.
//
// Call Act until Turn is Nobody, then EndRound, for each round. End with Settle or Void.
type Betting struct {
	seats  []bettor
	button int
	minBet Chips

	turn  int
	level Chips // the bet to match
	step  Chips // the last full bet or raise, which a raise must at least equal
	mucks int
}

// NewBetting takes the antes and blinds, and opens the first round.
func NewBetting(setup Setup) (*Betting, error) {
	if err := setup.check(); err != nil {
		return nil, err
	}
	b := &Betting{seats: make([]bettor, len(setup.Seats)), button: setup.Button, minBet: setup.MinBet}
	for i, stake := range setup.Seats {
		s := &b.seats[i]
		if s.Status = Absent; stake.Stack > 0 {
			s.ante = min(stake.Ante, stake.Stack)
			s.Account = Account{Status: Live, Stack: stake.Stack - s.ante, Staked: s.ante}
			s.trimmed = setup.TrimAntes && s.ante < stake.Ante
			s.pay(stake.Blind + stake.Post)
		}
	}
	// A blind counts in full even if its seat is too short to post it.
	last, largest := b.button, Chips(0)
	for _, seat := range BlindOrder(b.Live()) {
		if blind := setup.Seats[seat].Blind; blind > 0 && blind >= largest {
			last, largest = seat, blind
		}
		b.level = max(b.level, largest, b.seats[seat].Bet)
	}
	b.step = max(b.minBet, largest)
	b.passTurn(last + 1)
	return b, nil
}

// Account returns a seat's chips.
func (b *Betting) Account(seat int) Account { return b.seats[seat].Account }

// Turn returns the seat that must act, or Nobody if the round is complete.
func (b *Betting) Turn() int { return b.turn }

// Live returns the seats that can still win, from the button's left.
func (b *Betting) Live() []int { return b.having(Live) }

func (b *Betting) having(statuses ...Status) []int {
	seats := make([]int, 0, len(b.seats))
	for i := range b.seats {
		if seat := (b.button + 1 + i) % len(b.seats); slices.Contains(statuses, b.seats[seat].Status) {
			seats = append(seats, seat)
		}
	}
	return seats
}

// Forfeit takes a seat out of the hand at any time. All that it has staked stays
// in, called or not.
func (b *Betting) Forfeit(seat int) {
	if s := &b.seats[seat]; s.Status != Absent {
		s.Status = Forfeited
	}
	if b.turn != Nobody {
		b.passTurn(b.turn)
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
	for i := range b.seats {
		s := &b.seats[i]
		if second = max(second, min(first, s.Bet)); s.Bet > first {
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
	b.level, b.step = 0, b.minBet
	b.passTurn(b.button + 1)
	return seat, uncalled
}
