package main

import (
	"fmt"

	"example.com/mentalpoker/game"
)

type started struct{ card game.Card }

func (e started) String() string { return "the starter is " + e.card.Symbol() }

type played struct {
	seat int
	card game.Card
	suit game.Suit // to follow next
}

func (e played) String() string {
	if e.card.Rank() == game.Eight {
		return fmt.Sprintf("seat %d plays %s and calls %s", e.seat, e.card.Symbol(), e.suit.Symbol())
	}
	return fmt.Sprintf("seat %d plays %s", e.seat, e.card.Symbol())
}

type drew struct{ seat int }

func (e drew) String() string { return fmt.Sprintf("seat %d draws", e.seat) }

type reshuffled struct{ cards int }

func (e reshuffled) String() string { return fmt.Sprintf("%d discards become the stock", e.cards) }

// A result has a winner, unless the hand is void.
type result struct {
	Winner int
	Void   string
}

func (r result) String() string {
	if r.Void != "" {
		return "nobody wins: " + r.Void
	}
	return fmt.Sprintf("seat %d wins", r.Winner)
}
