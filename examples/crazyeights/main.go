// Crazyeights offers a hand of Crazy Eights, with the default view. It shows a
// question that lists its own options, drawing from a stock, reshuffling the discards
// into a new one, and playing on when a seat goes out.
//
//	go run ./examples/crazyeights play
package main

import (
	"example.com/mentalpoker/app"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

func main() { app.Main(definition()) }

func definition() game.Definition {
	d := game.Define("crazyeights", crazyEights)
	d.Title, d.Bot = "Crazy Eights", protocol.PlayerFunc(bot)
	d.Players = game.Players{Min: 2, Max: 10, Default: 4}
	return d
}
