// Hearts is a hand of Hearts for four. All pass their cards at once, and a seat that does
// not follow suit proves in the same message that it cannot.
//
//	go run ./examples/hearts play
package main

import (
	"example.com/mentalpoker/app"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

func main() { app.Main(definition()) }

func definition() game.Definition {
	d := game.Define("hearts", hearts)
	d.Title, d.Version, d.Bot = "Hearts", 2, protocol.PlayerFunc(bot)
	d.Players = game.Players{Min: seats, Max: seats}
	return d
}
