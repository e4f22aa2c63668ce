package poker_test

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/builtin"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

var nights = flag.Int("nights", 3, "how many random nights to play")

const (
	// lastArrival is the entry by which everyone has come.
	lastArrival = 400
	// hangAfter is how many entries may pass with no hand's end. A waiting table ticks.
	hangAfter = 2000
)

// A night is one table with random guests, and what is seen of it.
type night struct {
	*testing.T
	lastDeal atomic.Int64

	mu sync.Mutex
	// seen counts what happened, so that a night in which nothing did cannot pass for a test.
	seen map[string]int
}

func (n *night) count(what string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.seen[what]++
}

// observe checks that a guest knows no card that is not its own or face up.
func (n *night) observe(g *guest, sees protocol.View, event protocol.Event) {
	if _, ends := event.(poker.Result); ends && g.next == len(g.entries) {
		n.lastDeal.Store(int64(g.next))
	}
	if _, happens := event.(poker.Update); !happens || g.forged {
		return
	}
	for _, holding := range sees.Cards() {
		for _, face := range sees.Faces(holding.Cards) {
			if face != protocol.Unknown && holding.Holder != protocol.Everyone && (holding.Holder != sees.Seat() || sees.Seat() == protocol.Spectator) {
				n.Errorf("%s, in seat %d, knows a card of holder %d", g.name, sees.Seat(), holding.Holder)
			}
		}
	}
}

// audit checks that no chip is made or lost, and counts what happens.
func (n *night) audit(match game.Match, entries []protocol.Entry) (protocol.Outcome[any], *view.Ledger) {
	follower := match.Follow(view.ShowFunc(func(v view.View) {
		var total int64
		for _, account := range v.Ledger.Accounts {
			total += account.Net()
		}
		if total != 0 {
			n.Errorf("in hand %d the ledger is out by %d", v.Hand, total)
		}
	}))
	ended := protocol.Memory(1, nil)[0]
	defer ended.Close()
	lobby, err := protocol.Join(n.Context(), &guest{night: n, live: ended, entries: entries}, match.Config)
	if err != nil {
		n.Fatal(err)
	}
	outcome, err := protocol.Watch(n.Context(), lobby, func(sees protocol.View, event protocol.Event) {
		follower.Observe(sees, event)
		switch event := event.(type) {
		case *protocol.Fault:
			n.count(string(event.Cause))
		case protocol.Posted:
			n.count(string(event.Post.Kind))
		case protocol.Seated:
			if follower.Last().Hand > 0 {
				n.count("late")
			}
		case poker.MissedBlinds:
			n.count("missed blinds")
		case poker.Result:
			n.count("hand")
		}
	}, match.Play)
	if err != nil {
		n.Fatal(err)
	}
	return outcome, follower.Last().Ledger
}

func (n *night) play(seed int) {
	dice := rand.New(rand.NewPCG(uint64(seed), 13))
	var games game.Registry
	for _, definition := range builtin.Games() {
		if definition.Open {
			games = append(games, definition)
		}
	}
	definition, people := games[seed*5%len(games)], 12-seed%3*4
	options := map[string]string{"players": fmt.Sprint(3 + seed%3), "start": "2", "hands": "10", "stack": "200", "rise-every": "4"}
	if seed%4 == 2 {
		options["freezeout"], options["start"], options["players"] = "true", "4", "4"
	}
	match, err := definition.New(protocol.Config{Open: true}, options)
	if err != nil {
		n.Fatal(err)
	}

	var entries []protocol.Entry
	logs := protocol.Memory(people, func(entry protocol.Entry) error {
		entries = append(entries, entry)
		return nil
	})
	var guests []*guest
	var attending sync.WaitGroup
	for i, log := range logs {
		g := &guest{night: n, dice: rand.New(rand.NewPCG(uint64(seed), uint64(i))), name: fmt.Sprint("guest ", i), live: log, cheats: math.MaxInt}
		if i > 1 && (options["freezeout"] == "" || i > 3) { // A freezeout takes nobody late.
			g.arrives = dice.IntN(lastArrival * i / people)
		}
		if dice.IntN(4) == 0 {
			g.cheats = g.arrives + dice.IntN(200)
		}
		guests = append(guests, g)
		attending.Go(func() { g.attend(n.Context(), match, i == 0) })
	}
	attending.Wait()
	guests = slices.DeleteFunc(guests, func(g *guest) bool { return g.forged })
	for _, g := range guests {
		// One who crashed after leaving has no secrets to return with.
		if g.err != nil && !errors.Is(g.err, protocol.ErrFull) && !errors.Is(g.err, protocol.ErrClosed) {
			n.Fatalf("%s, after %d entries: %v", g.name, len(g.entries), g.err)
		}
	}

	audit, ledger := n.audit(match, entries)
	for _, g := range guests {
		if g.err == nil && (g.outcome.Head != audit.Head || g.outcome.Verdict != audit.Verdict ||
			!reflect.DeepEqual(g.outcome.Result, audit.Result) || !reflect.DeepEqual(g.follower.Last().Ledger, ledger)) {
			n.Errorf("%s has %+v, and the auditor %+v", g.name, g.outcome.Result, audit.Result)
		}
		for _, fault := range audit.Out {
			if fault.Cause == protocol.Cheated && audit.Names[fault.Seat] == g.name {
				n.Errorf("%s is honest, but %v", g.name, fault)
			}
		}
	}
	n.Logf("%s, %d entries: %+v", definition.Name, len(entries), audit.Result)
}

// The seed fixes what the guests mean to do at each entry. Their keys and cards are fresh.
func TestRandomNights(t *testing.T) {
	seen := map[string]int{}
	for seed := range *nights {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { (&night{T: t, seen: seen}).play(seed) })
	}
	t.Log(seen)
	if *nights < 12 {
		return
	}
	for _, what := range []string{"late", "left", "sit-out", "back", "game", "crash", "timed-out", "return", "cheated", "pause"} {
		if seen[what] == 0 {
			t.Errorf("no night had any %s", what)
		}
	}
}
