package main

import (
	"fmt"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

// passed is public, since it has only handles. Two seats can see behind them.
type passed struct {
	from, to int
	cards    protocol.Pile
}

func (e passed) String() string { return fmt.Sprintf("seat %d passes to seat %d", e.from, e.to) }

type taken struct {
	seat  int
	trick []game.Card
}

func (e taken) String() string { return fmt.Sprintf("seat %d takes %v", e.seat, e.trick) }

// narrate tells the game as one seat sees it.
func narrate(view protocol.View, event protocol.Event) {
	if e, ok := event.(passed); ok && (e.from == view.Seat() || e.to == view.Seat()) {
		fmt.Printf("%v %v\n", e, game.Standard().Cards(view.Faces(e.cards)))
	} else if _, isStep := event.(protocol.Step); !isStep {
		fmt.Println(event)
	}
}
