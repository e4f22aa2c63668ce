// Package builtin lists the games that come with this module.
package builtin

import (
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/draw"
	"example.com/mentalpoker/game/gin"
	"example.com/mentalpoker/game/holdem"
)

// Games returns their definitions. A program may append its own.
func Games() game.Registry {
	return game.Registry{holdem.Definition(), draw.Definition(), gin.Definition(), game.DealDefinition()}
}
