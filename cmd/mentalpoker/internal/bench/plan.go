package bench

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/mentalpoker/bench"
	"example.com/mentalpoker/bench/loopback"
	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/cipher/proof/cutandchoose"
	"example.com/mentalpoker/group/catalog"
	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/protocol"
)

// plan turns the flags into what is to be measured, or says which flag is wrong.
func (b command) plan() (bench.Plan, error) {
	plan := bench.Plan{Streets: b.Streets, Runs: b.Runs, Budget: b.Budget}
	if b.Runs < 1 || b.Budget <= 0 {
		return plan, errors.New("--runs and --budget must be above zero")
	}
	networks, err := b.networks()
	if err != nil {
		return plan, err
	}
	plan.Networks, plan.Streets = networks, b.Streets || len(networks) > 0
	if b.Measure {
		plan.Relay = loopback.Relay
	}
	sweep, err := b.sweep()
	if err != nil {
		return plan, err
	}
	plan.Cases = sweep.Cases()
	if b.Report != "" && len(b.Players)+len(b.Deck) == 0 {
		players, decks := sweep, sweep
		players.Players, decks.Decks = []int{2, 4, 8}, []int{26, 104}
		plan.Cases = slices.Concat(plan.Cases, players.Cases(), decks.Cases())
	}
	return plan, plan.Check()
}

// networks returns every pair of a latency and a bandwidth, if either is given.
func (b command) networks() (networks []bench.Network, err error) {
	latencies, bandwidths := b.Latency, b.Bandwidth
	if len(latencies)+len(bandwidths) == 0 && !b.Measure {
		return nil, nil
	}
	if len(latencies) == 0 {
		latencies = []time.Duration{0}
	}
	if len(bandwidths) == 0 {
		bandwidths = []bandwidth{0}
	}
	for _, latency := range latencies {
		if latency < 0 || latency > time.Hour {
			return nil, fmt.Errorf("--latency must be from 0 to an hour, not %v", latency)
		}
		if b.Measure && latency > loopback.MaxLatency {
			return nil, fmt.Errorf("with --measure, --latency must be at most %v, not %v", loopback.MaxLatency, latency)
		}
		for _, bits := range bandwidths {
			networks = append(networks, bench.Network{Latency: latency, Bandwidth: int64(bits)})
		}
	}
	return networks, nil
}

func (b command) sweep() (bench.Sweep, error) {
	sweep := bench.Sweep{Players: b.Players, Decks: b.Deck, Dropout: b.Dropout}
	if b.Dropout && !slices.Contains(b.Mode, protocol.Proved.String()) {
		return sweep, errors.New("showdown mode cannot recover from a dropout: leave out --dropout, or add proved to --mode")
	}
	for _, name := range b.Groups {
		g, err := catalog.Lookup(name)
		if err != nil {
			return sweep, fmt.Errorf("--groups: %w", err)
		}
		sweep.Groups = append(sweep.Groups, g)
	}
	for _, name := range b.Mode {
		mode := protocol.Proved
		if name == protocol.Showdown.String() {
			mode = protocol.Showdown
		}
		sweep.Modes = append(sweep.Modes, mode)
	}
	arguments := map[string]proof.Argument{"bayer-groth": proof.BayerGroth{}, "cut-and-choose": cutandchoose.Argument{}}
	for _, name := range b.Arguments {
		sweep.Arguments = append(sweep.Arguments, arguments[name])
	}
	dealings := map[string]protocol.Dealing{"together": protocol.Together, "in-turn": protocol.InTurn}
	for _, name := range b.Dealing {
		sweep.Dealings = append(sweep.Dealings, dealings[name])
	}
	return sweep, errors.Join(eachWithin("--players", b.Players, protocol.MaxSeats), eachWithin("--deck", b.Deck, protocol.MaxCards))
}

func eachWithin(flag string, values []int, most int) error {
	for _, n := range values {
		if err := console.Within(flag, n, 2, most); err != nil {
			return err
		}
	}
	return nil
}

// A bandwidth is bits a second. Its unit is required, so that nobody means bytes.
type bandwidth int64

func (b *bandwidth) UnmarshalText(text []byte) error {
	rate := strings.TrimSuffix(strings.ToLower(string(text)), "/s")
	for i, prefix := range []string{"", "k", "m", "g"} {
		number, ok := strings.CutSuffix(rate, prefix+"bit")
		bits, err := strconv.ParseFloat(fmt.Sprintf("%se%d", strings.TrimSpace(number), 3*i), 64)
		if ok && err == nil && bits >= 1e3 && bits <= 1e15 {
			*b = bandwidth(bits)
			return nil
		}
	}
	return fmt.Errorf("%q is no rate: give 1kbit or more, as in 500kbit, 10Mbit or 1Gbit", text)
}
