package game

import (
	"context"
	"fmt"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// DealDefinition lets a program watch and audit the tables of a [Deal]. Nobody
// makes a move in one, so it is not offered for play.
func DealDefinition() Definition {
	return Definition{
		Name: DealName, Title: "A deal", Version: dealVersion, WatchOnly: true,
		Players: Players{Max: protocol.MaxSeats},
		Options: []Option{
			{Name: "cards", Help: "Private cards for each seat.", Max: protocol.MaxCards, Default: 2},
			{Name: "board", Help: "Cards turned face up.", Max: protocol.MaxCards, Default: 5},
			{Name: "hands", Help: "How many hands to deal.", Min: 1, Max: 1<<31 - 1, Default: 1},
		},
		WriteTerms: func(base protocol.Config, values Values) (protocol.Config, error) {
			return Deal{Cards: int(values["cards"]), Board: int(values["board"]), Hands: int(values["hands"])}.Config(base)
		},
		ReadTerms: func(config protocol.Config) (string, error) {
			d, err := ParseDeal(config)
			return fmt.Sprintf("%s of %s each and a board of %d, from a deck of %d",
				view.Count(d.Hands, "hand"), view.Count(d.Cards, "card"), d.Board, config.Cards), err
		},
		Play: func(ctx context.Context, t *protocol.Table) (any, error) {
			d, err := ParseDeal(t.Config())
			if err != nil {
				return nil, err
			}
			return d.Play(ctx, t)
		},
		View: func(protocol.Config) view.Narrator { return &dealNarrator{} },
	}
}

// A dealNarrator tells each hand of a deal once it is over.
type dealNarrator struct {
	view.Default
	last Dealt
}

// Hear implements [view.Narrator].
func (n *dealNarrator) Hear(s *view.Story, event protocol.Event) view.Pause {
	hand, ok := event.(Dealt)
	if !ok {
		return view.Unchanged
	}
	n.last = hand
	s.BeginHand(hand.Number, fmt.Sprintf("Hand %d:", hand.Number))
	result := "The hand is dealt."
	if hand.Void != nil {
		result = fmt.Sprintf("Void: %v.", hand.Void)
		s.Add(view.Outcome, result)
	}
	holders, each := 0, 0
	for _, cards := range hand.Hands {
		if len(cards) > 0 {
			holders, each = holders+1, len(cards)
		}
	}
	if holders > 0 {
		s.Tell("%s got %s each, face down.", view.Count(holders, "seat"), view.Count(each, "card"))
	}
	if len(hand.Board) > 0 {
		s.Tell("Board: %s", view.Spell(n.board(s)))
	}
	s.EndHand(result, hand)
	return view.Linger
}

func (n *dealNarrator) board(s *view.Story) []view.Card {
	cards := make([]view.Card, len(n.last.Board))
	for i, face := range n.last.Board {
		cards[i] = s.Face(face)
	}
	return cards
}

// Draw implements [view.Narrator].
func (n *dealNarrator) Draw(s *view.Story) view.Table {
	table := view.Table{Title: "A deal", Piles: []view.Pile{{Name: "board", Cards: n.board(s)}}}
	for _, cards := range n.last.Hands {
		table.Seats = append(table.Seats, view.Seat{Piles: []view.Pile{{Name: "hand", Cards: s.Cards(cards)}}})
	}
	return table
}
