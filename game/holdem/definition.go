package holdem

import (
	"example.com/mentalpoker/game"
)

// Definition offers hold'em to a program, with the options "hands" and "stack".
func Definition() game.Definition {
	return variant().Definition()
}
