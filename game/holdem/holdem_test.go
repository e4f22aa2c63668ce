package holdem_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/internal/pokertest"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// rules has stacks of 100, and blinds of 1 and 2.
func rules(hands int) holdem.Rules { return holdem.Rules(poker.Standard(100, hands)) }

const board = "3c 8d 9h Js 4s"

// dealing stacks the first deck. Seat 0 is at the button's left.
func dealing(t *testing.T, hands ...string) protocoltest.Setup {
	return protocoltest.Setup{Stack: [][]int{pokertest.Deck(t, board, hands...)}}
}

func wantStacks(t *testing.T, r *pokertest.Record, want ...poker.Chips) {
	t.Helper()
	if !slices.Equal(r.Result.Stacks, want) {
		t.Errorf("the stacks are %v, want %v, after:\n%s", r.Result.Stacks, want, r.Story())
	}
}

func TestHeadsUp(t *testing.T) {
	r := pokertest.Play(t, rules(1), dealing(t, "AhAd", "KhKd"), pokertest.Scripts("call call call call", "call call call 10")...)
	r.WantStory(t, `hand 1: seat 1 has the button | seat 1 calls 1 | seat 0 checks |
		flop: 3c 8d 9h | seat 0 checks | seat 1 checks | turn: Js | seat 0 checks | seat 1 checks |
		river: 4s | seat 0 checks | seat 1 bets 10 | seat 0 calls 10 | seat 1 shows Kh Kd | seat 0 shows Ah Ad |
		hand 1: seat 0 wins 24 with one pair, aces`)
	line, err := json.Marshal(r.Results[0])
	if want := `{"hand":1,"button":1,"board":["3c","8d","9h","Js","4s"],"shown":[{"seat":0,"cards":["Ah","Ad"],"rank":"one pair, aces"},` +
		`{"seat":1,"cards":["Kh","Kd"],"rank":"one pair, kings"}],"pots":[{"amount":24,"seats":[0,1],"winners":[{"seat":0,"amount":24}]}],` +
		`"stacks":[112,88],"net":[12,-12]}`; err != nil || string(line) != want {
		t.Errorf("got %s, %v", line, err)
	}
}

func TestSidePotThenABustedSeat(t *testing.T) {
	setup := dealing(t, "2c2d", "5c5d", "6c6d")
	setup.Stack = append(setup.Stack, pokertest.Deck(t, board, "AhAd", "KhKd", "QhQd"))
	r := pokertest.Play(t, rules(3), setup, pokertest.Scripts("fold all", "call fold call", "40 call fold")...)
	r.WantStory(t, `hand 1: seat 2 has the button | seat 2 raises to 40 | seat 0 folds | seat 1 calls 38 |
		flop: 3c 8d 9h | seat 1 folds | hand 1: seat 2 wins 81 |
		hand 2: seat 0 has the button | seat 0 raises to 99, all-in | seat 1 calls 59, all-in | seat 2 calls 97 |
		seat 0 shows Qh Qd | seat 1 shows Ah Ad | seat 2 shows Kh Kd | flop: 3c 8d 9h | turn: Js | river: 4s |
		hand 2: seat 1 wins 180 with one pair, aces; seat 2 wins 78 from side pot 1 with one pair, kings |
		hand 3: seat 2 has the button | seat 2 folds | seat 1 takes back 1 uncalled | hand 3: seat 1 wins 2`)
	wantStacks(t, r, 0, 181, 119)
	if n := r.Count(protocol.Shuffling); n != 3+3+2 {
		t.Errorf("%d shuffles: the busted seat is still awaited", n)
	}
}

func TestTheMatchEndsWithOneSeatLeft(t *testing.T) {
	r := pokertest.Play(t, rules(9), dealing(t, "AhAd", "KhKd"), pokertest.Scripts("", "all")...)
	if wantStacks(t, r, 200, 0); r.Result.Hands != 1 {
		t.Errorf("%d hands", r.Result.Hands)
	}
}

func TestTheSmallBlindIsDeadAfterTheBigBlindLeaves(t *testing.T) {
	folds := strings.Repeat("fold ", 5)
	straddled := rules(5)
	straddled.Ante, straddled.Straddle = 1, 4
	r := pokertest.Play(t, straddled, protocoltest.Setup{}, pokertest.Scripts(folds, "leave", folds, folds)...)
	var got []string
	for _, u := range r.Updates {
		if u.Kind == poker.Began {
			seats := u.State.Seats
			got = append(got, fmt.Sprint(u.Seat, ":", seats[0].Staked, seats[1].Staked, seats[2].Staked, seats[3].Staked))
		}
	}
	if want := []string{"3:2 3 5 1", "0:1 0 3 5", "0:5 0 2 3", "2:3 0 5 2", "3:2 0 3 5"}; !slices.Equal(got, want) {
		t.Errorf("buttons and stakes are %q", got)
	}
}

func TestAMuckedHandStaysSecret(t *testing.T) {
	r := pokertest.Play(t, rules(1), dealing(t, "AhAd", "7c2d"), pokertest.Scripts("", "call call call call muck")...)
	wantStacks(t, r, 102, 98)
	mucked := r.Results[0].State.Seats[1]
	if r.Verdict != protocol.VerdictComplete || mucked.Status != poker.Mucked || strings.Contains(r.Story(), "7c") {
		t.Errorf("%s after:\n%s", r.Verdict, r.Story())
	}
	if faces := r.View.Faces(mucked.Cards); !slices.Equal(faces, []int{protocol.Unknown, protocol.Unknown}) {
		t.Errorf("a spectator sees %v", faces)
	}
	if last := r.Steps[len(r.Steps)-1]; last.Seat != 1 || last.Action != protocol.Answering {
		t.Errorf("the muck is followed by %v", last)
	}
}

func TestTheLastHandLeftNeedNotShow(t *testing.T) {
	r := pokertest.Play(t, rules(1), dealing(t, "AhAd", "7c2d"), pokertest.Scripts("call call call call muck", "")...)
	if wantStacks(t, r, 98, 102); r.Results[0].Shown != nil {
		t.Errorf("shown: %v", r.Results[0].Shown)
	}
}

func TestLeavingAtTheShowdownIsNoMuck(t *testing.T) {
	r := pokertest.Play(t, rules(1), dealing(t, "AhAd", "7c2d"), pokertest.Scripts("call call call call leave", "")...)
	if !strings.HasSuffix(r.Story(), "seat 0 forfeits 2\nhand 1: seat 1 wins 4\n") {
		t.Error(r.Story())
	}
}

func TestAHandWonByAFoldHasNoShowdown(t *testing.T) {
	r := pokertest.Play(t, rules(1), protocoltest.Setup{}, pokertest.Scripts("", "fold")...)
	if street := r.Results[0].State.Street; street != holdem.Preflop {
		t.Errorf("it ended in the %s", street)
	}
}

func TestNobodyMucksAgainstAnAllIn(t *testing.T) {
	r := pokertest.Play(t, rules(1), dealing(t, "AhAd", "7c2d"), pokertest.Scripts("call call call all muck", "call call call call muck")...)
	if wantStacks(t, r, 200, 0); len(r.Results[0].Shown) != 2 {
		t.Errorf("shown: %v", r.Results[0].Shown)
	}
}

func TestAFoldReleasesTheComingBoardAndNoMore(t *testing.T) {
	var released []int
	folder := func(script string) protocol.Player {
		player := pokertest.Script(script)
		return protocol.PlayerFunc(func(ctx context.Context, view protocol.View, q protocol.Question) (protocol.Move, error) {
			move, err := player.Move(ctx, view, q)
			if effect, _ := q.Check(move); effect.Withdraw {
				released = append(released, len(effect.Release))
			}
			return move, err
		})
	}
	pokertest.Play(t, rules(1), protocoltest.Setup{}, folder("call fold"), folder("call call fold"), folder("fold"), folder("call call fold"), folder(""))
	// The last fold ends the hand, and so releases nothing.
	if !slices.Equal(released, []int{5, 2, 1, 0}) {
		t.Errorf("the folds released %v cards", released)
	}
}

// The log is made under a big blind of 2, but its terms say 10.
func TestAuditCatchesARaiseThatTheTermsForbid(t *testing.T) {
	config, err := holdem.Rules(poker.Standard(1000, 1)).Config(protocol.Config{Seats: 2})
	pokertest.Must(t, err)
	var log protocoltest.Recording
	room := protocol.Room{Seats: []protocol.Seat{{Player: pokertest.Script("fold")}, {Player: pokertest.Script("15")}}, Record: log.Record}
	_, err = protocoltest.Run(t.Context(), protocoltest.Setup{Config: config, Room: room, Seed: "lax"}, rules(1).Play)
	pokertest.Must(t, err)
	r, _ := pokertest.Audit(t, log.Replay(), holdem.Parse) // the verdict says all
	if r.Verdict != protocol.VerdictCheated || r.Out[0].Seat != 1 || !errors.Is(r.Out[0], protocol.ErrIllegalMove) {
		t.Errorf("%s: %v", r.Verdict, r.Out)
	}
}

func TestTenSeatsWithTheLargestStacks(t *testing.T) {
	players := pokertest.Scripts("", "", "all", "", "", "", "", "", "", "")
	r := pokertest.Play(t, holdem.Rules(poker.Standard(poker.MaxStack, 1)), protocoltest.Setup{}, players...)
	if pots := r.Results[0].Pots; len(pots) != 1 || pots[0].Amount != 10*poker.MaxStack {
		t.Errorf("the pots are %v", pots)
	}
	if _, err := rules(1).Config(protocol.Config{Seats: 11}); err == nil {
		t.Error("eleven may play")
	}
}

func TestGoldenLog(t *testing.T) {
	pokertest.CheckGolden(t, "testdata/v1", holdem.Parse)
}

// Every seat proves its own steps and verifies the others'. Busted bots would make
// hands cheaper, so each match is short.
func BenchmarkSixBots(b *testing.B) {
	const seats, hands = 6, 10
	rules := holdem.Rules(poker.Standard(1000, hands))
	config, err := rules.Config(protocol.Config{Seats: seats})
	pokertest.Must(b, err)
	full := 0
	room := protocol.Room{Player: holdem.Bot{}, Seats: make([]protocol.Seat, 1)}
	room.Seats[0].Observer = func(_ protocol.View, event protocol.Event) {
		absent := func(s poker.Seat) bool { return s.Status == poker.Absent }
		if result, ok := event.(poker.Result); ok && !slices.ContainsFunc(result.State.Seats, absent) {
			full++
		}
	}
	for b.Loop() {
		_, err := protocol.Local(b.Context(), config, room, rules.Play)
		pokertest.Must(b, err)
	}
	b.ReportMetric(float64(full)/b.Elapsed().Seconds(), "hands/s") // only those dealt to all six count
}
