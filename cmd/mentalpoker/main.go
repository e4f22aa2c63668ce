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

	mentalpoker deal --players 6 --group modp2048 --log hand.log
	mentalpoker audit hand.log
	mentalpoker deal --fault 2:bad-strip
	mentalpoker play holdem
	mentalpoker host holdem --players 3 --listen 0.0.0.0:7352

Seats count from 0. The exit status is 1 if a check fails, and 2 for a wrong flag or an unusable file.`

func main() {
	app.Program{
		Name: "mentalpoker", Description: description, Games: builtin.Games(), Exports: []cli.Export{export.PHH()},
		Commands: []cli.Command{
			{Name: "play", Summary: "Play hold'em, five-card draw or gin rummy against bots.", Flags: &playCommand{}},
			{Name: "host", Summary: "Open a table for players on other machines, and play at it.", Flags: &hostCommand{}},
			{Name: "join", Summary: "Take a seat at a table, or return to it.", Flags: &joinCommand{}},
			{Name: "watch", Summary: "Follow and verify a table from its start.", Flags: &watchCommand{}},
			deal.Command(), replay.Command(), bench.Command(), bench.Groups(),
		},
	}.Main()
}
