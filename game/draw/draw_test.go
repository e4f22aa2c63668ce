package draw_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/mentalpoker/game/draw"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/internal/pokertest"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

func oneHand() draw.Rules { return draw.Rules(poker.Standard(100, 1)) }

func TestAHand(t *testing.T) {
	setup := protocoltest.Setup{Stack: [][]int{pokertest.Deck(t, "As 9c 9d 6h", "Ah 7c Ad 2d 3s", "2c 3c 4c 5c 8s", "Kc Kd Kh Ks 2s", "2h 3h 4h 5h Qs")}}
	r := pokertest.Play(t, oneHand(), setup, pokertest.Scripts("call x134 10", "fold", "6 x fold", "call x4")...)
	want := `hand 1: seat 3 has the button
seat 2 raises to 6
seat 3 calls 6
seat 0 calls 5
seat 1 folds
seat 0 draws 3
seat 2 stands pat
seat 3 draws 1
seat 0 bets 10
seat 2 folds
seat 3 calls 10
seat 0 shows Ah Ad As 9c 9d
seat 3 shows 2h 3h 4h 5h 6h
hand 1: seat 3 wins 40 with straight flush, six high
`
	if r.Story() != want {
		t.Errorf("the story is:\n%s", r.Story())
	}
	if strips := r.Count(protocol.Unsealing); strips != 2*4 || r.Count(protocol.Recovering) != 0 {
		t.Errorf("%d strips: the draw should be one deal, with no recovery", strips)
	}
	discards := r.Updates[1].State.Seats[0].Cards.Without(r.Results[0].State.Seats[0].Cards...)
	if faces := r.View.Faces(discards); !slices.Equal(faces, slices.Repeat([]int{protocol.Unknown}, 3)) {
		t.Errorf("a spectator sees the discards %v", faces)
	}
}

func TestAllInSeatsDrawBeforeTheyShow(t *testing.T) {
	setup := protocoltest.Setup{Stack: [][]int{pokertest.Deck(t, "As", "Ah Ad 7c 2d 3s", "Kc Kd Qh Qs 2s")}}
	r := pokertest.Play(t, oneHand(), setup, pokertest.Scripts("call x4", "all x")...)
	if !slices.Equal(r.Result.Stacks, []poker.Chips{200, 0}) {
		t.Error(r.Story())
	}
}

func TestAFoldedSeatIsNotAwaitedAfterTheDraw(t *testing.T) {
	// It has joined, confirmed, shuffled, sealed, unsealed, folded, and sealed and unsealed again.
	setup := protocoltest.Setup{Faults: []protocoltest.Fault{{Seat: 2, Kind: protocoltest.Vanish, After: 8}}}
	if r, neverAwaited := pokertest.Try(t, oneHand(), setup, pokertest.Scripts("call x0", "", "fold")...); neverAwaited == nil || r.Verdict != protocol.VerdictComplete {
		t.Errorf("%s: %v", r.Verdict, r.Out)
	}
}

func allDrawFive(after string) []protocol.Player {
	return pokertest.Scripts(slices.Repeat([]string{"call x01234 " + after}, draw.MaxSeats)...)
}

// The deck is in order, so seat s is dealt the faces below 30 that are s modulo 6.
func TestTheStockRunsOut(t *testing.T) {
	drewDiscards := false
	for seed := range pokertest.Scale(1, 5) {
		r := pokertest.Play(t, oneHand(), protocoltest.Setup{Seed: fmt.Sprint(seed), Stack: [][]int{{0}}}, allDrawFive("")...)
		if n := r.Count(protocol.Shuffling); n != 2*draw.MaxSeats || len(r.Results[0].Shown) != draw.MaxSeats {
			t.Fatalf("%d shuffles in:\n%s", n, r.Story())
		}
		for _, hand := range r.Results[0].Shown {
			for _, c := range hand.Cards {
				discarded := c < 30
				if drewDiscards = drewDiscards || discarded; len(hand.Cards) != 5 || discarded && (hand.Seat < 4 || c%6 >= 4) {
					t.Errorf("seat %d drew %v", hand.Seat, hand.Cards)
				}
			}
		}
	}
	if !drewDiscards {
		t.Error("no discard was dealt again")
	}
}

func TestTheStockJustSuffices(t *testing.T) {
	players := allDrawFive("")
	players[4], players[5] = pokertest.Script("call x01"), pokertest.Script("")
	if r := pokertest.Play(t, oneHand(), protocoltest.Setup{}, players...); r.Count(protocol.Shuffling) != draw.MaxSeats {
		t.Error("22 cards were drawn, and there was a reshuffle")
	}
}

func TestADropoutAtEveryStepOfALongDraw(t *testing.T) {
	var voids, finished int
	for after := 6; after <= 14; after += pokertest.Scale(3, 1) {
		setup := protocoltest.Setup{Faults: []protocoltest.Fault{{Seat: 2, Kind: protocoltest.Vanish, After: after}}}
		result := pokertest.Play(t, oneHand(), setup, allDrawFive("")...).Results[0]
		if result.Void != "" {
			voids++
		} else if len(result.Shown) == 5 {
			finished++
		}
		if result.Net[2] != -2 || result.Void != "" && !slices.Equal(result.Net, []poker.Chips{1, 1, -2, 0, 0, 0}) {
			t.Errorf("after %d messages: %v", after, result)
		}
	}
	if voids == 0 || finished == 0 || voids+finished != pokertest.Scale(3, 9) {
		t.Errorf("%d void and %d finished", voids, finished)
	}
}

func TestTooFewCardsAreLeftToDraw(t *testing.T) {
	var setup protocoltest.Setup
	for seat := range 4 { // each goes just as the reshuffle begins
		setup.Faults = append(setup.Faults, protocoltest.Fault{Seat: seat, Kind: protocoltest.Vanish, After: 9})
	}
	result := pokertest.Play(t, oneHand(), setup, allDrawFive("")...).Results[0]
	if !strings.Contains(result.Void, "too many cards") || !slices.Equal(result.Net, []poker.Chips{-2, -2, -2, -2, 4, 4}) {
		t.Error(result)
	}
}

func TestDiscardsAreChecked(t *testing.T) {
	q := draw.Discard{Cards: make(protocol.Pile, draw.HandSize)}
	for _, m := range []protocol.Move{{5}, {-1}, {1, 1}, {2, 1}, {math.MaxInt32}, {0, 1, 2, 3, 4, 4}} {
		if _, err := q.Check(m); err == nil {
			t.Errorf("%v is accepted", m)
		}
	}
	for _, m := range []protocol.Move{q.Move(), q.Move(4, 0, 2, 1, 3)} {
		if _, err := q.Check(m); err != nil {
			t.Errorf("%v: %v", m, err)
		}
	}
	if _, err := oneHand().Config(protocol.Config{Seats: 7}); err == nil {
		t.Error("seven may play")
	}
}

func TestTheBotsDiscards(t *testing.T) {
	for hand, want := range map[string]string{
		"2c3d4h5s6c": "", "2c3c4c5c9c": "", "2c2d2h9s9c": "",
		"2c2d2h9sKc": "9sKc", "2c2d9h9sKc": "Kc", "2c2d8h9sKc": "8h9sKc",
		"2c5c8cKdJc": "Kd", "5c6d7hKs8c": "Ks", "JcQdKhAs2c": "JcQd2c", "2c5d9hKsJc": "2c5d9h",
	} {
		cards := poker.SetOf(pokertest.Cards(t, hand)...)
		if got := cards &^ (poker.High{}).Keep(cards, 1); got != poker.SetOf(pokertest.Cards(t, want)...) {
			t.Errorf("from %s it discards %v", hand, got.Cards())
		}
	}
}

func TestGoldenLog(t *testing.T) {
	pokertest.CheckGolden(t, "testdata/v1", draw.Parse)
}

// Seat 2 has staked nothing. Were it last, it would see seat 0's draw before deciding to vanish.
func TestInTurnAFoldedSeatStripsTheDrawFirst(t *testing.T) {
	var strippers []int
	setup := protocoltest.Setup{Config: protocol.Config{Seats: 3, Dealing: protocol.InTurn}}
	setup.Auditor = func(_ protocol.View, event protocol.Event) {
		if step, ok := event.(protocol.Step); ok && step.Action == protocol.Stripping {
			strippers = append(strippers, step.Seat)
		}
	}
	for _, player := range pokertest.Scripts("call x0", "", "fold") {
		setup.Room.Seats = append(setup.Room.Seats, protocol.Seat{Player: player})
	}
	if _, err := protocoltest.Run(t.Context(), setup, oneHand().Play); err != nil || !slices.Equal(strippers, []int{0, 1, 2, 2, 1}) {
		t.Errorf("strips by %v: %v", strippers, err)
	}
}

// Seat 0 has gone, so the replacements come from a recovery. Seat 3 has folded, and
// would be the last to strip them.
func TestAfterADropoutAFoldedSeatStillDrawsBlind(t *testing.T) {
	setup := protocoltest.Setup{Faults: []protocoltest.Fault{{Seat: 0, Kind: protocoltest.Vanish, After: 5}}}
	r := pokertest.Play(t, oneHand(), setup, pokertest.Scripts("", "call x0", "call x0", "fold")...)
	recovered := slices.IndexFunc(r.Steps, func(s protocol.Step) bool { return s.Action == protocol.Recovering })
	var unsealers []int
	for _, step := range r.Steps[recovered:] {
		if step.Action == protocol.Stripping {
			t.Errorf("%v: a lock came off outside the held round", step)
		}
		if step.Action == protocol.Unsealing {
			unsealers = append(unsealers, step.Seat)
		}
	}
	if !slices.Equal(unsealers, []int{1, 2, 3}) {
		t.Errorf("the draw was opened by %v", unsealers)
	}
}

func TestStandingsNameASeatThatWentOut(t *testing.T) {
	setup := protocoltest.Setup{Faults: []protocoltest.Fault{{Seat: 2, Kind: protocoltest.Vanish, After: 5}}}
	if r := pokertest.Play(t, oneHand(), setup, pokertest.Scripts("call x0", "", "fold")...); !slices.Equal(r.Result.Out, []int{2}) {
		t.Errorf("out: %v", r.Result.Out)
	}
}
