package view_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// A script is a display that keeps its views, and gives its answers in turn.
type script struct {
	views   []view.View
	answers []view.Answer
}

func (s *script) Show(v view.View) { s.views = append(s.views, v) }

func (s *script) Ask(_ context.Context, v view.View) (view.Answer, error) {
	s.Show(v)
	if len(s.answers) == 0 {
		return view.Answer{}, protocol.ErrLeave
	}
	answer := s.answers[0]
	s.answers = s.answers[1:]
	return answer, nil
}

func (s *script) story() (lines []string) {
	for _, v := range s.views {
		for _, line := range v.News {
			lines = append(lines, line.String())
		}
	}
	return lines
}

// play runs a game for two, with the script in seat 0 unless it is nil, and bots elsewhere.
func play(t *testing.T, definition game.Definition, s *script) (result any, err error) {
	t.Helper()
	match, err := definition.New(protocol.Config{}, map[string]string{"players": "2"})
	if err != nil {
		t.Fatal(err)
	}
	room := protocol.Room{Player: match.Bot}
	if s != nil {
		follower := match.Follow(s)
		room.Seats = []protocol.Seat{{Name: "Ann", Player: follower, Observer: follower.Observe}, {Name: "Wren"}}
	}
	outcomes, err := protocol.Local(t.Context(), match.Config, room, match.Play)
	return outcomes[0].Result, err
}

// dealt returns a game with a small deck of its own, whose hands are each played by ask.
func dealt(hands int, ask func(context.Context, *protocol.Table, []protocol.Pile) (protocol.Move, error)) game.Definition {
	definition := game.Define("test", func(ctx context.Context, t *protocol.Table) (move protocol.Move, err error) {
		for range hands {
			stock, err := t.Shuffle(ctx, t.Config().Cards)
			if err != nil {
				return nil, err
			}
			piles, err := t.Deal(ctx, stock.Take(6), protocol.RoundRobin)
			if err == nil {
				move, err = ask(ctx, t, piles)
			}
			if err = errors.Join(err, t.EndHand(ctx)); err != nil {
				return nil, err
			}
		}
		return move, nil
	})
	definition.Deck = slices.Repeat([]view.Card{"Wild"}, 8)
	return definition
}

// notFirst is a Pick with a rule of its own.
type notFirst struct{ protocol.Pick }

func (q notFirst) Check(m protocol.Move) (protocol.Effect, error) {
	if slices.Contains(m, 0) {
		return protocol.Effect{}, errors.New("not the first")
	}
	return q.Pick.Check(m)
}

func pickTwo(ctx context.Context, t *protocol.Table, piles []protocol.Pile) (protocol.Move, error) {
	return t.Ask(ctx, 0, &notFirst{protocol.Pick{From: piles[0], Min: 2, Max: 2}})
}

func TestAWrongAnswerIsAskedAgainUnderItsNumber(t *testing.T) {
	pick := func(cards ...string) view.Answer { return view.Answer{Choose: "pick", Cards: cards} }
	s := &script{answers: []view.Answer{
		{Choose: "fold"}, {Choose: "pick", Amount: new(int64(1))}, {Choose: "pick", Numbers: []int{1}}, pick("Wild#1"),
		pick("Wild#2", "Wild#2"), pick("Wild#2", "Wild"), pick("Wild#1", "Wild#2"), pick("Wild#3", "Wild#2"),
		pick("Wild#2", "Wild#3"),
	}}
	move, err := play(t, dealt(2, pickTwo), s)
	// The order in which the cards were named must not reach the log.
	if err != nil || !reflect.DeepEqual(move, protocol.Move{1, 2}) {
		t.Fatalf("got %v, %v", move, err)
	}
	var got []string
	for _, v := range s.views {
		if q := v.Question; q != nil {
			got = append(got, fmt.Sprint(q.ID, " ", q.Problem))
			if q.Options[0].Move != nil {
				t.Error("a display was given more than data")
			}
		}
	}
	want := []string{
		"1 ", `1 "fold" is not an option now: choose one of pick`, "1 pick takes no amount", "1 pick takes no numbers",
		"1 pick takes 2 cards, not 1", "1 Wild#2 is picked twice", `1 pick cannot take "Wild": pick from Wild#1 Wild#2 Wild#3`,
		"1 not the first", "2 ",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

// Check accepts this pick, but the engine refuses to show another seat's card.
func TestAMoveThatTheTableRefusesIsAskedAgain(t *testing.T) {
	s := &script{answers: []view.Answer{{Choose: "pick", Cards: []string{"??#1"}}, {Choose: "pick"}}}
	_, err := play(t, dealt(1, func(ctx context.Context, t *protocol.Table, piles []protocol.Pile) (protocol.Move, error) {
		return t.Ask(ctx, 0, protocol.Pick{From: piles[1], Max: 2, Show: true})
	}), s)
	again := slices.ContainsFunc(s.views, func(v view.View) bool {
		return v.Question != nil && v.Question.ID == 1 && strings.Contains(v.Question.Problem, "does not hold")
	})
	if err != nil || !again || len(s.answers) > 0 {
		t.Errorf("asked again with the reason: %v; %v", again, err)
	}
}

func TestTheDefaultStory(t *testing.T) {
	s := &script{}
	_, err := play(t, dealt(2, func(ctx context.Context, t *protocol.Table, piles []protocol.Pile) (protocol.Move, error) {
		t.Tell(protocol.Note("seat 1 passes to seat 0, not seat 7\x1b[2J"))
		_, err := t.Show(ctx, 1, piles[1][:1])
		t.Tell(view.HandOver("seat 0 takes seat 1's K♠"))
		return nil, err
	}), s)
	hand := []string{"  Wren passes to Ann, not seat 7 [2J.", "  Wren shows Wild.", "  You take Wren's Ks."}
	want := slices.Concat([]string{"Seat 0 is Ann.", "Seat 1 is Wren.", "Hand 1."}, hand, []string{"Hand 2."}, hand, []string{"  The result is []."})
	if got := s.story(); err != nil || !slices.Equal(got, want) {
		t.Errorf("%v:\n%s", err, strings.Join(got, "\n"))
	}
	if last := s.views[len(s.views)-1]; !last.Done || last.Shuffles != 2 || last.Hand != 2 || len(last.Piles) != 2 {
		t.Errorf("the last view is %+v", last)
	}
}

func TestAViewStaysSmallAndUnchanged(t *testing.T) {
	s := &script{}
	_, err := play(t, game.Define("talk", func(_ context.Context, t *protocol.Table) (struct{}, error) {
		for i := range 1000 {
			t.Tell(protocol.Note(fmt.Sprint(i)))
		}
		return struct{}{}, nil
	}), s)
	if err != nil || len(s.story()) != 1003 {
		t.Fatalf("%d lines, %v", len(s.story()), err)
	}
	for _, v := range s.views {
		if len(v.Story) > 50 || v.Story[len(v.Story)-1] != v.News[len(v.News)-1] {
			t.Fatalf("a view has %d lines, which end with %v and not %v", len(v.Story), v.Story[len(v.Story)-1], v.News)
		}
	}
}

// only accepts one move.
type only protocol.Move

func (q only) Check(m protocol.Move) (protocol.Effect, error) {
	if !slices.Equal(m, protocol.Move(q)) {
		return protocol.Effect{}, errors.New("no")
	}
	return protocol.Effect{}, nil
}

// bid lists its own options.
type bid struct{ only }

func (bid) Offer(*view.Story) view.Question {
	option := view.Option{Name: "bid", Amount: &view.Amount{Min: 1000, Max: 1001}}
	option.Move = func(a view.Answer) (protocol.Move, error) { return protocol.Move{int(*a.Amount)}, nil }
	return view.Question{Options: []view.Option{option}}
}

func TestTheDefaultBotMakesLegalMoves(t *testing.T) {
	_, err := play(t, dealt(5, func(ctx context.Context, t *protocol.Table, piles []protocol.Pile) (protocol.Move, error) {
		var errs []error
		for _, question := range []protocol.Question{
			protocol.Choice{Options: []string{"a", "a", "b"}}, protocol.Pick{From: piles[1], Min: -1, Max: 9}, protocol.Pick{},
			notFirst{protocol.Pick{From: piles[0], Min: 2, Max: 2}}, only{}, only{200}, only{3, 9}, bid{only{1001}},
		} {
			_, err := t.Ask(ctx, 0, question)
			errs = append(errs, err)
		}
		_, err := t.Arrange(ctx, 0, piles[0])
		return nil, errors.Join(append(errs, err)...)
	}), nil)
	if err != nil {
		t.Error(err)
	}
	_, err = play(t, dealt(1, func(ctx context.Context, t *protocol.Table, _ []protocol.Pile) (protocol.Move, error) {
		return t.Ask(ctx, 0, only{1, 2, 3})
	}), nil)
	if err == nil || !strings.Contains(err.Error(), "give that question an Offer method") {
		t.Errorf("with no move that it can find: %v", err)
	}
}
