package view_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// A firstChooser keeps the views that it is asked with, and takes the first card that it may.
type firstChooser struct{ asked []view.View }

func (*firstChooser) Show(view.View) {}

func (c *firstChooser) Ask(_ context.Context, v view.View) (view.Answer, error) {
	c.asked = append(c.asked, v)
	option := v.Question.Options[0]
	if option.Pick == nil {
		return view.Answer{Choose: option.Name}, nil
	}
	return view.Answer{Choose: option.Name, Cards: option.Pick.From[:option.Pick.Min]}, nil
}

// questionsOf plays a game between a person at seat 0 and a bot, on an unshuffled deck.
func questionsOf(t *testing.T, stack [][]int, play func(context.Context, *protocol.Table) (any, error)) []view.View {
	t.Helper()
	match, err := game.Define("test", play).New(protocol.Config{}, map[string]string{"players": "2"})
	if err != nil {
		t.Fatal(err)
	}
	var display firstChooser
	follower := match.Follow(&display)
	room := protocol.Room{Player: match.Bot, Seats: []protocol.Seat{{Player: follower, Observer: follower.Observe}}}
	if _, err := protocoltest.Run(t.Context(), protocoltest.Setup{Config: match.Config, Room: room, Stack: stack}, match.Play); err != nil {
		t.Fatal(err)
	}
	return display.asked
}

func TestTheDefaultViewDrawsDice(t *testing.T) {
	asked := questionsOf(t, nil, func(ctx context.Context, t *protocol.Table) (any, error) {
		cups, err := t.RollHidden(ctx, []int{1, 2}, 1)
		_, showErr := t.ShowDice(ctx, cups[1][1:])
		_, rollErr := t.Roll(ctx, 2, 1)
		_, askErr := t.AskAll(ctx, t.InHand(), func(int) protocol.Question { return protocol.Choice{Options: []string{"go"}} })
		return nil, errors.Join(err, showErr, rollErr, askErr)
	})
	v := asked[0]
	var piles []string
	for _, pile := range slices.Concat(v.Seats[0].Piles, v.Seats[1].Piles, v.Piles) {
		piles = append(piles, fmt.Sprint(pile.Name, " ", pile.Sides, pile.Cards))
	}
	got := fmt.Sprint(piles, v.Story, v.Seats[1].Turn)
	if want := "[dice 1 [1] dice 1 [1 ??] roll 1 [1 1]] [Hand 1.   Seat 1 shows 1.   The roll is 1 1.] true"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// notClubs asks for a card, which must not be a club.
type notClubs struct{ protocol.Pick }

func (q notClubs) Check(m protocol.Move) (protocol.Effect, error) {
	effect, err := q.Pick.Check(m)
	effect.Prove = func(shown []int) ([]protocol.Count, error) {
		if game.Card(shown[0]).Suit() == game.Clubs {
			return nil, errors.New("no clubs")
		}
		return nil, nil
	}
	return effect, err
}

func TestAnOfferLeavesOutWhatTheHiddenCardsForbid(t *testing.T) {
	asked := questionsOf(t, [][]int{{}}, func(ctx context.Context, t *protocol.Table) (any, error) {
		stock, err := t.Shuffle(ctx, 52)
		hands, dealErr := t.Deal(ctx, stock[:2], protocol.To(0))
		_, askErr := t.Ask(ctx, 0, notClubs{protocol.Pick{From: hands[0], Min: 1, Max: 1, Show: true}})
		_, orderErr := t.AskOrder(ctx, 0, protocol.Arrangement{Prompt: "Best first.", Cards: stock[2:4]})
		return nil, errors.Join(err, dealErr, askErr, orderErr)
	})
	q := asked[0].Question
	if got := fmt.Sprint(q.Options[0].Pick.From, q.Cards[0].Refusal, "; ", asked[1].Question.Prompt); got != "[2d]no clubs; Best first." {
		t.Error(got)
	}
}
