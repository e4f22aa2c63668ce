// Liarsdice is Liar's Dice. Every round, all the hidden dice are rolled in two round trips.
//
//	go run ./examples/liarsdice play
package main

import (
	"example.com/mentalpoker/app"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

func main() { app.Main(definition()) }

func definition() game.Definition {
	d := game.Define("liarsdice", liarsDice, dice)
	d.Title, d.Bot = "Liar's Dice", protocol.PlayerFunc(bot)
	return d
}
