// Package bench is the commands that list and measure the groups.
package bench

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"time"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/bench"
	"example.com/mentalpoker/bench/report"
	"example.com/mentalpoker/internal/console"
)

// Command returns the bench command.
func Command() cli.Command {
	return cli.Command{Name: "bench", Summary: "Measure and compare the groups.", Flags: &command{}}
}

type command struct {
	Groups    []string        `placeholder:"NAME" help:"Groups to compare, of ${groups}. The default is all."`
	Arguments []string        `default:"bayer-groth" enum:"bayer-groth,cut-and-choose" help:"Shuffle arguments to compare: bayer-groth, cut-and-choose or both."`
	Players   []int           `placeholder:"N" help:"Numbers of seats, from 2 to 256. The default is 6."`
	Deck      []int           `placeholder:"N" help:"Deck sizes, up to 8192. The default is 52."`
	Mode      []string        `default:"proved" enum:"proved,showdown" help:"proved, showdown or both."`
	Dealing   []string        `default:"together" enum:"together,in-turn" help:"together, in-turn (the classic scheme) or both. Showdown mode always deals in turn."`
	Streets   bool            `help:"Deal the board as flop, turn and river. A modelled network implies this."`
	Dropout   bool            `help:"Also measure each case with a seat that leaves before the flop, and what recovering costs. It implies --streets."`
	Latency   []time.Duration `placeholder:"TIME" help:"Model networks with these one-way delays between each seat and the relay, such as 10ms,50ms."`
	Bandwidth []bandwidth     `placeholder:"RATE" help:"Model networks with these rates on each seat's link, such as 500kbit,10Mbit."`
	Measure   bool            `help:"Also time each case over a real relay on this machine, delayed as each network says."`
	Budget    time.Duration   `default:"50s" help:"Time to aim for. Slow cases get fewer runs, but each gets one."`
	Runs      int             `default:"21" help:"The most runs of each case."`
	Phases    bool            `help:"Add a table of each case's phases. The other formats always have them."`
	Format    string          `default:"table" enum:"table,json,csv,benchstat" help:"table, json, csv or benchstat."`
	Report    cli.Path        `placeholder:"FILE.html" help:"Also write a self-contained page of plots. Without --players or --deck, it adds sweeps of both, which take minutes on the slowest groups."`
	Plot      cli.Path        `placeholder:"FILE.svg" help:"Also write the page's main plot alone."`
}

func (command) Help() string {
	return `Each case is a real table on one core: every seat shuffles, and gets two cards and a board of five. Lists take commas, and every combination is measured. Ctrl-C prints what has been measured so far.

Examples:

	mentalpoker bench
	mentalpoker bench --groups ristretto255,modp2048 --players 2,6,9 --mode proved,showdown --phases
	mentalpoker bench --groups ristretto255,modp2048 --latency 25ms --bandwidth 10Mbit
	mentalpoker bench --groups ristretto255 --dealing together,in-turn --latency 10ms,50ms --measure
	mentalpoker bench --groups ristretto255 --arguments bayer-groth,cut-and-choose --dropout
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
	bar := console.NewProgress()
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
