package game

import (
	"context"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// A Match is a game with its terms settled.
type Match struct {
	// Config is the terms of its table.
	Config protocol.Config
	// Rules words the terms that are the game's, as in "stacks of 1000, blinds 5/10".
	Rules string
	// Bot can play any number of its seats at once.
	Bot protocol.Player

	definition Definition
}

// String names the game and words its rules.
func (m Match) String() string { return m.Config.Game + ", " + m.Rules }

// Definition returns the game of which this is a match.
func (m Match) Definition() Definition { return m.definition }

// Play is the [protocol.Game]. For the views' sake it announces each question, as
// [protocol.Asking], and tells the result as a last event, [view.Ended].
func (m Match) Play(ctx context.Context, t *protocol.Table) (any, error) {
	t.TellAsking()
	if m.definition.Open && m.definition.ReadTerms == nil {
		t.StartWith(startOption().At(t))
	}
	result, err := m.definition.Play(ctx, t)
	if err == nil {
		t.Tell(view.Ended{Result: result})
	} else if protocol.FromLog(err) {
		t.Tell(view.Ended{Result: "the game cannot go on: " + err.Error()})
	}
	return result, err
}

// Follow returns the observer and player of one participant, which give the
// display its views.
func (m Match) Follow(display view.Display) *view.Follower {
	var narrator view.Narrator = &view.Default{Title: m.definition.Title}
	if m.definition.View != nil {
		narrator = m.definition.View(m.Config)
	}
	follower := view.Follow(narrator, m.deck(), display)
	follower.StandIn = m.definition.StandIn
	if follower.StandIn == nil {
		follower.StandIn = m.Bot
	}
	return follower
}

// deck returns what is printed on the cards. With none, they are called by number.
func (m Match) deck() []view.Card {
	if m.definition.Deck == nil && m.Config.Cards == len(Standard()) {
		return view.CardsOf(Standard())
	}
	return m.definition.Deck
}
