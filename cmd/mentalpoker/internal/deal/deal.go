// Package deal is the command that shuffles and deals among seats in one process.
package deal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/group/catalog"
	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// Command returns the deal command.
func Command() cli.Command {
	return cli.Command{Name: "deal", Summary: "Shuffle and deal among separate seats, with every step proved.", Flags: &command{}}
}

type command struct {
	Players int      `default:"4" help:"Seats, from 2 to 256."`
	Cards   int      `default:"2" help:"Private cards for each seat."`
	Board   int      `default:"5" help:"Cards dealt face up."`
	Deck    int      `default:"52" help:"Cards in the deck, from 2 to 8192. Other sizes than 52 are named by number, from 0."`
	Hands   int      `default:"1" help:"Hands to deal at the one table."`
	Group   string   `default:"ristretto255" help:"One of ${groups}."`
	Mode    string   `default:"proved" enum:"proved,showdown" help:"proved, or showdown: no proofs, but all keys and so all cards are revealed afterwards."`
	Dealing string   `placeholder:"HOW" help:"together, the default, or in-turn: the classic scheme, in which the last seat can back out of a card. Showdown mode deals in turn."`
	Fault   string   `placeholder:"SEAT:KIND" help:"Make a seat misbehave: duplicate-card, foreign-card, wrong-key, bad-strip, vanish, or veto, which leaves if it can tell that the first board card is red."`
	Log     cli.Path `placeholder:"FILE" help:"Write the table's log to a new file, for audit."`
	JSON    bool     `help:"Print a line of JSON for each hand."`
}

func (command) Help() string {
	return `Each seat is a separate table with its own secrets, and verifies everything for itself.

Examples:

	mentalpoker deal --players 6 --group modp2048 --log hand.log
	mentalpoker deal --cards 13 --board 0 --hands 100 --json
	mentalpoker deal --fault 1:duplicate-card
	mentalpoker deal --players 3 --dealing in-turn --fault 2:veto`
}

func (d command) Run(ctx context.Context) error {
	rules := game.Deal{Cards: d.Cards, Board: d.Board, Hands: d.Hands}
	config, err := d.config(rules)
	if err != nil {
		return err
	}
	faults, err := d.faults()
	if err != nil {
		return err
	}
	return console.Recording(d.Log, func(record func(protocol.Entry) error) error {
		ctx, stop := context.WithCancelCause(ctx)
		defer stop(nil)
		printer := newPrinter(d, config, faults, stop)
		defer printer.progress.Clear()
		room := protocol.Room{Seats: slices.Repeat([]protocol.Seat{{Observer: printer.observe}}, d.Players), Record: record}
		seats, err := deal(ctx, config, room, faults, rules)
		if err != nil {
			return err
		}
		return printer.finish(seats[printer.narrator])
	})
}

func deal(ctx context.Context, config protocol.Config, room protocol.Room, faults []protocoltest.Fault, rules game.Deal) ([]protocol.Outcome[game.Dealt], error) {
	if len(faults) == 0 {
		return protocol.Local(ctx, config, room, rules.Play)
	}
	result, err := protocoltest.Run(ctx, protocoltest.Setup{Config: config, Room: room, Faults: faults, Dislikes: isRed}, rules.Play)
	return result.Seats, err
}

// isRed goes by the suits of the standard deck, which other decks repeat.
func isRed(face int) bool {
	suit := game.Card(face).Suit()
	return suit == game.Diamonds || suit == game.Hearts
}

func (d command) config(rules game.Deal) (protocol.Config, error) {
	g, err := catalog.Lookup(d.Group)
	if err != nil {
		return protocol.Config{}, fmt.Errorf("--group: %w", err)
	}
	if d.Players < 2 || d.Players > protocol.MaxSeats {
		return protocol.Config{}, fmt.Errorf("--players must be from 2 to %d, not %d", protocol.MaxSeats, d.Players)
	}
	if d.Deck < 2 || d.Deck > protocol.MaxCards {
		return protocol.Config{}, fmt.Errorf("--deck must be from 2 to %d, not %d", protocol.MaxCards, d.Deck)
	}
	config := protocol.Config{Seats: d.Players, Cards: d.Deck, Group: g}
	if d.Mode == protocol.Showdown.String() {
		config.Mode = protocol.Showdown
	}
	switch d.Dealing {
	case "":
	case protocol.InTurn.String():
		config.Dealing = protocol.InTurn
	case protocol.Together.String():
		config.Dealing = protocol.Together
	default:
		return config, fmt.Errorf("--dealing must be together or in-turn, not %q", d.Dealing)
	}
	if config.Mode == protocol.Showdown && config.Dealing == protocol.Together {
		return config, errors.New("showdown mode deals only in turn: leave out --dealing")
	}
	return rules.Config(config)
}

func (d command) faults() ([]protocoltest.Fault, error) {
	if d.Fault == "" {
		return nil, nil
	}
	number, kind, _ := strings.Cut(d.Fault, ":")
	seat, err := strconv.Atoi(number)
	if err != nil || seat < 0 || seat >= d.Players {
		return nil, fmt.Errorf("--fault %q: give a seat from 0 to %d and a kind, as in 1:bad-strip", d.Fault, d.Players-1)
	}
	fault := protocoltest.Fault{Seat: seat, Kind: protocoltest.Kind(kind)}
	switch fault.Kind {
	case protocoltest.DuplicateCard, protocoltest.ForeignCard, protocoltest.WrongKey, protocoltest.BadStrip, protocoltest.Veto:
	case protocoltest.Vanish:
		fault.After = 3 // join, confirm and shuffle first, so that the deck bears its lock
	default:
		return nil, fmt.Errorf("--fault %q: the kind must be duplicate-card, foreign-card, wrong-key, bad-strip, vanish or veto", d.Fault)
	}
	return []protocoltest.Fault{fault}, nil
}
