// Package bench is the commands that list and measure the groups.
package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/bench"
	"example.com/mentalpoker/bench/report"
	"example.com/mentalpoker/group/catalog"
	"example.com/mentalpoker/protocol"
)

// Command returns the bench command.
func Command() cli.Command {
	return cli.Command{Name: "bench", Summary: "Measure and compare the groups.", Flags: &command{}}
}

type command struct {
	Groups    []string       `placeholder:"NAME" help:"Groups to compare, of ${groups}. The default is all."`
	Players   []int          `placeholder:"N" help:"Numbers of seats, from 2 to 256. The default is 6."`
	Deck      []int          `placeholder:"N" help:"Deck sizes, up to 8192. The default is 52."`
	Mode      []string       `default:"proved" enum:"proved,showdown" help:"proved, showdown or both."`
	Dealing   []string       `default:"together" enum:"together,in-turn" help:"together, in-turn (the classic scheme) or both. Showdown mode always deals in turn."`
	Streets   bool           `help:"Deal the board as flop, turn and river. A modelled network implies this."`
	Latency   *time.Duration `placeholder:"TIME" help:"Model a network with this one-way delay between each seat and the relay, such as 25ms."`
	Bandwidth bandwidth      `placeholder:"RATE" help:"Model a network with this rate on each seat's link, such as 500kbit or 10Mbit."`
	Budget    time.Duration  `default:"50s" help:"Time to aim for. Slow cases get fewer runs, but each gets one."`
	Runs      int            `default:"21" help:"The most runs of each case."`
	Phases    bool           `help:"Add a table of each case's phases. The other formats always have them."`
	Format    string         `default:"table" enum:"table,json,csv,benchstat" help:"table, json, csv or benchstat."`
	Report    cli.Path       `placeholder:"FILE.html" help:"Also write a self-contained page of plots. Without --players or --deck, it adds sweeps of both, which take minutes on the slowest groups."`
	Plot      cli.Path       `placeholder:"FILE.svg" help:"Also write the page's main plot alone."`
}

func (command) Help() string {
	return `Each case is a real table on one core: every seat shuffles, and gets two cards and a board of five. Lists take commas, and every combination is measured. Ctrl-C prints what has been measured so far.

Examples:

	mentalpoker bench
	mentalpoker bench --groups ristretto255,modp2048 --players 2,6,9 --mode proved,showdown --phases
	mentalpoker bench --groups ristretto255,modp2048 --latency 25ms --bandwidth 10Mbit
	mentalpoker bench --report groups.html`
}

// A reportWriter is one of package report's formats.
type reportWriter func(io.Writer, bench.Report) error

func (b command) Run(ctx context.Context) error {
	plan, err := b.plan()
	if err != nil {
		return err
	}
	files := []reportFile{{"--report", b.Report.String(), report.HTML}, {"--plot", b.Plot.String(), report.SVG}}
	files = slices.DeleteFunc(files, func(f reportFile) bool { return f.path == "" })
	for _, f := range files {
		if err := f.check(); err != nil {
			return err
		}
	}
	bar := cli.NewProgress()
	plan.Progress = bar.Show
	measured, err := bench.Run(ctx, plan)
	bar.Clear()

	formats := map[string]reportWriter{"table": report.Table, "json": report.JSON, "csv": report.CSV, "benchstat": report.Benchstat}
	err = errors.Join(err, formats[b.Format](os.Stdout, measured))
	if b.Phases && b.Format == "table" {
		err = errors.Join(err, report.Phases(os.Stdout, measured))
	}
	for _, f := range files {
		err = errors.Join(err, f.save(measured))
	}
	return err
}

func (b command) plan() (bench.Plan, error) {
	plan := bench.Plan{Streets: b.Streets, Runs: b.Runs, Budget: b.Budget}
	if b.Runs < 1 || b.Budget <= 0 {
		return plan, errors.New("--runs and --budget must be above zero")
	}
	if b.Latency != nil || b.Bandwidth > 0 {
		plan.Streets, plan.Network = true, &bench.Network{Bandwidth: int64(b.Bandwidth)}
	}
	if b.Latency != nil {
		plan.Network.Latency = *b.Latency
		if *b.Latency < 0 || *b.Latency > time.Hour {
			return plan, fmt.Errorf("--latency must be from 0 to an hour, not %v", *b.Latency)
		}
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

func (b command) sweep() (bench.Sweep, error) {
	sweep := bench.Sweep{Players: b.Players, Decks: b.Deck}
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
	dealings := map[string]protocol.Dealing{"together": protocol.Together, "in-turn": protocol.InTurn}
	for _, name := range b.Dealing {
		sweep.Dealings = append(sweep.Dealings, dealings[name])
	}
	return sweep, errors.Join(eachWithin("--players", b.Players, protocol.MaxSeats), eachWithin("--deck", b.Deck, protocol.MaxCards))
}

func eachWithin(flag string, values []int, most int) error {
	for _, n := range values {
		if err := cli.Within(flag, n, 2, most); err != nil {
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
