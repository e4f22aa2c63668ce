package poker

import (
	"cmp"
	"slices"
)

// An orbit says where everyone sits, and how far the blinds have come round the table.
type orbit struct {
	// Chairs has each seat's position round the table. A newcomer takes the first free one.
	Chairs []int `json:"chairs"`
	// Button and BigBlind are the chairs that had them in the last hand.
	Button   int `json:"button"`
	BigBlind int `json:"big_blind"`
	// Owes is true for a seat that came late, or that the big blind passed while it was not
	// dealt in. That seat posts a big blind with its next hand.
	Owes []bool `json:"owes"`
}

// clockwise sorts seats by their chairs, beginning with the first after the given chair.
func (o orbit) clockwise(seats []int, after int) []int {
	const lap = 1 << 16
	distance := func(seat int) int { return (o.Chairs[seat] - after - 1 + lap) % lap }
	return slices.SortedStableFunc(slices.Values(seats), func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
}

// A turnOfBlinds is who has which position in one hand.
type turnOfBlinds struct {
	// order is the seats from the button's left, so the button is last.
	order []int
	// payers has the small blind, the big blind and then the others. The first is Nobody
	// if the small blind is dead.
	payers []int
}

// advance moves the big blind on to the next of the seats, so that none can skip it.
// Whoever had it last posts the small blind, which is dead if that chair is not dealt in.
func (o orbit) advance(seats []int) turnOfBlinds {
	if o.BigBlind == Nobody {
		order := o.clockwise(seats, Nobody)
		return turnOfBlinds{order, BlindOrder(order)}
	}
	fromBig := o.clockwise(seats, o.BigBlind)
	last := len(seats) - 1
	if len(seats) == 2 {
		return turnOfBlinds{fromBig, BlindOrder(fromBig)}
	}
	if o.Chairs[fromBig[last]] != o.BigBlind {
		return turnOfBlinds{fromBig, slices.Concat([]int{Nobody}, fromBig)}
	}
	order := slices.Concat(fromBig[last:], fromBig[:last])
	return turnOfBlinds{order, order}
}

// advanceButton is the rule of tables of protocol version 1, which stored logs still need.
// It moves the button to the next seat, so a knock-out can let a seat skip the big blind.
func (o orbit) advanceButton(seats []int) turnOfBlinds {
	order := o.clockwise(seats, Nobody)
	if o.Button != Nobody {
		fromButton := o.clockwise(seats, o.Button)
		order = slices.Concat(fromButton[1:], fromButton[:1])
	}
	// When a table comes down to two, nobody takes the big blind twice running.
	if len(seats) == 2 && o.Chairs[order[0]] == o.BigBlind {
		slices.Reverse(order)
	}
	return turnOfBlinds{order, BlindOrder(order)}
}

func (b turnOfBlinds) button() int { return b.order[len(b.order)-1] }

// after returns the orbit once a hand has been played with these positions.
func (o orbit) after(b turnOfBlinds) orbit {
	next := orbit{Chairs: o.Chairs, Button: o.Chairs[b.button()], BigBlind: o.Chairs[b.payers[1]], Owes: slices.Clone(o.Owes)}
	for seat := range next.Owes {
		// The first big blind is taken to have come from the button.
		from := o.BigBlind
		if from == Nobody {
			from = next.Button
		}
		passed := o.clockwise([]int{b.payers[1], seat}, from)[0] == seat
		next.Owes[seat] = (o.Owes[seat] || passed) && !slices.Contains(b.order, seat)
	}
	return next
}

// setup returns the forced bets of a hand with these positions.
func (o orbit) setup(b turnOfBlinds, r Rules, stacks []Chips) Setup {
	setup := Setup{Seats: make([]Stake, len(stacks)), Button: b.button(), Order: b.order, MinBet: r.BigBlind, TrimAntes: true}
	blinds := []Chips{r.SmallBlind, r.BigBlind, r.Straddle}
	for i, seat := range b.payers {
		if seat == Nobody {
			continue
		}
		stake := Stake{Stack: stacks[seat], Ante: r.Ante}
		if i < len(blinds) {
			stake.Blind = blinds[i]
		}
		if o.Owes[seat] {
			stake.Post = max(r.BigBlind-stake.Blind, 0)
		}
		setup.Seats[seat] = stake
	}
	return setup
}
