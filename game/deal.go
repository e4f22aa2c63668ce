package game

import (
	"context"
	"errors"
	"fmt"
	"math"

	"example.com/mentalpoker/internal/terms"
	"example.com/mentalpoker/protocol"
)

// DealName is [protocol.Config.Game] at a table that plays a [Deal].
const DealName = "deal"

const dealVersion = 1

// A Deal is the plain game. In each hand the deck is shuffled, every seat gets
// private cards that are never shown, and a board is turned face up.
type Deal struct {
	// Cards go to each seat, and Board to the middle.
	Cards, Board int
	Hands        int
}

// dealRules is a Deal in [protocol.Config.Rules].
type dealRules struct {
	Cards, Board uint16
	Hands        uint32
}

// Config returns base with the game's name and rules, if they fit its seats and cards.
func (d Deal) Config(base protocol.Config) (protocol.Config, error) {
	config, err := base.Complete()
	if err == nil {
		err = d.check(config)
	}
	if err != nil {
		return config, err
	}
	return terms.Write(config, DealName, dealVersion, dealRules{uint16(d.Cards), uint16(d.Board), uint32(d.Hands)})
}

// ParseDeal returns the Deal that a table's terms describe.
func ParseDeal(config protocol.Config) (Deal, error) {
	rules, err := terms.Read[dealRules](config, DealName, dealVersion)
	if err != nil {
		return Deal{}, err
	}
	d := Deal{int(rules.Cards), int(rules.Board), int(rules.Hands)}
	return d, d.check(config)
}

func (d Deal) check(config protocol.Config) error {
	switch {
	case d.Hands < 1 || d.Hands > math.MaxInt32:
		return fmt.Errorf("the number of hands is from 1 to %d, not %d", math.MaxInt32, d.Hands)
	case d.Cards < 0 || d.Board < 0:
		return errors.New("a number of cards cannot be negative")
	case d.Cards == 0 && d.Board == 0:
		return errors.New("there is nothing to deal: give the seats or the board a card")
	case d.Cards > config.Cards || d.Board > config.Cards-config.Seats*d.Cards:
		return fmt.Errorf("a deck of %d is too small for %d hands of %d and a board of %d: deal fewer cards or use a larger deck",
			config.Cards, config.Seats, d.Cards, d.Board)
	}
	return nil
}

// Dealt is the event that ends each hand of a [Deal].
type Dealt struct {
	// Number counts from 1.
	Number int
	// Hands are by seat. That of a seat which is out is empty.
	Hands []protocol.Pile
	Board []int
	// Void says why the hand could not be finished, if so; it then has no cards.
	Void error `json:"-"`
}

// String words what is public of the hand.
func (d Dealt) String() string {
	if d.Void != nil {
		return fmt.Sprintf("hand %d is void: %v", d.Number, d.Void)
	}
	return fmt.Sprintf("hand %d is dealt, with the board %v", d.Number, d.Board)
}

// Play is the [protocol.Game]. It tells each hand as a [Dealt], and returns the last.
func (d Deal) Play(ctx context.Context, t *protocol.Table) (last Dealt, err error) {
	number := 0
	for number < d.Hands && len(t.InHand()) > 0 {
		if err := t.Checkpoint(ctx, &number); err != nil {
			return Dealt{}, err
		}
		number++
		last, err = d.hand(ctx, t)
		if ended := t.EndHand(ctx); err == nil {
			err = ended
		}
		if errors.Is(err, protocol.ErrUnrecoverable) {
			last = Dealt{Hands: make([]protocol.Pile, t.Seats()), Void: err}
		} else if err != nil {
			return Dealt{}, err
		}
		for seat := range last.Hands {
			if t.Out(seat) != nil {
				last.Hands[seat] = nil
			}
		}
		last.Number = number
		t.Tell(last)
	}
	return last, nil
}

func (d Deal) hand(ctx context.Context, t *protocol.Table) (dealt Dealt, err error) {
	stock, err := t.Shuffle(ctx, t.Config().Cards)
	if err != nil {
		return dealt, err
	}
	private := d.Cards * len(t.InHand())
	cards := stock.Take(private + d.Board)
	dealt.Hands, err = t.Deal(ctx, cards, func(i int, inHand []int) int {
		if i >= private {
			return protocol.Everyone
		}
		return protocol.RoundRobin(i, inHand)
	})
	if err == nil {
		dealt.Board, err = t.Open(ctx, cards[private:]) // already face up, so no message
	}
	return dealt, err
}
