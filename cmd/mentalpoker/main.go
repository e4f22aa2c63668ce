//go:build !js

// Mentalpoker deals and plays cards with no dealer, on one machine or several, and
// audits the logs of such tables.
package main

import (
	"example.com/mentalpoker/app"
	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/cmd/mentalpoker/internal/bench"
	"example.com/mentalpoker/cmd/mentalpoker/internal/deal"
	"example.com/mentalpoker/cmd/mentalpoker/internal/export"
	"example.com/mentalpoker/cmd/mentalpoker/internal/replay"
	"example.com/mentalpoker/game/builtin"
)

const description = `Shuffle and deal cards among people who do not trust each other, with no dealer.

Examples:

	mentalpoker play holdem
	mentalpoker host holdem --players 3 --listen 0.0.0.0:7352
	mentalpoker deal --players 6 --group modp2048 --log hand.log
	mentalpoker audit hand.log
	mentalpoker deal --fault 2:bad-strip`

func main() {
	app.Program{
		Name:        "mentalpoker",
		Description: description,
		Games:       builtin.Games(),
		Exports:     []cli.Export{export.PHH()},
		Commands:    []cli.Command{deal.Command(), replay.Command(), bench.Command(), bench.Groups()},
	}.Main()
}
