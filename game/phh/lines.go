package phh

import (
	"fmt"
	"slices"
	"strings"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
)

// A line is one action of a history that is being written, or a sentence on a forfeit.
type line struct {
	text    string
	forfeit bool
	player  int
}

// lines returns what happened in the hand, in the order that the format wants.
func (r recorded) lines() []line {
	lines, held := r.firstDeal()
	// In a draw, all the discards come before any replacement. At a table that ran out of
	// cards they did not, so deals wait here until something else happens.
	var deals []line
	showed := make([]int, len(r.seats))
	round := 0
	for _, u := range r.updates {
		if u.State.Round != round {
			lines, deals, round = append(lines, deals...), nil, u.State.Round
		}
		player := slices.Index(r.seats, u.Seat)
		var text string
		switch u.Kind {
		case poker.Dealt:
			for player, seat := range r.seats {
				now := u.State.Seats[seat].Cards
				if fresh := now.Without(held[player]...); len(fresh) > 0 {
					deals, held[player] = append(deals, line{text: dealsTo(player, r.faces(fresh))}), now
				}
			}
		case poker.Discarded:
			lines = append(lines, line{text: says(player, discard, unknownCards(u.State.Seats[u.Seat].Drew)...)})
		case poker.Forfeit:
			text = fmt.Sprintf("%s is put out of the table, and %s", playerName(player), u.Deed())
		case poker.Showed:
			text, showed[player] = says(player, showOrMuck, u.Cards...), len(u.Cards)
		default:
			text = spell(u, player)
		}
		if text != "" {
			lines, deals = append(append(lines, deals...), line{text, u.Kind == poker.Forfeit, player}), nil
		}
	}
	lines = append(lines, deals...)

	// A hand that was shown all-in, and then dealt more cards, is shown again whole.
	for player, seat := range r.seats {
		if s := r.result.State.Seats[seat]; s.Status == poker.Live && len(s.Shown) > showed[player] && len(r.result.Board) == 0 {
			lines = append(lines, line{text: says(player, showOrMuck, s.Shown...)})
		}
	}
	return lines
}

// firstDeal returns the lines of the first deal, and each player's cards after it. A player
// that went out before then is dealt unknown cards.
func (r recorded) firstDeal() (lines []line, held []protocol.Pile) {
	held = make([]protocol.Pile, len(r.seats))
	dealt := slices.IndexFunc(r.updates, func(u poker.Update) bool { return u.Kind == poker.Dealt })
	round := r.result.State.Variant.Rounds[0]
	for player, seat := range r.seats {
		cards := unknownCards(round.Down + round.Up)
		if dealt >= 0 {
			held[player] = r.updates[dealt].State.Seats[seat].Cards
			copy(cards, r.faces(held[player]))
		}
		lines = append(lines, line{text: dealsTo(player, cards)})
	}
	return lines, held
}

// faces returns the cards as far as they were face up by the end of the hand.
func (r recorded) faces(pile protocol.Pile) (cards []game.Card) {
	for _, card := range pile {
		cards = append(cards, r.result.State.Face(card))
	}
	return cards
}

// spell returns the action for an update of betting or the board, or nothing if the format has none.
func spell(u poker.Update, player int) string {
	switch {
	case u.Kind == poker.Acted && u.Action.Verb == poker.Raise:
		// Not every reader takes a raise that is short because it only covers the opponents.
		// What is added here comes back uncalled.
		return fmt.Sprintf("%s %d", says(player, betOrRaise), max(u.Action.To, u.Options.FullRaise))
	case u.Kind == poker.Acted && u.Options.BringIn:
		return says(player, postBringIn)
	case u.Kind == poker.Acted && u.Action.Verb == poker.Call:
		return says(player, checkOrCall)
	case u.Kind == poker.Acted:
		return says(player, fold)
	case u.Kind == poker.Turned:
		return fmt.Sprintf("d %s %s", dealBoard, run(u.Cards))
	case u.Kind == poker.Muck:
		return says(player, showOrMuck)
	}
	return ""
}

// says returns a player's action.
func says(player int, what code, cards ...game.Card) string {
	return strings.TrimSpace(fmt.Sprintf("%s %s %s", playerName(player), what, run(cards)))
}

// dealsTo returns the action that gives a player cards.
func dealsTo(player int, cards []game.Card) string {
	return fmt.Sprintf("d %s %s %s", dealHole, playerName(player), run(cards))
}

func unknownCards(n int) []game.Card { return slices.Repeat([]game.Card{poker.UnknownCard}, n) }

func run(cards []game.Card) (text string) {
	for _, c := range cards {
		if c == poker.UnknownCard {
			text += unknownCard
		} else {
			text += c.String()
		}
	}
	return text
}
