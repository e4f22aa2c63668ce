// Package game has playing cards, decks, and the plainest game of all: a deal.
package game

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// A Rank is from Two to Ace.
type Rank uint8

// The ranks, in poker's order.
const (
	Two Rank = iota
	Three
	Four
	Five
	Six
	Seven
	Eight
	Nine
	Ten
	Jack
	Queen
	King
	Ace
)

// A Suit is one of four.
type Suit uint8

// The suits.
const (
	Clubs Suit = iota
	Diamonds
	Hearts
	Spades
)

const (
	rankLetters = "23456789TJQKA"
	suitLetters = "cdhs"
	suitSymbols = "♣♦♥♠"
	suitOutline = "♧♢♡♤"
)

// String returns one of 23456789TJQKA.
func (r Rank) String() string { return rankLetters[r : r+1] }

// String returns one of cdhs.
func (s Suit) String() string { return suitLetters[s : s+1] }

// Symbol returns one of ♣♦♥♠.
func (s Suit) Symbol() string { return string([]rune(suitSymbols)[s]) }

// A Card is one of the standard 52. Its value, 4·rank + suit, is its face in the
// [Standard] deck.
type Card uint16 // not a byte, or fmt would take a slice of cards for text

// NewCard returns the card of that rank and suit.
func NewCard(r Rank, s Suit) Card { return Card(r)*4 + Card(s) }

// Rank returns the card's rank.
func (c Card) Rank() Rank { return Rank(c / 4) }

// Suit returns the card's suit.
func (c Card) Suit() Suit { return Suit(c % 4) }

// String returns the card as in "As".
func (c Card) String() string { return c.Rank().String() + c.Suit().String() }

// Symbol returns the card as in "A♠".
func (c Card) Symbol() string { return c.Rank().String() + c.Suit().Symbol() }

// MarshalText returns String.
func (c Card) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText is [ParseCard].
func (c *Card) UnmarshalText(text []byte) (err error) {
	*c, err = ParseCard(string(text))
	return err
}

// ParseCard parses one card, such as "As", "aS", "A♠", "Td" or "10d".
func ParseCard(text string) (Card, error) {
	cards, err := ParseCards(text)
	if err != nil {
		return 0, err
	}
	if len(cards) != 1 {
		return 0, fmt.Errorf("%.20q is %d cards, not one", text, len(cards))
	}
	return cards[0], nil
}

// ParseCards parses distinct cards, run together or apart: "9hKs" or "10s, J♦".
func ParseCards(text string) (cards []Card, err error) {
	// Phones put an invisible variation selector after a suit's symbol.
	separates := func(r rune) bool { return unicode.IsSpace(r) || r == ',' || unicode.Is(unicode.Variation_Selector, r) }
	for word := range strings.FieldsFuncSeq(text, separates) {
		for pair := range slices.Chunk([]rune(strings.ReplaceAll(word, "10", "T")), 2) {
			rank, suit := strings.IndexRune(rankLetters, unicode.ToUpper(pair[0])), -1
			if len(pair) == 2 {
				suit = slices.Index([]rune(suitLetters+suitSymbols+suitOutline), unicode.ToLower(pair[1]))
			}
			if rank < 0 || suit < 0 {
				return nil, fmt.Errorf("%q is not a card: write a rank from %s and a suit from %s, as in As", string(pair), rankLetters, suitLetters)
			}
			card := NewCard(Rank(rank), Suit(suit%4))
			if slices.Contains(cards, card) {
				return nil, fmt.Errorf("%v appears twice", card)
			}
			cards = append(cards, card)
		}
	}
	return cards, nil
}
