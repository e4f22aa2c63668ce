// Swap is a whole program made of one game's rules. It has no view and no bot of
// its own, and can be played, hosted, joined, watched and audited.
//
//	go run ./examples/swap play --rounds 5
package main

import (
	"example.com/mentalpoker/app"
	"example.com/mentalpoker/game"
)

func main() {
	app.Main(game.Define("swap", swap, rounds))
}
