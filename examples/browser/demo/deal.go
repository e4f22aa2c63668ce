package demo

import (
	"context"
	"slices"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/group/catalog"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// A Request is the visitor's choice of table.
type Request struct {
	Group   string `json:"group"`
	Players int    `json:"players"`
	// Fault, unless empty, is how the seat Cheat misbehaves.
	Fault protocoltest.Kind `json:"fault"`
	Cheat int               `json:"cheat"`
}

// Deal deals one proved hand of two cards each and a board of five. It tells each
// [Step], and then the [Hand]. Every seat has its own secrets, and verifies for itself.
func Deal(ctx context.Context, r Request, tell func(Event)) error {
	g, err := catalog.Lookup(r.Group)
	if err != nil {
		return err
	}
	rules, decks := game.Deal{Cards: 2, Board: 5, Hands: 1}, new(deckTap)
	config, err := rules.Config(protocol.Config{Seats: r.Players, Group: g, Argument: decks})
	if err != nil {
		return err
	}
	room := protocol.Room{Seats: make([]protocol.Seat, r.Players), Record: decks.record}
	room.Seats[r.narrator()].Observer = func(_ protocol.View, event protocol.Event) {
		switch e := event.(type) {
		case protocol.Step:
			tell(Event{Step: &Step{Seat: e.Seat, Action: e.Action, Cards: e.Cards, Deck: decks.take()}})
		case *protocol.Fault:
			tell(Event{Step: &Step{e.Seat, e.Action, e.Cards, decks.take(), e.Cause, e.Reason.Error()}})
		}
	}
	seats, err := r.play(ctx, config, room, rules.Play)
	if err != nil {
		return err
	}
	tell(Event{Hand: r.hand(seats, config.Cards)})
	return nil
}

// narrator returns an honest seat.
func (r Request) narrator() int {
	if r.Fault != "" && r.Cheat == 0 {
		return 1
	}
	return 0
}

func (r Request) play(ctx context.Context, config protocol.Config, room protocol.Room, rules protocol.Game[game.Dealt]) ([]protocol.Outcome[game.Dealt], error) {
	if r.Fault == "" {
		return protocol.Local(ctx, config, room, rules)
	}
	fault := protocoltest.Fault{Seat: r.Cheat, Kind: r.Fault}
	if r.Fault == protocoltest.Vanish {
		fault.After = 3 // once it has shuffled, so that the others must do without its key
	}
	result, err := protocoltest.Run(ctx, protocoltest.Setup{Config: config, Room: room, Faults: []protocoltest.Fault{fault}}, rules)
	return result.Seats, err
}

func (r Request) hand(seats []protocol.Outcome[game.Dealt], deckSize int) *Hand {
	public := seats[r.narrator()]
	hand := &Hand{
		Views: make([][][]string, len(seats)), Board: cardNames(public.Result.Board, deckSize),
		Entries: public.Entries, Bytes: public.Bytes,
	}
	if public.Result.Void != nil {
		hand.Void = public.Result.Void.Error()
	}
	for seat, outcome := range seats {
		for _, cards := range outcome.Result.Hands {
			hand.Views[seat] = append(hand.Views[seat], cardNames(outcome.View.Faces(cards), deckSize))
		}
		if seat != r.Cheat && slices.ContainsFunc(outcome.Out, func(f *protocol.Fault) bool { return f.Seat == r.Cheat }) {
			hand.Witnesses++
		}
	}
	return hand
}
