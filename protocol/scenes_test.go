package protocol_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"

	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// A scene is a short game around one operation, for three seats and eight cards. It begins
// with two face-up cards dealt to each seat, which costs few messages.
type scene func(ctx context.Context, t *Table, hands []Pile) (any, error)

func (s scene) game(ctx context.Context, t *Table) (any, error) {
	hands, err := t.Deal(ctx, must(t.NewDeck(8))[:6], To(0, 1, 2))
	if err != nil || len(t.InHand()) < 3 {
		return nil, err
	}
	result, err := s(ctx, t, hands)
	if IsFault(err) {
		return "a fault", nil
	}
	return result, err
}

// beforeScene is how many messages each seat has sent when a scene begins.
const beforeScene = 3

var evens = []int{0, 2, 4, 6}

// proving is a question whose every answer shows a card, and proves a count of the hand.
func proving(hand Pile, is int) Question {
	return doing{Show: hand[:1], Prove: func([]int) ([]Count, error) { return []Count{{Cards: hand, Faces: evens, Is: is}}, nil }}
}

var scenes = map[string]scene{
	"AskAll": func(ctx context.Context, t *Table, _ []Pile) (any, error) {
		return t.AskAll(ctx, t.InHand(), func(int) Question { return Choice{Options: []string{"a", "b", "c", "d"}} })
	},
	"AskAll with effects": func(ctx context.Context, t *Table, hands []Pile) (any, error) {
		moves, err := t.AskAll(ctx, t.InHand(), func(seat int) Question { return proving(hands[seat], 1) })
		return []any{moves, slices.Concat(hands...).Faces()}, err
	},
	"AskAll of secret picks": func(ctx context.Context, t *Table, hands []Pile) (any, error) {
		return t.AskAll(ctx, t.InHand(), func(seat int) Question { return Pick{From: hands[seat], Min: seat % 2, Max: 1 + seat%2} })
	},
	"a secret pick": func(ctx context.Context, t *Table, hands []Pile) (any, error) {
		if _, err := t.Ask(ctx, 1, Pick{From: hands[1], Min: 1, Max: 1}); err != nil {
			return nil, err
		}
		return t.Show(ctx, 1, hands[1])
	},
	"a move with a count": func(ctx context.Context, t *Table, hands []Pile) (any, error) {
		return t.Ask(ctx, 1, proving(hands[1], 1))
	},
	"Roll": func(ctx context.Context, t *Table, _ []Pile) (any, error) { return t.Roll(ctx, 4, 20) },
	"hidden dice": func(ctx context.Context, t *Table, _ []Pile) (any, error) {
		return t.ShowDice(ctx, slices.Concat(must(t.RollHidden(ctx, []int{1, 2, 1}, 20))...))
	},
	"Count of a hand": func(ctx context.Context, t *Table, hands []Pile) (any, error) { return t.Count(ctx, hands[1], evens) },
	"Count of a ballot": func(ctx context.Context, t *Table, hands []Pile) (any, error) {
		return t.Count(ctx, Pile{hands[0][0], hands[1][0], hands[2][0]}, evens)
	},
	"PeekAll": func(ctx context.Context, t *Table, hands []Pile) (any, error) {
		return nil, t.PeekAll(ctx, []Pile{hands[1], hands[2], hands[1]})
	},
	"PassAll": func(ctx context.Context, t *Table, hands []Pile) (any, error) {
		return nil, t.PassAll(ctx, hands, func(from int) int { return (from + 1) % 3 })
	},
	"PeekOne": func(ctx context.Context, t *Table, hands []Pile) (any, error) {
		return nil, t.PeekOne(ctx, 1, "Whose?", Pile{hands[0][0], hands[2][0]})
	},
}

// A fickle player gives another answer each time that it is asked. So a seat that asked again
// after a restart, or lost its move, would change the result.
type fickle struct{ asked atomic.Int32 }

func (p *fickle) Move(_ context.Context, _ View, question Question) (Move, error) {
	n := int(p.asked.Add(1))
	switch q := question.(type) {
	case Choice:
		return Move{n % len(q.Options)}, nil
	case Pick:
		return Move{n % len(q.From)}, nil
	}
	return Move{n}, nil
}

// tableKinds are the tables that every operation must work at.
var tableKinds = map[string]Config{"together": {}, "in turn": {Dealing: InTurn}, "showdown": {Mode: Showdown}}

func sceneTable(kind Config, faults ...fault) setup {
	kind.Seats, kind.Cards = 3, 8
	return setup{Config: kind, Seed: "test", Faults: faults, Room: Room{Seats: []Seat{{Player: &fickle{}}, {Player: &fickle{}}, {Player: &fickle{}}}}}
}

// eachMessage calls try for each message of seat 1 in each scene, with the run that has no
// fault. Unless tests are long, tables that deal in turn get only every third.
func eachMessage(t *testing.T, try func(t *testing.T, kind Config, game Game[any], after int, clean Outcome[any])) {
	for name, scene := range scenes {
		for kindName, kind := range tableKinds {
			t.Run(name+"/"+kindName, func(t *testing.T) {
				s, sent := sceneTable(kind), 1
				s.Auditor = func(_ View, event Event) {
					if step, ok := event.(Step); ok && step.Seat == 1 && step.Action != Revealing {
						sent++
					}
				}
				game := script(func(ctx context.Context, t *Table) any { return must(scene.game(ctx, t)) })
				clean, _ := run(t, s, game)
				wantReport(t, clean.Audit.Report, VerdictComplete, "[]")
				if sent == beforeScene {
					t.Fatal("seat 1 has no part in the scene")
				}
				step := 1
				if kindName != "together" {
					step = scaled(3, 1)
				}
				for after := sent - 1; after >= beforeScene; after -= step {
					try(t, kind, game, after, clean.Audit)
				}
			})
		}
	}
}

func TestEachOperationResumesAtEveryMessage(t *testing.T) {
	eachMessage(t, func(t *testing.T, kind Config, game Game[any], after int, clean Outcome[any]) {
		for _, restart := range []protocoltest.Kind{protocoltest.Restart, protocoltest.RestartSent} {
			s := sceneTable(kind, fault{Seat: 1, Kind: restart, After: after})
			got, _ := run(t, s, game)
			if asked := s.Room.Seats[1].Player.(*fickle).asked.Load(); got.Audit.Head != clean.Head || asked > 1 {
				t.Errorf("%s after %d: asked %d times, with the result %v, not %v", restart, after, asked, got.Audit.Result, clean.Result)
			}
		}
	})
}

func TestEachOperationBlamesOnlyTheSeatThatFails(t *testing.T) {
	eachMessage(t, func(t *testing.T, kind Config, game Game[any], after int, _ Outcome[any]) {
		for failure, out := range map[protocoltest.Kind]string{protocoltest.Vanish: "[1 timed-out]", protocoltest.Garble: "[1 cheated]"} {
			got, err := protocoltest.Run(t.Context(), sceneTable(kind, fault{Seat: 1, Kind: failure, After: after}), game)
			voided := kind.Mode == Showdown && errors.Is(err, ErrUnrecoverable) // since the seat kept its keys
			if err != nil && !voided || outs(got.Audit.Report) != out {
				t.Errorf("%s after %d: %v, with %v out", failure, after, err, got.Audit.Out)
			}
		}
	})
}

// Every byte of these messages is checked, but for a commitment's, which its opening is
// checked against.
func TestEachOperationCatchesAChangedByte(t *testing.T) {
	eachMessage(t, func(t *testing.T, kind Config, game Game[any], after int, _ Outcome[any]) {
		if kind.Mode == Showdown || kind.Dealing == InTurn && !*long {
			return
		}
		kind.Seats, kind.Cards = 3, 8
		for _, change := range []func([]byte) []byte{
			func(body []byte) []byte { body[len(body)-1] ^= 1; return body },
			func(body []byte) []byte { return body[:3] },
		} {
			outcomes, errs, _ := playTapped(t, kind, game, func(seat int, log *tapped, s *Seat) {
				s.Player = &fickle{}
				if seat == 1 {
					log.rig.Garble = onMessage(after, change)
				}
			})
			// A seat's own table does not open a commitment that it did not make.
			unopened := outs(outcomes[0].Report) == "[1 timed-out]" && errors.Is(errs[1], ErrRewound)
			if errs[0] != nil || outs(outcomes[0].Report) != "[1 cheated]" && !unopened {
				t.Errorf("after %d: %v, with %v out", after, errs[0], outcomes[0].Out)
			}
		}
	})
}

// onMessage changes the body of the move that a seat makes after sending so many messages.
func onMessage(after int, change func([]byte) []byte) func([]byte) []byte {
	sent := 0 // the join has no body to change
	return func(body []byte) []byte {
		if sent++; sent == after {
			return change(body)
		}
		return body
	}
}

func TestEachOperationCatchesAFalseCard(t *testing.T) {
	for name, cheat := range map[string]protocoltest.Kind{
		"AskAll of secret picks": protocoltest.ForeignCard, "a secret pick": protocoltest.DuplicateCard,
		"AskAll with effects": protocoltest.BadStrip, "a move with a count": protocoltest.ForeignCard,
		"Count of a hand": protocoltest.ForeignCard, "Count of a ballot": protocoltest.ForeignCard,
		"PeekAll": protocoltest.BadStrip, "PassAll": protocoltest.BadStrip, "PeekOne": protocoltest.DuplicateCard,
	} {
		for kindName, kind := range tableKinds {
			got, err := protocoltest.Run(t.Context(), sceneTable(kind, fault{Seat: 1, Kind: cheat, After: beforeScene}), scenes[name].game)
			if err != nil && !errors.Is(err, ErrUnrecoverable) || outs(got.Audit.Report) != "[1 cheated]" {
				t.Errorf("%s, %s: %v, with %v out", name, kindName, err, got.Audit.Out)
			}
		}
	}
}

func TestVersion1RefusesRoundsOfSeveralSeats(t *testing.T) {
	for name, scene := range scenes {
		s := sceneTable(Config{Version: 1})
		_, err := protocoltest.Run(t.Context(), s, script(func(ctx context.Context, t *Table) any { return must(scene.game(ctx, t)) }))
		inTurn := slices.Contains([]string{"a secret pick", "a move with a count", "PeekOne"}, name)
		if inTurn != (err == nil) || !inTurn && !errors.Is(err, ErrRefused) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// A mirror is an event with which a cheat's copy of a game finds out that it is the cheat's.
type mirror struct{ seat *int }

func (mirror) String() string { return "mirror" }

func seatOf(t *Table) (seat int) {
	t.Tell(mirror{&seat})
	return seat
}

// playCheating runs a game that may call seatOf, and returns how it ended for seat 0.
func playCheating[R any](t *testing.T, config Config, player Player, play func(context.Context, *Table) R) Outcome[R] {
	t.Helper()
	outcomes, errs, _ := playTapped(t, config, script(play), func(_ int, _ *tapped, s *Seat) {
		s.Player = player
		s.Observer = func(view View, event Event) {
			if m, ok := event.(mirror); ok {
				*m.seat = view.Seat()
			}
		}
	})
	if errs[0] != nil {
		t.Fatal(errs[0])
	}
	return outcomes[0]
}

func answering(move ...int) Player { return everyoneAnswers(1, move...).Seats[0].Player }

// A mark is an event at the start or the end of what is measured.
type mark string

func (m mark) String() string { return string(m) }

// roundsBetweenMarks returns how many heads the seats sign over between a game's two marks.
// Each is one round trip.
func roundsBetweenMarks[R any](t *testing.T, s setup, game Game[R]) int {
	t.Helper()
	var steps []int
	marks := 0
	s.Auditor = func(_ View, event Event) {
		if _, ok := event.(mark); ok {
			marks++
		} else if step, ok := event.(Step); ok && marks == 1 {
			steps = append(steps, step.Number)
		}
	}
	_, log := run(t, s, game)
	var heads [][32]byte // by step
	for _, entry := range log {
		messages := depositsOf(entry)
		if entry.Mark == 0 {
			messages = [][]byte{entry.Data}
		}
		for _, data := range messages {
			heads = append(heads, parse(data).Head)
		}
	}
	return len(slices.Compact(heads[steps[0] : steps[len(steps)-1]+1]))
}

func TestRoundTrips(t *testing.T) {
	const seats = 6
	left := func(from int) int { return (from + 1) % seats }
	for name, test := range map[string]struct {
		want int
		play func(context.Context, *Table, []Pile, Pile)
	}{
		"30 hidden dice": {2, func(ctx context.Context, t *Table, _ []Pile, _ Pile) {
			must(t.RollHidden(ctx, slices.Repeat([]int{5}, seats), 6))
		}},
		"1000 public dice": {2, func(ctx context.Context, t *Table, _ []Pile, _ Pile) { must(t.Roll(ctx, 1000, 6)) }},
		"showing a card each": {2, func(ctx context.Context, t *Table, hands []Pile, _ Pile) {
			must(t.AskAll(ctx, t.InHand(), func(seat int) Question { return Pick{From: hands[seat], Min: 1, Max: 1, Show: true} }))
		}},
		"a secret pick each": {1, func(ctx context.Context, t *Table, hands []Pile, _ Pile) {
			must(t.AskAll(ctx, t.InHand(), func(seat int) Question { return Pick{From: hands[seat], Min: 1, Max: 1} }))
		}},
		"a pass each":       {2, func(ctx context.Context, t *Table, hands []Pile, _ Pile) { check(t.PassAll(ctx, hands, left)) }},
		"a count of a hand": {1, func(ctx context.Context, t *Table, hands []Pile, _ Pile) { must(t.Count(ctx, hands[0], evens)) }},
		"a count of the stock": {seats + 1, func(ctx context.Context, t *Table, _ []Pile, stock Pile) {
			must(t.Count(ctx, stock, []int{12}))
		}},
		"a peek by all": {seats + 2, func(ctx context.Context, t *Table, _ []Pile, stock Pile) {
			check(t.PeekAll(ctx, slices.Repeat([]Pile{stock}, seats)))
		}},
	} {
		got := roundsBetweenMarks(t, table(seats, 14), script(func(ctx context.Context, t *Table) string {
			deck := must(t.NewDeck(14))
			hands, stock := must(t.Deal(ctx, deck.Take(2*seats), RoundRobin)), must(t.Reshuffle(ctx, deck))
			t.Tell(mark("start"))
			test.play(ctx, t, hands, stock)
			t.Tell(mark("end"))
			return fmt.Sprint(t.InHand())
		}))
		if got != test.want {
			t.Errorf("%s takes %d round trips, want %d", name, got, test.want)
		}
	}
}
