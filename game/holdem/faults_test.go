package holdem_test

import (
	"slices"
	"testing"

	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/internal/pokertest"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// How many messages a seat that only calls has sent at each point.
const (
	seated   = 2 // its join and its confirmation
	shuffled = 3
	dealt    = 5 // its seals, and the key of the first
	actedPre = 6
	flopped  = 7
)

func failing(setup protocoltest.Setup, seat int, kind protocoltest.Kind, after int) protocoltest.Setup {
	setup.Faults = append(setup.Faults, protocoltest.Fault{Seat: seat, Kind: kind, After: after})
	return setup
}

func TestAFoldedSeatMayGoOffline(t *testing.T) {
	setup := failing(protocoltest.Setup{}, 2, protocoltest.Vanish, actedPre)
	r, neverAwaited := pokertest.Try(t, rules(1), setup, pokertest.Scripts("", "", "fold", "", "", "")...)
	if neverAwaited == nil || len(r.Results[0].Board) != 5 || r.Verdict != protocol.VerdictComplete || r.Count(protocol.Recovering) != 0 {
		t.Errorf("%s with %d recovery steps, after:\n%s", r.Verdict, r.Count(protocol.Recovering), r.Story())
	}
}

func TestSilenceAfterTheFlop(t *testing.T) {
	setup := failing(dealing(t, "AhAd", "KhKd", "QhQd", "7c2d"), 1, protocoltest.Vanish, flopped+2) // with its two steps for the next deck
	r := pokertest.Play(t, rules(2), setup, pokertest.Scripts("", "", "10", "fold")...)
	first := r.Results[0]
	if len(r.Out) != 1 || r.Out[0].Seat != 1 || r.Out[0].Cause != protocol.TimedOut || r.Count(protocol.Recovering) == 0 {
		t.Fatalf("out: %v", r.Out)
	}
	if first.Void != "" || len(first.Board) != 5 || !slices.Equal(first.Board[:3], pokertest.Cards(t, board)[:3]) ||
		first.Pots[0].Amount != 30 || first.Net[1] != -10 || !slices.Equal(first.Forfeited, []int{1}) {
		t.Errorf("the hand went:\n%s", r.Story())
	}
	if len(first.Shown) != 2 || !slices.Equal(slices.Concat(first.Shown[0].Cards, first.Shown[1].Cards), pokertest.Cards(t, "AhAd QhQd")) {
		t.Errorf("the others show %v", first.Shown)
	}
	if next := r.Results[1].State.Seats[1]; next.Status != poker.Absent || next.Stack != 90 {
		t.Errorf("in the next hand the seat is %+v", next)
	}
}

func TestARestartChangesNothing(t *testing.T) {
	play := func(setup protocoltest.Setup) *pokertest.Record {
		return pokertest.Play(t, rules(1), setup, pokertest.Scripts("", "call 9", "6")...)
	}
	want := play(protocoltest.Setup{})
	for _, kind := range []protocoltest.Kind{protocoltest.Restart, protocoltest.RestartSent} {
		if got := play(failing(protocoltest.Setup{}, 1, kind, flopped)); got.Story() != want.Story() || got.Head != want.Head {
			t.Errorf("%s:\n%s\nwant:\n%s", kind, got.Story(), want.Story())
		}
	}
}

func TestASeatThatSpoilsTheShuffleLosesItsBlind(t *testing.T) {
	r := pokertest.Play(t, rules(5), failing(protocoltest.Setup{}, 0, protocoltest.DuplicateCard, seated), pokertest.Scripts("", "")...)
	r.WantStory(t, "hand 1: seat 1 has the button | seat 0 forfeits 2 | hand 1: seat 1 wins 3")
	wantStacks(t, r, 98, 102)
}

func TestAnAllInSeatThatVanishesBeforeItShowsLoses(t *testing.T) {
	setup := failing(dealing(t, "KhKd", "QhQd", "AhAd"), 2, protocoltest.Vanish, actedPre)
	r := pokertest.Play(t, rules(1), setup, pokertest.Scripts("", "fold", "all")...)
	wantStacks(t, r, 202, 98, 0)
}

func TestAnUnrecoverableHandIsSettled(t *testing.T) {
	setup := failing(protocoltest.Setup{Config: protocol.Config{Mode: protocol.Showdown, Version: 1}}, 2, protocoltest.Vanish, flopped-1) // with no seal
	r := pokertest.Play(t, rules(1), setup, pokertest.Scripts("call 20", "fold", "11", "")...)
	// Seat 2's 11 go to the live seats, and the folded big blind goes back.
	if wantStacks(t, r, 106, 100, 89, 105); r.Results[0].Void == "" {
		t.Error("the hand is not void")
	}
}

func TestShowdownModeVoidsAHandWithACheat(t *testing.T) {
	setup := failing(protocoltest.Setup{Config: protocol.Config{Mode: protocol.Showdown, Version: 1}}, 1, protocoltest.BadStrip, shuffled)
	r := pokertest.Play(t, rules(1), setup, pokertest.Scripts("", "", "")...)
	if wantStacks(t, r, 101, 98, 101); r.Verdict != protocol.VerdictCheated {
		t.Error(r.Verdict)
	}
}

// Seat 2 is all-in with the best hand, and seat 0 has called.
func TestAShownHandIsNotLostWithAConnection(t *testing.T) {
	setup := failing(dealing(t, "KhKd", "QhQd", "AhAd"), 2, protocoltest.Vanish, actedPre+1)
	r := pokertest.Play(t, rules(1), setup, pokertest.Scripts("", "fold", "all")...)
	if wantStacks(t, r, 0, 98, 202); len(r.Out) != 1 || r.Out[0].Action != protocol.Closing || r.Verdict != protocol.VerdictTimeouts {
		t.Errorf("%s, with %v out", r.Verdict, r.Out)
	}
}

// Seat 1 spoils the round that shows the hands, so the board must be drawn again. Seat
// 2 has shown by then, and does not lose its claim by missing that.
func TestAShownHandKeepsItsClaimThroughARecovery(t *testing.T) {
	setup := failing(dealing(t, "KhKd", "QhQd", "AhAd"), 1, protocoltest.Garble, actedPre)
	setup = failing(setup, 2, protocoltest.Vanish, actedPre+1)
	r := pokertest.Play(t, rules(1), setup, pokertest.Scripts("", "", "all")...)
	result := r.Results[0]
	if !slices.Equal(result.Forfeited, []int{1}) || !slices.Equal(r.Result.Out, []int{1, 2}) || len(result.Shown) != 2 ||
		len(result.Board) != 5 || result.State.Seats[2].Status != poker.Live {
		t.Errorf("with %v out, the hand went:\n%s", r.Out, r.Story())
	}
}

// Dealing in turn, the last seat sees each board card first. It must not be able to
// have one drawn again and still win.
func TestInTurnAShownHandThatVanishesForfeits(t *testing.T) {
	setup := failing(dealing(t, "KhKd", "QhQd", "AhAd"), 2, protocoltest.Vanish, actedPre)
	setup.Config.Dealing = protocol.InTurn
	r := pokertest.Play(t, rules(1), setup, pokertest.Scripts("", "fold", "all")...)
	if wantStacks(t, r, 202, 98, 0); len(r.Results[0].Shown) != 2 {
		t.Errorf("the hand went:\n%s", r.Story())
	}
}

func TestTheLastSeatCannotLeaveOnSeeingTheRiver(t *testing.T) {
	for dealing, wantsOut := range map[protocol.Dealing]bool{protocol.Together: false, protocol.InTurn: true} {
		setup := failing(protocoltest.Setup{Stack: [][]int{pokertest.Deck(t, board, "KhKd", "QhQd", "AhAd")}}, 2, protocoltest.Veto, 0)
		river := int(pokertest.Cards(t, board)[4])
		setup.Config.Dealing, setup.Dislikes = dealing, func(face int) bool { return face == river }
		r := pokertest.Play(t, rules(1), setup, pokertest.Scripts("", "", "")...)
		if redrawn := r.Count(protocol.Recovering) > 0; redrawn != wantsOut || (len(r.Out) > 0) != wantsOut {
			t.Errorf("dealing %v, with %v out:\n%s", dealing, r.Out, r.Story())
		}
	}
}

func TestStandingsNameASeatThatNeverConfirmed(t *testing.T) {
	r := pokertest.Play(t, rules(1), failing(protocoltest.Setup{}, 1, protocoltest.Vanish, 1), pokertest.Scripts("", "", "")...)
	if !slices.Equal(r.Result.Out, []int{1}) {
		t.Errorf("out: %v", r.Result.Out)
	}
}

func TestNewTablesForChipsRefuseShowdownMode(t *testing.T) {
	showdown := protocol.Config{Seats: 2, Mode: protocol.Showdown}
	_, hosting := rules(1).Config(showdown)
	showdown.Version = 1
	terms, err := rules(1).Config(showdown)
	pokertest.Must(t, err)
	terms.Version = 2
	if _, joining := holdem.Parse(terms); hosting == nil || joining == nil {
		t.Errorf("hosting: %v; joining: %v", hosting, joining)
	}
}

// Whichever message a seat crashes at, it comes back from its checkpoint with the deck
// that was being prepared, and the match goes as if nothing had happened.
func TestARestartAtEveryMessageOfAMatch(t *testing.T) {
	play := func(setup protocoltest.Setup) (*pokertest.Record, error) {
		setup.Seed = "restarts"
		return pokertest.Try(t, rules(3), setup, holdem.Bot{}, holdem.Bot{}, holdem.Bot{})
	}
	want, _ := play(protocoltest.Setup{})
	for after := 0; ; after += pokertest.Scale(7, 1) {
		kind := []protocoltest.Kind{protocoltest.Restart, protocoltest.RestartSent}[after%2]
		got, unused := play(failing(protocoltest.Setup{}, 1, kind, after))
		if got.Story() != want.Story() || got.Verdict != protocol.VerdictComplete {
			t.Fatalf("%s after %d messages: %s\n%s\nwant:\n%s", kind, after, got.Verdict, got.Story(), want.Story())
		}
		if unused != nil {
			return
		}
	}
}

func TestADropoutAtEveryStep(t *testing.T) {
	for seat := range 3 {
		for after := seated + pokertest.Scale(seat, 0); after <= dealt+7; after += pokertest.Scale(3, 1) {
			r := pokertest.Play(t, rules(1), failing(protocoltest.Setup{}, seat, protocoltest.Vanish, after), pokertest.Scripts("", "", "")...)
			if result := r.Results[0]; result.Void != "" || len(result.Shown) != 2 || !slices.Equal(result.Forfeited, []int{seat}) || result.Net[seat] > 0 {
				t.Errorf("seat %d after %d messages:\n%s", seat, after, r.Story())
			}
		}
	}
}
