package poker

import (
	"errors"
	"fmt"
	"slices"
)

// MaxChips bounds each amount of a [Setup], and the sum of its stacks. No figure
// in a hand is more than four times that, so none overflows.
const MaxChips Chips = 1e18

// A Stake is what one seat brings to a hand, and must put in unasked. A short
// stack pays the ante first.
type Stake struct {
	// Stack is zero for a seat that is not dealt in.
	Stack Chips
	Ante  Chips
	// Blind is a blind or a straddle. The seat after the largest acts first.
	Blind Chips
	// Post is a newcomer's live bet, which does not change who acts first.
	Post Chips
}

// A Limit says how much a seat may bet.
type Limit int

// The limits.
const (
	NoLimit    Limit = iota // all its chips
	PotLimit                // as much as the pot has once it has called
	FixedLimit              // exactly one bet more
)

// A Setup is how a hand begins.
type Setup struct {
	// Seats are by seat number.
	Seats  []Stake
	Button int
	// Order lists the seats that are dealt in, clockwise from the button's left. If it
	// is nil, they sit in the order of their numbers.
	Order []int
	// MinBet is the least bet, and under a fixed limit the small bet.
	MinBet Chips
	Limit  Limit
	// BigBet is the size of a fixed limit after [Betting.UseBigBet].
	BigBet Chips
	// BringIn, unless zero, is what the first seat to act must post, if it does not
	// complete that to MinBet. If it is short, the others need call only what it posted,
	// unless FullBringIn is set.
	BringIn     Chips
	FullBringIn bool
	// Lenient allows whatever some card room does after a short all-in under a fixed limit:
	// anyone may raise it, or complete it to a full bet, and it is not one of the round's raises.
	Lenient bool
	// TrimAntes lets a seat that is short of its ante win from each other ante only
	// what it paid. Otherwise it can win them whole.
	TrimAntes bool
}

func (s Setup) check() error {
	var total Chips
	dealt := 0
	for _, seat := range s.Seats {
		amounts := []Chips{seat.Stack, seat.Ante, seat.Blind, seat.Post}
		if slices.Min(amounts) < 0 {
			return errors.New("an amount cannot be negative")
		}
		if total += seat.Stack; slices.Max(amounts) > MaxChips || total > MaxChips {
			return fmt.Errorf("a hand holds at most %d chips", MaxChips)
		}
		if seat.Stack > 0 {
			dealt++
		}
	}
	switch {
	case dealt < 2:
		return errors.New("a hand needs two seats with chips")
	case s.Button < 0 || s.Button >= len(s.Seats):
		return fmt.Errorf("there is no seat %d for the button", s.Button)
	case s.MinBet < 1 || s.MinBet > MaxChips:
		return errors.New("the minimum bet must be at least one chip, and no more than a hand can hold")
	case s.Limit == FixedLimit && (s.BigBet < 1 || s.BigBet > MaxChips):
		return errors.New("the big bet must be at least one chip, and no more than a hand can hold")
	case s.BringIn < 0 || s.BringIn >= s.MinBet:
		return errors.New("the bring-in must be less than the small bet, and not negative")
	case s.BringIn > 0 && slices.ContainsFunc(s.Seats, func(seat Stake) bool { return seat.Blind+seat.Post > 0 }):
		return errors.New("a hand has either blinds or a bring-in")
	}
	return s.checkOrder(dealt)
}

func (s Setup) checkOrder(dealt int) error {
	fits := s.Order == nil || len(s.Order) == dealt
	for i, seat := range s.Order {
		fits = fits && seat >= 0 && seat < len(s.Seats) && s.Seats[seat].Stack > 0 && !slices.Contains(s.Order[:i], seat)
	}
	if !fits {
		return errors.New("the order must list each seat that has chips, once")
	}
	return nil
}

// Clockwise returns the seats that are dealt in, from the button's left.
func (s Setup) Clockwise() []int {
	if s.Order != nil {
		return s.Order
	}
	order := make([]int, 0, len(s.Seats))
	for i := range s.Seats {
		if seat := (s.Button + 1 + i) % len(s.Seats); s.Seats[seat].Stack > 0 {
			order = append(order, seat)
		}
	}
	return order
}

// BlindOrder takes seats listed from the button's left, and lists them from the
// small blind. Of two, that is the button.
func BlindOrder(seats []int) []int {
	if len(seats) == 2 {
		return []int{seats[1], seats[0]}
	}
	return seats
}
