package holdem

import (
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/poker"
)

// Definition offers hold'em to a program, with the options "hands" and "stack".
func Definition() game.Definition {
	const usualSeats = 6
	look := poker.Look{Title: "No-limit hold'em", HandSize: HoleCards, BoardSize: BoardCards}
	return variant().Definition(look, usualSeats, Bot{})
}
