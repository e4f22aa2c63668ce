// Package builtin lists the games that come with this module.
package builtin

import (
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/gin"
	"example.com/mentalpoker/game/variants"
)

// Games returns their definitions. A program may append its own.
func Games() (games game.Registry) {
	for _, variant := range variants.All() {
		games = append(games, variant.Definition())
	}
	return append(games, gin.Definition(), game.DealDefinition())
}
