package poker

import (
	"errors"
	"fmt"
	"math"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/internal/terms"
	"example.com/mentalpoker/protocol"
)

// The limits of a match.
const (
	// MaxStack keeps every amount exact even in a JSON reader that has only doubles.
	MaxStack Chips = 1e14
	MaxHands       = math.MaxInt32
)

// Rules are the terms of a match.
type Rules struct {
	// Stack is what each seat starts with.
	Stack                Chips
	SmallBlind, BigBlind Chips
	// Ante, which may be zero, is paid by every seat.
	Ante Chips
	// Straddle, unless zero, is a third blind in hands of three or more seats.
	Straddle Chips
	// Hands is the most that are played. A match also ends when one seat is left.
	Hands int

	// RiseEvery, unless zero, doubles every forced bet after each so many hands.
	RiseEvery int
	// Start and Freezeout are for an open table. Start is as in [protocol.Break], and
	// Freezeout forbids rebuys and late entry, and charges a seat for the blinds that it misses.
	Start     int
	Freezeout bool
}

// At returns the rules with the forced bets of a hand, which counts from 1. They stop
// rising before the largest would pass MaxStack.
func (r Rules) At(hand int) Rules {
	if r.RiseEvery < 1 || r.BigBlind < 1 {
		return r
	}
	for rises := (hand - 1) / r.RiseEvery; rises > 0 && max(r.BigBlind, r.Ante, r.Straddle) <= MaxStack/2; rises-- {
		r.SmallBlind, r.BigBlind, r.Ante, r.Straddle = 2*r.SmallBlind, 2*r.BigBlind, 2*r.Ante, 2*r.Straddle
	}
	return r
}

// Standard returns rules with no ante, under which a stack is about a hundred big blinds.
func Standard(stack Chips, hands int) Rules {
	small := max(stack/200, 1)
	return Rules{Stack: stack, SmallBlind: small, BigBlind: 2 * small, Hands: hands}
}

// String words the rules.
func (r Rules) String() string { return Variant{}.describe(r) }

// describe words the rules with the variant's own forced bets and limits.
func (v Variant) describe(r Rules) string {
	text := fmt.Sprintf("stacks of %d, %s", r.Stack, v.stakes(r.SmallBlind, r.BigBlind, r.Straddle, r.Ante))
	if r.RiseEvery > 0 {
		text += ", doubling every " + view.Count(r.RiseEvery, "hand")
	}
	if r.Freezeout {
		text += ", a freezeout"
	}
	if r.Start > 0 {
		text += fmt.Sprintf(", starting with %d players", r.Start)
	}
	return text
}

// wireRules is Rules in [protocol.Config.Rules]. The night's terms follow only if they are
// not all zero, so rules that need none have the same bytes as at a table of protocol
// version 1, and a program that names them finds its stored table.
type (
	wireRules struct {
		Stack, SmallBlind, BigBlind, Ante, Straddle Chips
		Hands                                       int32
	}
	wireNight struct {
		RiseEvery        int32
		Start, Freezeout uint8
	}
	wireBoth struct {
		Rules wireRules
		Night wireNight
	}
)

func (r Rules) wire() wireBoth {
	w := wireBoth{
		wireRules{r.Stack, r.SmallBlind, r.BigBlind, r.Ante, r.Straddle, int32(r.Hands)},
		wireNight{RiseEvery: int32(r.RiseEvery), Start: uint8(r.Start)},
	}
	if r.Freezeout {
		w.Night.Freezeout = 1
	}
	return w
}

// Config returns base with the variant's name and these rules, if they fit it.
func (v Variant) Config(r Rules, base protocol.Config) (protocol.Config, error) {
	if err := v.check(r, base); err != nil {
		return base, err
	}
	base.Cards = v.DeckSize()
	if w := r.wire(); w.Night != (wireNight{}) {
		return terms.Write(base, v.Name, v.Version, w)
	}
	return terms.Write(base, v.Name, v.Version, r.wire().Rules)
}

// Parse returns the rules that a table's terms describe.
func (v Variant) Parse(config protocol.Config) (Rules, error) {
	both, err := terms.Read[wireBoth](config, v.Name, v.Version)
	if err != nil || both.Night == (wireNight{}) || both.Night.Freezeout > 1 {
		both = wireBoth{}
		both.Rules, err = terms.Read[wireRules](config, v.Name, v.Version)
	}
	if err != nil {
		return Rules{}, err
	}
	w, night := both.Rules, both.Night
	if config.Cards != v.DeckSize() {
		return Rules{}, fmt.Errorf("%s needs a deck of %d, not %d", v.Name, v.DeckSize(), config.Cards)
	}
	r := Rules{w.Stack, w.SmallBlind, w.BigBlind, w.Ante, w.Straddle, int(w.Hands), int(night.RiseEvery), int(night.Start), night.Freezeout == 1}
	return r, v.check(r, config)
}

func (v Variant) check(r Rules, config protocol.Config) error {
	if err := v.validate(); err != nil {
		return err
	}
	switch seats := config.Seats; {
	case config.Mode == protocol.Showdown && config.Version != 1: // tables of version 1 were stored so
		return fmt.Errorf("%s cannot be played in showdown mode, where a player who is losing can void the hand", v.Name)
	case seats < 2 || seats > v.MaxSeats:
		return fmt.Errorf("%s is for 2 to %d players, not %d", v.Name, v.MaxSeats, seats)
	case r.Hands < 1 || r.Hands > MaxHands:
		return fmt.Errorf("the number of hands is from 1 to %d, not %d", MaxHands, r.Hands)
	case config.Version == 1 && (r.RiseEvery != 0 || r.Start != 0 || r.Freezeout):
		return errors.New("a table of protocol version 1 has no rising blinds, early start or freezeout")
	case r.RiseEvery < 0 || r.RiseEvery > MaxHands:
		return fmt.Errorf("the blinds can rise every 1 to %d hands, not %d", MaxHands, r.RiseEvery)
	case r.Start != 0 && (r.Start < 2 || r.Start > seats):
		return fmt.Errorf("play can start with 2 to %d players, not %d", seats, r.Start)
	case r.Stack < 1 || r.Stack > MaxStack:
		return fmt.Errorf("a stack is from 1 to %d chips, not %d", MaxStack, r.Stack)
	case r.BigBlind < 1 || r.BigBlind > MaxStack:
		return fmt.Errorf("the big blind is from 1 to %d chips, not %d", MaxStack, r.BigBlind)
	case r.SmallBlind < 0 || r.SmallBlind > r.BigBlind:
		return fmt.Errorf("the small blind is from 0 to the big blind of %d, not %d", r.BigBlind, r.SmallBlind)
	case r.Ante < 0 || r.Ante > MaxStack:
		return fmt.Errorf("the ante is from 0 to %d chips, not %d", MaxStack, r.Ante)
	case r.Straddle != 0 && (r.Straddle < 2*r.BigBlind || r.Straddle > MaxStack):
		return fmt.Errorf("a straddle is from twice the big blind to %d chips, not %d", MaxStack, r.Straddle)
	}
	return nil
}
