package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

const sides = 6

var dice = game.Option{Name: "dice", Help: "How many each player starts with.", Min: 1, Max: 10, Default: 5}

// A winner is the last seat that has dice, or protocol.Nobody.
type winner int

func (w winner) String() string {
	if w == protocol.Nobody {
		return "nobody is left"
	}
	return fmt.Sprintf("seat %d wins the game", int(w))
}

// liarsDice plays rounds until one seat is left. The loser of each gives up a die and
// begins the next. A seat that goes out of the table loses all its dice.
func liarsDice(ctx context.Context, t *protocol.Table) (winner, error) {
	state := struct {
		Dice  []int
		First int
	}{Dice: slices.Repeat([]int{dice.At(t)}, t.Seats())}
	for {
		if err := t.Checkpoint(ctx, &state); err != nil {
			return protocol.Nobody, err
		}
		playing := slices.DeleteFunc(t.InHand(), func(seat int) bool { return state.Dice[seat] == 0 })
		if len(playing) < 2 {
			return winner(append(playing, protocol.Nobody)[0]), nil
		}
		if err := t.BeginHand(playing...); err != nil {
			return protocol.Nobody, err
		}
		loser, err := round(ctx, t, state.Dice, state.First)
		switch {
		case err == nil:
			state.Dice[loser]--
			state.First = loser
			t.Tell(view.HandOver(fmt.Sprintf("seat %d loses a die, and has %d left", loser, state.Dice[loser])))
		case protocol.FromLog(err):
			t.Tell(view.HandOver("the round is void"))
		default:
			return protocol.Nobody, err
		}
		if err := t.EndHand(ctx); err != nil {
			return protocol.Nobody, err
		}
	}
}

// round has the seats bid in turn, until one calls the last bid a lie. It returns the loser.
// If a seat goes out, its dice are gone and the bids mean nothing, so round returns that fault.
func round(ctx context.Context, t *protocol.Table, counts []int, first int) (loser int, err error) {
	cups, err := t.RollHidden(ctx, counts, sides)
	if err != nil {
		return 0, err
	}
	if len(t.InHand()) < 2 {
		return 0, protocol.ErrUnrecoverable
	}
	all := slices.Concat(cups...)
	question, bidder := turn{Dice: len(all)}, protocol.Nobody
	for seat := first; ; seat = (seat + 1) % t.Seats() {
		if len(cups[seat]) == 0 {
			continue
		}
		move, err := t.Ask(ctx, seat, question)
		if err != nil {
			return 0, err
		}
		if len(move) == 0 {
			t.Tell(protocol.Note(fmt.Sprintf("seat %d calls it a lie", seat)))
			return settle(ctx, t, all, question.Bid, bidder, seat)
		}
		question.Bid, bidder = bid{move[0], move[1]}, seat
		t.Tell(protocol.Note(fmt.Sprintf("seat %d bids %v", seat, question.Bid)))
	}
}

func settle(ctx context.Context, t *protocol.Table, all []protocol.Die, last bid, bidder, caller int) (loser int, err error) {
	values, err := t.ShowDice(ctx, all)
	if err != nil {
		return 0, err
	}
	found := bid{count(values, last.Face), last.Face}
	t.Tell(protocol.Note(fmt.Sprintf("the dice show %v", found)))
	if found.Count >= last.Count {
		return caller, nil
	}
	return bidder, nil
}

func count(values []int, face int) int {
	return len(slices.DeleteFunc(slices.Clone(values), func(value int) bool { return value != face }))
}

// A bid says that at least Count of all the dice show Face. The zero bid is none.
type bid struct{ Count, Face int }

func (b bid) String() string { return fmt.Sprintf("%d × %s", b.Count, faceNames[b.Face]) }

var faceNames = [1 + sides]string{1: "one", "two", "three", "four", "five", "six"}

// least returns the lowest count at which a bid of this face beats b.
func (b bid) least(face int) int {
	if face > b.Face && b.Count > 0 {
		return b.Count
	}
	return b.Count + 1
}

// A turn asks for a higher bid, as a count and a face, or an empty move to call the last one.
type turn struct {
	Bid  bid
	Dice int
}

func (q turn) Check(m protocol.Move) (protocol.Effect, error) {
	calls := len(m) == 0 && q.Bid.Count > 0
	raises := len(m) == 2 && m[1] >= 1 && m[1] <= sides && m[0] >= q.Bid.least(m[1]) && m[0] <= q.Dice
	if !calls && !raises {
		return protocol.Effect{}, errors.New("bid more dice, or as many of a higher face, or call a bid")
	}
	return protocol.Effect{}, nil
}
