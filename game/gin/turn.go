package gin

import (
	"errors"
	"fmt"
	"slices"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

// A Turn is the game's one question, put to the seat in turn. The move is an
// [Action], followed for a discard or a knock by the card's index in the hand.
type Turn struct{ Position }

// Check implements [protocol.Question]. It cannot see whether a knock is good: a
// false one is a foul once the cards are shown. [Turn.Shed] guards against that.
func (q Turn) Check(m protocol.Move) (effect protocol.Effect, err error) {
	if len(m) == 0 {
		return effect, errors.New("the move is empty")
	}
	action, hand := Action(m[0]), q.Hands[q.Turn]
	if action != Discard && action != Knock {
		if len(m) != 1 {
			return effect, fmt.Errorf("%v takes no card", action)
		}
		return effect, q.Allows(action, 0)
	}
	if len(m) != 2 || m[1] < 0 || m[1] >= len(hand) {
		return effect, fmt.Errorf("a %v names one of the %d cards in the hand", action, len(hand))
	}
	shown := protocol.Pile{hand[m[1]]}
	if action == Knock {
		shown = hand.Without(shown...)
	}
	return protocol.Effect{Show: hidden(shown)}, q.Allows(action, faceUp(hand[m[1]]))
}

// Shed returns the move that discards a card of the seat's own, or knocks with it.
// It refuses one that is illegal or would be a foul.
func (q Turn) Shed(view protocol.View, action Action, card game.Card) (protocol.Move, error) {
	index := slices.Index(view.Faces(q.Hands[q.Turn]), int(card))
	if index < 0 {
		return nil, fmt.Errorf("%v is not in the hand", card)
	}
	move := protocol.Move{int(action), index}
	_, err := q.Check(move)
	if err == nil && action == Knock {
		err = CheckKnock(q.Known(view, q.Turn) &^ SetOf(card))
	}
	if err != nil {
		return nil, err
	}
	return move, nil
}

// faceUp returns those of the cards that everyone can see.
func faceUp(cards ...protocol.Card) (s Set) {
	for _, c := range cards {
		if face, up := c.Face(); up {
			s |= setOfFaces(face)
		}
	}
	return s
}

// hidden returns the others.
func hidden(cards protocol.Pile) protocol.Pile {
	return slices.DeleteFunc(slices.Clone(cards), func(c protocol.Card) bool { return faceUp(c) != 0 })
}
