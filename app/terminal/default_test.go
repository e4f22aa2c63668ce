package terminal

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// asking returns a game with no view, which deals each seat some cards and then
// lets ask put questions to seat 0.
func asking(cards int, ask func(context.Context, *protocol.Table, []protocol.Pile) (any, error)) game.Definition {
	return game.Define("test", func(ctx context.Context, t *protocol.Table) (string, error) {
		stock, err := t.Shuffle(ctx, t.Config().Cards)
		if err != nil {
			return "", err
		}
		hands, err := t.Deal(ctx, stock.Take(cards*t.Seats()), protocol.RoundRobin)
		if err != nil {
			return "", err
		}
		result, err := ask(ctx, t, hands)
		return fmt.Sprint("it is ", result), err
	})
}

func askOnce(cards int, question func(hands []protocol.Pile) protocol.Question) game.Definition {
	return asking(cards, func(ctx context.Context, t *protocol.Table, hands []protocol.Pile) (any, error) {
		return t.Ask(ctx, 0, question(hands))
	})
}

func highCard() game.Definition {
	return asking(1, func(ctx context.Context, t *protocol.Table, hands []protocol.Pile) (any, error) {
		for _, seat := range t.InHand() {
			_, err := t.Ask(ctx, seat, protocol.Pick{Prompt: "Show it?", From: hands[seat], Max: 1, Show: true})
			if err != nil && !protocol.IsFault(err) {
				return nil, err
			}
		}
		t.Tell(protocol.Note("seat 0 has the last word, and not seat 1"))
		return "over", nil
	})
}

// evenPair is a question that says nothing of its options.
type evenPair struct{}

func (evenPair) Check(m protocol.Move) (protocol.Effect, error) {
	if len(m) != 2 || m[0] != m[1] || m[0]%2 != 0 {
		return protocol.Effect{}, errors.New("name an even number twice")
	}
	return protocol.Effect{}, nil
}

func TestAGameWithNoViewIsPlayable(t *testing.T) {
	shower := protocol.PlayerFunc(func(context.Context, protocol.View, protocol.Question) (protocol.Move, error) {
		return protocol.Move{0}, nil
	})
	f := newFixture(t, highCard(), protocol.Config{}, shower, "players", 3).stack("9c As Kd")
	f.user.types("1 enter")
	f.run()
	f.user.saw("3 shuffles verified", "stock 49", "│9♣│", "Show it?", "[Enter] show none", "[Enter] show 9♣",
		"You show 9♣.", "Bot 1 shows A♠.", "You have the last word, and not Bot 1.", "It is over.")
	f.user.saw("You show 9♣.", "Waiting for Bot 1…", "▶ Bot 2")
	f.spectator.saw("Waiting for Player…", "Player shows 9♣.", "Player has the last word")
}

func TestEveryKindOfQuestion(t *testing.T) {
	choice := func(options ...string) func([]protocol.Pile) protocol.Question {
		return func([]protocol.Pile) protocol.Question { return protocol.Choice{Prompt: "Well?", Options: options} }
	}
	pick := func(seat, least, most int) func([]protocol.Pile) protocol.Question {
		return func(hands []protocol.Pile) protocol.Question {
			return protocol.Pick{From: hands[seat], Min: least, Max: most}
		}
	}
	unknown := func([]protocol.Pile) protocol.Question { return evenPair{} }
	// The deck is in order, so seat 0 holds the clubs and hearts from the twos up.
	for name, test := range map[string]struct {
		cards      int
		question   func([]protocol.Pile) protocol.Question
		keys, want string
		sees       []string
	}{
		"initials":       {1, choice("hit", "stand"), "x s", "[1]", []string{"[h] hit  [s] stand", "Press one of"}},
		"a menu":         {1, choice("stand", "split", "quit"), "left left enter", "[1]", []string{"1 of 3", "▶quit", "[Enter] split"}},
		"equal options":  {1, choice("go", "go"), "down enter", "[1]", []string{"go#2"}},
		"one card":       {3, pick(0, 1, 1), "right enter", "[2]", []string{"▲▲", "pick 3♣"}},
		"a hidden card":  {3, pick(1, 1, 1), "left enter", "[2]", []string{"│░░││░░││░░│"}},
		"too few":        {3, pick(0, 2, 2), "3 enter 1 enter", "[0 1]", []string{"[Enter] pick 2 cards", "Pick takes 2 cards, not 1."}},
		"digits":         {1, choice("0", "1", "2"), "2", "[2]", []string{"[0] 0  [1] 1  [2] 2"}},
		"a large hand":   {13, pick(0, 2, 2), "space left space enter", "[0 11]", []string{"[Space] mark", "▲×"}},
		"too wide a row": {26, pick(0, 1, 1), "left enter", "[25]", []string{"2♣ 3♣ 4♣", "pick A♥"}},
		"listed moves":   {1, unknown, "right enter", "[2 2]", []string{"▶0 0"}},
		"typed numbers": {1, unknown, "left enter x enter 4 0 enter left enter 4 0 space 4 0 enter", "[40 40]",
			[]string{`"x" is not a number`, "Name an even number twice."}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, askOnce(test.cards, test.question), protocol.Config{}, nil, "players", 2).stack("2c")
			f.user.types(test.keys)
			f.run()
			f.user.saw(append(test.sees, "It is "+test.want+".")...)
		})
	}
}

func TestDiceAreToldFromCardsAndWhoHasAnsweredIsNotAwaited(t *testing.T) {
	definition := asking(1, func(ctx context.Context, t *protocol.Table, _ []protocol.Pile) (any, error) {
		if _, err := t.RollHidden(ctx, []int{1, 1, 1}, 6); err != nil {
			return nil, err
		}
		return t.AskAll(ctx, t.InHand(), func(int) protocol.Question { return protocol.Choice{Options: []string{"yes", "no"}} })
	})
	f := newFixture(t, definition, protocol.Config{}, nil, "players", 3)
	f.user.types("y")
	f.run()
	f.user.saw("░░  dice ░░", "         dice\n")
	f.spectator.saw("Waiting for Player, Bot 1, Bot 2…")
	awaitsOne := regexp.MustCompile(`Waiting for (Player|Bot \d)…`)
	if !slices.ContainsFunc(f.spectator.frames, awaitsOne.MatchString) {
		t.Error("the seats that had answered were still awaited")
	}
}

func TestPointsAreShownBesideTheSeats(t *testing.T) {
	f := newFixture(t, asking(1, func(_ context.Context, t *protocol.Table, _ []protocol.Pile) (any, error) {
		t.Tell(view.Points{12, 9})
		return view.Points{12, 9}, nil
	}), protocol.Config{}, nil, "players", 3)
	f.run()
	f.user.saw("points\n", "Bot 1               9 ", "Bot 2               0 ", "It is Player has 12, Bot 1 has 9.")
}

func TestArranging(t *testing.T) {
	definition := asking(3, func(ctx context.Context, t *protocol.Table, hands []protocol.Pile) (any, error) {
		arranged, err := t.Arrange(ctx, 0, hands[0])
		if err != nil {
			return nil, err
		}
		faces, err := t.Open(ctx, arranged)
		return game.Standard().Cards(faces), err
	})
	f := newFixture(t, definition, protocol.Config{}, nil, "players", 2).stack("2c As 3c Ah 4c Ad")
	f.user.types("3 enter")
	f.run()
	f.user.saw("top first", "arrange 4♣ 2♣ 3♣", "It is [4c 2c 3c].")
}

// The views are made here, since such tables would take long to deal.
func TestAnyTableFits(t *testing.T) {
	cards := func(n int, name string) []view.Card { return slices.Repeat([]view.Card{view.Card(name)}, n) }
	for _, seats := range []int{2, 10, 256} {
		for _, size := range []int{0, 5, 13, 300} {
			for _, name := range []string{"As", "a very long name for a card", "龍"} {
				v := view.View{Seat: seats - 1, Table: view.Table{Title: strings.Repeat("title ", 30), HandSize: size, Note: "a note"}}
				v.Piles = []view.Pile{{Name: "stack", Stacked: true, Size: size, Cards: cards(size, name)}, {Name: "row", Cards: cards(size, name)}}
				for seat := range seats {
					v.Seats = append(v.Seats, view.Seat{Name: fmt.Sprint("Player ", seat), Turn: seat == seats/2, Piles: []view.Pile{{Cards: cards(size, name)}}})
				}
				u := newUser(t)
				u.Show(v)
				candidates, names := view.Candidates(cards(size, "??"))
				v.Question = &view.Question{Cards: candidates, Options: []view.Option{{Name: "pick", Pick: &view.Pick{From: names, Max: size}}}}
				u.types("left space 1 enter")
				if _, err := u.Ask(t.Context(), v); err != nil {
					t.Fatal(err)
				}
				u.saw("You", "▶")
			}
		}
	}
}

func TestPlayersAreToldApart(t *testing.T) {
	f := holdemFixture(t, 7, 1000, 1, caller)
	long := strings.Repeat("Alexandria ", 3)
	for seat, name := range []string{"Ann", "Wren", "Wren", "You", long + "A", long + "B", "K♠"} {
		f.Room.Seats[seat].Name = name
	}
	f.user.letters = true
	f.user.types("f")
	f.run()
	f.user.saw("Wren (seat 1)", "Wren (seat 2)", "You (seat 3)", "Alexandria A… (seat 4) calls 10.", "Alexandria A… (seat 5) calls 10.", "♠ calls 10.")
}

func TestTextCannotSteerTheTerminal(t *testing.T) {
	const text = "a\x1b[2J\x1b]0;title\a\r\n\u009b31m\u202ez"
	pile := []view.Pile{{Name: text, Note: text, Cards: []view.Card{text}}}
	counters := []view.Counter{{Name: text, Value: 1}}
	v := view.View{Result: text, Story: []view.Line{{Kind: view.Happening, Text: text}}, Pause: view.Linger}
	v.Notice, v.Table = text, view.Table{Title: text, Stage: text, Note: text, Piles: pile, Counters: counters}
	v.Seats = []view.Seat{{Piles: pile, Counters: counters}, {Name: text, Note: text, Piles: pile, Turn: true}, {Status: text}}
	asked := v
	asked.Question = &view.Question{Title: text, Prompt: text, Problem: text, Options: []view.Option{{Name: text, Keys: []string{text}}}}
	for _, v := range []view.View{v, asked} {
		u := newUser(t)
		u.show(&item{view: v}, u.timerAt)
		if frame := u.render(); strings.Contains(frame, "\x1b[2J") || strings.Contains(frame, "\x1b]") || strings.ContainsAny(frame, "\a\r\u009b\u202e") {
			t.Errorf("%q", frame)
		}
	}
}
