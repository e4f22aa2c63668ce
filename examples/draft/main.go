// Draft is a game of picking and passing. All pick at the same time, and nobody learns a
// pick from having held the pack. Players can come and go between hands.
//
//	go run ./examples/draft play
package main

import (
	"example.com/mentalpoker/app"
	"example.com/mentalpoker/game"
)

func main() { app.Main(definition()) }

func definition() game.Definition {
	d := game.Define("draft", draft, hands)
	d.Title, d.Open = "Draft", true
	d.Players = game.Players{Min: 2, Max: deckSize / packSize}
	return d
}
