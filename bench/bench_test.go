package bench

import (
	"context"
	"errors"
	"io"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/ristretto255"
	"example.com/mentalpoker/protocol"
)

func measure(t *testing.T, plan Plan) []Result {
	t.Helper()
	plan.Runs, plan.Budget = max(plan.Runs, 1), time.Hour
	r, err := Run(t.Context(), plan)
	if err != nil || r.Partial || len(r.Results) != len(plan.Cases) {
		t.Fatalf("%d results, partial %v: %v", len(r.Results), r.Partial, err)
	}
	return r.Results
}

func column[T any](phases []Cost, get func(Cost) T) (values []T) {
	for _, c := range phases {
		values = append(values, get(c))
	}
	return values
}

func TestTheHandIsTheReferenceDeal(t *testing.T) {
	for _, c := range []Case{{}, {Dealing: protocol.InTurn}, {Mode: protocol.Showdown}} {
		c.Players, c.Deck = 3, 12
		config, err := c.config()
		if err != nil {
			t.Fatal(err)
		}
		outcomes, err := protocol.Local(t.Context(), config, protocol.Room{}, game.Deal{Cards: 2, Board: 5, Hands: 1}.Play)
		if err != nil {
			t.Fatal(err)
		}
		got, want := measure(t, Plan{Cases: []Case{c}})[0].Deal, outcomes[0].Report
		if got.Bytes != want.Bytes || got.Messages != int64(want.Entries) {
			t.Errorf("%s: %d bytes in %d messages, want %d in %d", config.Dealing, got.Bytes, got.Messages, want.Bytes, want.Entries)
		}
	}
}

func TestPhasesAreCounted(t *testing.T) {
	const players, deck = 3, 12
	r := measure(t, Plan{Cases: []Case{{Mode: protocol.Showdown, Players: players, Deck: deck}}, Streets: true, Runs: 3})[0]
	names := column(r.Phases, func(c Cost) string { return c.Name })
	if want := strings.Fields("open shuffle hole flop turn river reveal close"); !slices.Equal(names, want) {
		t.Fatalf("phases %v", names)
	}
	// Seats join in turn, but all confirm at once, and all close at once.
	if hops := column(r.Phases, func(c Cost) int { return c.Hops }); !slices.Equal(hops, []int{4, 3, 3, 3, 3, 3, 3, 1}) {
		t.Errorf("hops %v", hops)
	}
	// With no proofs, a seat raises each card once, and its new lock as well.
	powers := column(r.Phases[1:6], func(c Cost) int64 { return c.Operations.Powers / players })
	if !slices.Equal(powers, []int64{deck + 1, 2 * players, 3, 1, 1}) {
		t.Errorf("powers for each seat %v", powers)
	}
	if r.Prove.Runs != 0 || r.FirstCard.Runs != 0 || r.Strip.Runs != 3 || r.Deal.CPU.Runs != 3 {
		t.Errorf("runs: %+v", r)
	}
	for run, total := range r.Deal.CPU.Samples {
		var bySeat time.Duration
		for _, seat := range r.Deal.Seats {
			bySeat += seat.Samples[run]
		}
		if byPhase := sum(column(r.Phases, func(c Cost) time.Duration { return c.CPU.Samples[run] })); byPhase != total || bySeat != total {
			t.Errorf("a deal of %v is %v by phase and %v by seat", total, byPhase, bySeat)
		}
	}
}

func TestCountingAddsNoAllocations(t *testing.T) {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector empties pools at random, so allocations vary")
	}
	work := func(g group.Group) func() {
		k := g.Field().Uints([]uint64{1, 2}, 2)
		return func() {
			v := g.Concat(g.Generator(), g.Generator().Exp(k.At(1)))
			v.Precompute().VarTimeMultiExp(k, []group.Elements{v.Gather([]int{1, 0})}, k).Mul(v.MultiExp(k))
		}
	}
	g, c := ristretto255.New(), &counter{}
	const runs = 50
	plain, counted := testing.AllocsPerRun(runs, work(g)), testing.AllocsPerRun(runs, work(countedGroup{g, c}))
	got := c.take()
	if own := float64(-got.Allocations / (runs + 1)); counted-own < plain-2 || counted-own > plain+2 {
		t.Errorf("%v allocations, less %v of the counter's, are not the plain %v", counted, own, plain)
	}
	if want := (Operations{Powers: runs + 1, SecretTerms: 2 * (runs + 1), PublicTerms: 4 * (runs + 1), Products: runs + 1}); got.Operations != want {
		t.Errorf("counted %+v", got.Operations)
	}
}

// A padded argument is a user's own: Bayer–Groth with 100 more bytes.
type padded struct {
	proof.Scheme
	refuse bool
}

func (padded) Name() string { return "padded" }

func (p padded) Setup(g group.Group, maxCards int) proof.Scheme {
	return padded{proof.BayerGroth{}.Setup(g, maxCards), p.refuse}
}

func (p padded) Prove(t *proof.Transcript, s proof.Statement, w proof.Witness, nonces io.Reader) []byte {
	return append(make([]byte, 100), p.Scheme.Prove(t, s, w, nonces)...)
}

func (p padded) Verify(t *proof.Transcript, s proof.Statement, b []byte) error {
	if p.refuse || len(b) < 100 {
		return proof.ErrInvalid
	}
	return p.Scheme.Verify(t, s, b[100:])
}

// A renamed group is one that the catalog does not have.
type renamed struct{ group.Group }

func (r renamed) Info() group.Info {
	info := r.Group.Info()
	info.Name = "mine"
	return info
}

func TestAUsersGroupAndArgument(t *testing.T) {
	results := measure(t, Plan{Cases: Sweep{
		Groups: []group.Group{renamed{ristretto255.New()}}, Arguments: []proof.Argument{proof.BayerGroth{}, padded{}},
		Players: []int{2}, Decks: []int{9},
	}.Cases()})
	plain, longer := results[0], results[1]
	if extra := longer.Phases[1].Bytes - plain.Phases[1].Bytes; extra != 200 || longer.ProofBytes != 100+32*(7+19) || longer.Group != "mine" || longer.Argument != "padded" {
		t.Errorf("%s with %s adds %d bytes", longer.Group, longer.Argument, extra)
	}
}

// asking shuffles, and then puts some questions to seat 1.
func asking(questions func() int) protocol.Game[int] {
	return func(ctx context.Context, t *protocol.Table) (int, error) {
		stock, err := t.Shuffle(ctx, t.Config().Cards)
		if err != nil {
			return 0, err
		}
		for range questions() {
			if _, err := t.Ask(ctx, 1, protocol.Pick{From: stock, Max: 1}); err != nil {
				return 0, err
			}
		}
		return 0, nil
	}
}

func answering(move protocol.Move, err error) func(int) protocol.Seat {
	return func(int) protocol.Seat {
		return protocol.Seat{Player: protocol.PlayerFunc(func(context.Context, protocol.View, protocol.Question) (protocol.Move, error) {
			return move, err
		})}
	}
}

func TestAUsersGameReportsItsMedianLog(t *testing.T) {
	var copies atomic.Int32
	lengths := []int{9, 1, 4}
	varying := NewGame("varying", asking(func() int { return lengths[(copies.Add(1)-1)/2] }), answering(nil, nil))
	r := measure(t, Plan{Cases: []Case{{Game: varying, Players: 2, Deck: 3}}, Runs: 3, Network: &Network{Latency: time.Second}})[0]
	if names := column(r.Phases, func(c Cost) string { return c.Name }); !slices.Equal(names, []string{PhaseOpen, PhasePlay, PhaseClose}) {
		t.Fatalf("phases %v", names)
	}
	if play := r.Phases[1]; play.Messages != 2+4 || play.Hops != 2+4 || play.Operations.Powers == 0 || r.Game != "varying" || r.FirstCard.Runs != 0 {
		t.Errorf("%s: %+v", r.Game, play)
	}
}

func TestAGameThatGoesWrongGetsNoFigure(t *testing.T) {
	once := asking(func() int { return 1 })
	forgiving := func(ctx context.Context, t *protocol.Table) (int, error) {
		_, _ = once(ctx, t)
		return 0, nil
	}
	for name, g := range map[string]*Game{
		"illegal move": NewGame("g", once, answering(protocol.Move{7}, nil)),
		"no player":    NewGame("g", once, nil),
		"a seat left":  NewGame("g", forgiving, answering(nil, protocol.ErrLeave)),
	} {
		r, err := Run(t.Context(), Plan{Cases: []Case{{Game: g, Players: 2, Deck: 3}}})
		if err == nil || r.Results[0].Deal.CPU.Runs > 0 {
			t.Errorf("%s: measured (%v)", name, err)
		}
	}
}

func TestABrokenArgumentGetsNoFigure(t *testing.T) {
	c := Case{Argument: padded{refuse: true}, Players: 2, Deck: 9}
	if r, err := Run(t.Context(), Plan{Cases: []Case{c}}); !errors.Is(err, proof.ErrInvalid) || len(r.Results) > 0 {
		t.Errorf("%d results: %v", len(r.Results), err)
	}
	config, _ := c.config()
	if err := (&subject{config: config, script: referenceDeal(streetsOf(false), false)}).deal(t.Context(), func(string) {}); err == nil {
		t.Error("a hand of refused shuffles was timed")
	}
}

func TestAnInterruptedRunKeepsWhatItMeasured(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r, err := Run(ctx, Plan{
		Cases: []Case{{Players: 2, Deck: 9}, {Players: 3, Deck: 11}, {Players: 4, Deck: 13}},
		Progress: func(_ float64, doing string) {
			if strings.HasPrefix(doing, "shuffle: ristretto255, 3 players") {
				cancel()
			}
		},
	})
	if !errors.Is(err, context.Canceled) || !r.Partial || len(r.Results) != 2 {
		t.Fatalf("%d results: %v", len(r.Results), err)
	}
	if done, cut := r.Results[0], r.Results[1]; done.Deal.CPU.Runs != 1 || cut.Deal.CPU.Runs != 0 || cut.Verify.Runs != 1 {
		t.Errorf("%+v", r.Results)
	}
}

func TestBadPlans(t *testing.T) {
	one := []Case{{}}
	for name, plan := range map[string]Plan{
		"empty": {}, "one player": {Cases: []Case{{Players: 1}}}, "small deck": {Cases: []Case{{Deck: 16}}},
		"twice": {Cases: []Case{{}, {Players: defaultPlayers}}}, "runs": {Cases: one, Runs: -1},
		"nameless game":     {Cases: []Case{{Game: NewGame("", game.Deal{}.Play, nil)}}},
		"latency":           {Cases: one, Network: &Network{Latency: -1}},
		"network twice":     {Cases: one, Network: &Network{Latency: 1}, Networks: []Network{{Latency: 1}}},
		"relay alone":       {Cases: one, Relay: inMemory},
		"showdown together": {Cases: []Case{{Mode: protocol.Showdown, Dealing: protocol.Together}}},
		"showdown dropout":  {Cases: []Case{{Mode: protocol.Showdown, Dropout: true}}},
		"a game's dropout":  {Cases: []Case{{Game: NewGame("g", game.Deal{}.Play, nil), Dropout: true}}},
	} {
		if _, err := Run(t.Context(), plan); err == nil || plan.Check() == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

func TestTheBudgetIsShared(t *testing.T) {
	tasks := []*task{{share: 1, cost: 1}, {share: 1, cost: 10}, {share: 2, cost: 10}, {share: 1, cost: 5000}}
	if got := allot(tasks, 220, 20); !slices.Equal(got, []int{20, 7, 13, 0}) {
		t.Errorf("runs %v", got)
	}
	moveAndDeal := []*task{{share: 1, cost: 10}, {share: dealShare, cost: 10}}
	if got := allot(moveAndDeal, 160, 20); 1+got[0] != enoughRuns {
		t.Errorf("a move has no interval beside a deal of many runs: %v", got)
	}
	for n := range 21 {
		runs := 0
		for round := range 20 {
			if due(round, 20, n) {
				runs++
			}
		}
		if runs != n {
			t.Errorf("%d runs are due in %d rounds", n, runs)
		}
	}
}
