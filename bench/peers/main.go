// Peers measures the engine against other libraries on the same work, and prints
// each speed target with both sides' times from this run:
//
//	go run -C bench/peers . [-rows REGEXP] [-time 4s]
//
// It is a module of its own to keep those libraries out of users' builds.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"slices"
	"time"

	"example.com/mentalpoker/group/modp"
	"example.com/mentalpoker/group/ristretto255"
	"example.com/mentalpoker/internal/cputime"
)

func main() {
	pattern := flag.String("rows", "", "measure only the rows whose names match this `regexp`")
	span := flag.Duration("time", 3*time.Second, "time to spend on each row, which still gets six rounds")
	list := flag.Bool("list", false, "describe the rows, and measure nothing")
	worker := flag.Bool(workerFlag, false, "time reference deals on request; the avx2 and purego rows run this")
	flag.Parse()

	cputime.UseCores(1)
	selected, err := choose(*pattern)
	switch {
	case err != nil:
	case *worker:
		err = serve(os.Stdin, os.Stdout)
	case *list:
		for _, r := range selected {
			fmt.Printf("%-30s %s\n%30s against %s\n", r.name, r.work, "", r.against)
		}
	default:
		err = report(os.Stdout, selected, *span)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "peers:", err)
		os.Exit(1)
	}
}

func choose(pattern string) ([]row, error) {
	wanted, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("-rows: %w", err)
	}
	selected := slices.DeleteFunc(rows(), func(r row) bool { return !wanted.MatchString(r.name) })
	if len(selected) == 0 {
		return nil, fmt.Errorf("no row matches %q: -list shows them all", pattern)
	}
	return selected, nil
}

// report prints each row as it ends, so the columns have fixed widths.
func report(out io.Writer, selected []row, span time.Duration) error {
	const layout = "%-29s %10s %10s %8s %16s %7s %-6s  %s\n"
	fmt.Fprintf(out, "%s, %s; ristretto255 on %s, modp on %s\n", cputime.Model(), runtime.Version(),
		ristretto255.New().Info().Path, modp.New2048().Info().Path)
	fmt.Fprintf(out, "Medians of %s on one core. A ratio is the median of peer/ours over alternating rounds.\n\n", cputime.Clock)
	fmt.Fprintf(out, layout, "ROW", "OURS", "PEER", "RATIO", "95% INTERVAL", "TARGET", "", "AGAINST")
	for _, r := range selected {
		c, err := r.compare(span)
		if reason, ok := errors.AsType[skipped](err); ok {
			fmt.Fprintf(out, "%-29s skipped: %s\n", r.name, reason)
			continue
		}
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		target, verdict := "none", ""
		if r.target > 0 {
			if target, verdict = fmt.Sprintf("%.3g×", r.target), "met"; c.ratio < r.target {
				verdict = "MISSED"
			}
		}
		fmt.Fprintf(out, layout, r.name, milliseconds(c.ours), milliseconds(c.peer), fmt.Sprintf("%.2f×", c.ratio),
			fmt.Sprintf("%.2f–%.2f", c.low, c.high), target, verdict, r.against)
	}
	return nil
}

func milliseconds(d time.Duration) string {
	if d < 10*time.Millisecond {
		return fmt.Sprintf("%.3f ms", d.Seconds()*1e3)
	}
	return fmt.Sprintf("%.1f ms", d.Seconds()*1e3)
}
