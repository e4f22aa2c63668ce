package gin_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"

	"example.com/mentalpoker/game/gin"
	"example.com/mentalpoker/internal/pokertest"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// erratic is a bot that often makes any legal move, and leaves at the given question.
func erratic(random *rand.Rand, leave int) protocol.Player {
	return protocol.PlayerFunc(func(ctx context.Context, view protocol.View, question protocol.Question) (protocol.Move, error) {
		if leave--; leave == 0 {
			return nil, protocol.ErrLeave
		}
		q := question.(gin.Turn)
		if random.IntN(3) > 0 {
			return gin.Bot{}.Move(ctx, view, q)
		}
		if legal := q.Legal(); q.Phase != gin.Discarding {
			return move(legal[random.IntN(len(legal))]), nil
		}
		choices := (q.Known(view, q.Turn) &^ q.Taken).Cards()
		return q.Shed(view, gin.Discard, choices[random.IntN(len(choices))])
	})
}

func TestRandomMatchesWithDropouts(t *testing.T) {
	// Zero is a seat that leaves, or stays to the end.
	kinds := []protocoltest.Kind{
		"", protocoltest.Vanish, protocoltest.Vanish, protocoltest.Garble,
		protocoltest.BadStrip, protocoltest.DuplicateCard, protocoltest.Restart,
	}
	seen := map[gin.Ending]int{}
	for seed := range pokertest.Scale[uint64](21, 56) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			tb := table{match: gin.Match{Target: 10 + random.IntN(30), Hands: random.IntN(3)}}
			tb.setup.Seed = fmt.Sprint(seed)
			if seed%4 == 3 {
				tb.setup.Config.Mode = protocol.Showdown
			}
			culprit, kind := random.IntN(gin.Seats), kinds[int(seed)%len(kinds)]
			var leave [gin.Seats]int
			if kind == "" {
				leave[culprit] = random.IntN(30)
			} else {
				tb.setup.Faults = []protocoltest.Fault{{Seat: culprit, Kind: kind, After: 1 + random.IntN(1+random.IntN(70))}}
			}
			for seat := range tb.players {
				tb.players[seat] = erratic(rand.New(rand.NewPCG(seed, uint64(1+seat))), leave[seat])
			}
			tb.sweeping = true
			tb.run(t)
			checkCards(t, &tb)
			checkTotals(t, &tb)
			for _, fault := range tb.Out {
				if fault.Seat != culprit || kind == protocoltest.Restart {
					t.Errorf("an honest seat is out: %v", fault)
				}
			}
			for _, scored := range eventsOf[gin.Scored](&tb) {
				seen[scored.Ending]++
			}
		})
	}
	if seen[gin.Void] < 10 || seen[gin.ByKnock] < pokertest.Scale(3, 10) {
		t.Errorf("the matches are too much alike: %v", seen)
	}
}

// checkCards finds each of the 52 cards in one place after every action.
func checkCards(t *testing.T, tb *table) {
	t.Helper()
	for _, a := range eventsOf[gin.Acted](tb) {
		want := [gin.Seats]int{gin.HandSize, gin.HandSize}
		if a.Phase == gin.Discarding {
			want[a.Turn]++
		}
		total := a.Stock + len(a.Discards) + len(a.Hands[0]) + len(a.Hands[1])
		if a.Action == gin.Knock {
			total++
		}
		if total != 52 || want != [...]int{len(a.Hands[0]), len(a.Hands[1])} || a.Stock < 2 {
			t.Fatalf("after %v: %+v", a, a.Position)
		}
	}
}

func checkTotals(t *testing.T, tb *table) {
	t.Helper()
	var totals [gin.Seats]int
	hands := eventsOf[gin.Scored](tb)
	for i, hand := range hands {
		if max(totals[0], totals[1]) >= tb.match.Target || hand.Ending == gin.Void && i != len(hands)-1 {
			t.Errorf("play went on too long: %v", hands)
		}
		if hand.Winner != gin.Nobody {
			totals[hand.Winner] += hand.Points
		}
	}
	r := tb.Result
	if r.Totals != totals || r.Played != len(hands) || r.Forfeit != (len(tb.Out) > 0) {
		t.Errorf("got %+v after %v, with %v out", r, hands, tb.Out)
	}
	if r.Forfeit && r.Winner != gin.Other(tb.Out[0].Seat) || !r.Forfeit && (!tb.match.Over(r.Standing) || r.Winner != r.Leader()) {
		t.Errorf("got %+v, with %v out", r, tb.Out)
	}
}

// Whichever message a seat fails to send, its keys included, the other wins by forfeit.
func TestVanishingAtEveryStep(t *testing.T) {
	// After two passes, seat 0 draws, mixes and knocks, so every kind of step occurs.
	passer := protocol.PlayerFunc(func(ctx context.Context, view protocol.View, q protocol.Question) (protocol.Move, error) {
		if q.(gin.Turn).Phase == gin.Offering {
			return move(gin.Pass), nil
		}
		return gin.Bot{}.Move(ctx, view, q)
	})
	for i := range 2 * gin.Seats {
		seat, mode := i%gin.Seats, []protocol.Mode{protocol.Proved, protocol.Showdown}[i/gin.Seats]
		for after := 1; ; after++ {
			tb := stackedTable(passer, passer)
			tb.setup.Config.Mode, tb.sweeping = mode, true
			tb.setup.Faults = []protocoltest.Fault{{Seat: seat, Kind: protocoltest.Vanish, After: after}}
			if tb.run(t); len(tb.Out) == 0 || tb.Out[0].Action == protocol.Closing {
				if after < 7 {
					t.Errorf("seat %d sent only %d messages", seat, after)
				}
				break
			}
			if checkTotals(t, tb); tb.Result.Totals != [gin.Seats]int{} || tb.Out[0].Cause != protocol.TimedOut {
				t.Errorf("%v, seat %d gone after %d: %+v, %v", mode, seat, after, tb.Result, tb.Out)
			}
		}
	}
}

func TestNothingIsDealtAfterAFalseShuffle(t *testing.T) {
	tb := table{match: gin.Match{Target: 100}}
	tb.setup.Faults = []protocoltest.Fault{{Seat: 1, Kind: protocoltest.DuplicateCard}}
	steps := eventsOf[protocol.Step](tb.run(t))
	if last := steps[len(steps)-1]; last.Action != protocol.Shuffling || tb.Result.Winner != 0 {
		t.Errorf("%v came last, and then %v", last, tb.Result)
	}
}

func TestBothSeatsOut(t *testing.T) {
	tb := table{match: gin.Match{Target: 100}}
	tb.setup.Faults = []protocoltest.Fault{{Seat: 0, Kind: protocoltest.WrongKey}, {Seat: 1, Kind: protocoltest.WrongKey}}
	if r := tb.run(t).Result; len(tb.Out) != 2 || r.Winner != gin.Nobody || !r.Forfeit {
		t.Errorf("got %+v, with %v out", r, tb.Out)
	}
}
