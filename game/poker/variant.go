package poker

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/mentalpoker/game"
)

// A Variant describes a kind of poker. Its zero fields mean a full deck, blinds and no
// limit. Package variants has a dozen to copy from.
type Variant struct {
	// Name and Version are those of [protocol.Config].
	Name    string
	Version uint32
	// Title names the variant on a screen, and Code in a PHH hand history.
	Title, Code string
	// MaxSeats is the most that can play, and UsualSeats the default in a program.
	MaxSeats, UsualSeats int

	// Lowest is the lowest rank in the deck.
	Lowest game.Rank
	// Rounds are the parts of a hand, in order.
	Rounds  []Round
	Opening Opening
	Limit   Limit
	// Ranking says which hand wins. If Low is set as well, the best hand by that ranking
	// wins half of each pot.
	Ranking, Low Ranking

	// Streets takes the place of Rounds in a variant that they cannot describe. It plays a
	// hand from the shuffle to the end of the betting. It needs a Ranking too, unless it
	// deals just five cards to each seat, which then rank as [High].
	Streets func(context.Context, *Hand) error
	// Stateless says that Streets remembers nothing from one hand to the next. A seat that
	// resumes can then start from the latest hand; see [protocol.Table.Checkpoint].
	Stateless bool
}

// A Round is some dealing, and then a round of betting.
type Round struct {
	Street Street
	// Down and Up are how many cards each live seat gets, face down and then face up.
	// Board is how many go to the middle.
	Down, Up, Board int
	// Draw, if it is set, names a draw that takes the place of the dealing: each live seat
	// may exchange any of its cards.
	Draw Street
	// BigBet says that a fixed limit is doubled in this round.
	BigBet bool
}

// each returns how many cards the round adds to each hand.
func (r Round) each() int { return r.Down + r.Up }

func (r Round) draws() bool { return r.Draw != "" }

// An Opening says what the forced bets are, and who acts first in a round.
type Opening int

// The openings. Equal upcards go by position.
const (
	// ByPosition has blinds. The seat after them opens the first round, and the seat at
	// the button's left the others.
	ByPosition Opening = iota
	// ByHighCards has antes, as in stud. The lowest upcard must bring in, and in later
	// rounds the highest upcards open.
	ByHighCards
	// ByLowCards is the reverse, with aces low, as in razz.
	ByLowCards
)

// Deck returns the cards that the variant is played with.
func (v Variant) Deck() game.Deck[game.Card] { return game.Standard()[v.card(0):] }

// card returns the card that has this face in the variant's deck.
func (v Variant) card(face int) game.Card {
	return game.NewCard(v.Lowest, game.Clubs) + game.Card(face)
}

// DeckSize returns how many cards the variant is played with.
func (v Variant) DeckSize() int { return deckSize - int(v.card(0)) }

// Totals adds up the rounds' cards: those that a seat has by the showdown, and the board.
func (v Variant) Totals() (down, up, board int) {
	for _, round := range v.Rounds {
		down += round.Down
		up += round.Up
		board += round.Board
	}
	return down, up, board
}

// drawsFrom counts the draws in the given round and those after it.
func (v Variant) drawsFrom(round int) (draws int) {
	for _, r := range v.Rounds[min(round, len(v.Rounds)):] {
		if r.draws() {
			draws++
		}
	}
	return draws
}

// resumable reports whether a match may store checkpoints.
func (v Variant) resumable() bool { return v.Streets == nil || v.Stateless }

var errNoRanking = errors.New("it needs a Ranking to say which hand wins, such as poker.High{} or poker.TwoAndThree{poker.High{}}")

// validate says what is wrong with the description, if anything.
func (v Variant) validate() error {
	var err error
	switch {
	case v.Lowest > game.Ace || v.Limit < NoLimit || v.Limit > FixedLimit || v.Opening < ByPosition || v.Opening > ByLowCards:
		err = errors.New("its Lowest, Limit or Opening is none of the constants")
	case (v.Streets == nil) == (len(v.Rounds) == 0):
		err = errors.New("it needs either Rounds or Streets")
	case v.Ranking == nil && (v.Streets == nil || v.Low != nil || v.Lowest != game.Two):
		err = errNoRanking
	case v.Opening != ByPosition && (v.Streets != nil || v.Rounds[0].Up != 1):
		err = errors.New("to open by upcards, its first round must deal exactly one card up")
	case v.Streets == nil:
		err = errors.Join(v.validateRounds(), v.validateCards())
	}
	if err != nil {
		return fmt.Errorf("the variant %q cannot be played: %w", v.Name, err)
	}
	return nil
}

func (v Variant) validateRounds() error {
	_, up, _ := v.Totals()
	for i, r := range v.Rounds {
		switch {
		case min(r.Down, r.Up, r.Board) < 0 || max(r.Down, r.Up, r.Board) > deckSize:
			return fmt.Errorf("round %d deals an impossible number of cards", i+1)
		case i == 0 && (r.Down == 0 || r.Board > 0 || r.BigBet):
			return errors.New("its first round must deal cards down, with no board and no big bet")
		case r.draws() && (up > 0 || r.each()+r.Board > 0):
			return fmt.Errorf("round %d is a draw, which cannot deal other cards or go with upcards", i+1)
		case !r.draws() && r.each()+r.Board == 0:
			return fmt.Errorf("round %d neither deals nor draws", i+1)
		}
	}
	return nil
}

// validateCards checks that the deck lasts at a full table, and that a whole hand has a rank.
func (v Variant) validateCards() error {
	down, up, board := v.Totals()
	needed := v.MaxSeats*(down+up) + board
	last := v.Rounds[len(v.Rounds)-1]
	if slices.ContainsFunc(v.Rounds, Round.draws) {
		needed += down // enough for one seat to exchange them all
	} else if len(v.Rounds) > 1 && last.CanBeCommon() {
		needed -= v.MaxSeats - 1
	}
	if v.MaxSeats < 2 || min(down, up, board) < 0 || needed > v.DeckSize() {
		return fmt.Errorf("a deck of %d cannot serve a MaxSeats of %d", v.DeckSize(), v.MaxSeats)
	}
	deck := v.Deck()
	if v.Ranking.Rank(SetOf(deck[:down+up]...), SetOf(deck[len(deck)-board:]...)) == 0 {
		return fmt.Errorf("its Ranking makes no hand of %d cards and a board of %d", down+up, board)
	}
	return nil
}

// CanBeCommon reports whether, as a last round for which the deck is too short, it can
// turn one card for all instead of dealing one to each.
func (r Round) CanBeCommon() bool { return r.each() == 1 && r.Board == 0 }
