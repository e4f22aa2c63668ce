package audit

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
)

// verdictForked is the verdict on two logs that part, when no cheat is shown.
const verdictForked protocol.Verdict = "forked"

// compare audits two logs of one table, and says how they differ.
func (c *command) compare(ctx context.Context, games game.Registry) error {
	for _, export := range c.exports {
		if *export.path != "" {
			return fmt.Errorf("--%s writes the hands of one log: name only one", export.format.Flag)
		}
	}
	paths := [2]cli.Path{c.File, c.Other}
	var logs [2]protocol.Log
	for i, path := range paths {
		file, err := os.Open(path.String())
		if err != nil {
			return fmt.Errorf("%w: name a log that --log wrote", err)
		}
		defer func() { _ = file.Close() }() // It was only read.
		logs[i], err = logfile.NewReader(file)
		if err != nil {
			return fmt.Errorf("cannot audit %q: %w", path, err)
		}
	}
	comparison, err := session.Compare(ctx, logs[0], logs[1], games)
	if err != nil {
		return fmt.Errorf("cannot compare %q with %q: %w", c.File, c.Other, err)
	}
	if c.JSON {
		err = json.NewEncoder(os.Stdout).Encode(newComparisonJSON(comparison))
	} else {
		_, err = fmt.Print(describeComparison(comparison, [2]string{console.ShellWord(c.File), console.ShellWord(c.Other)}))
	}
	if err == nil && verdictOnBoth(comparison) != protocol.VerdictComplete {
		return cli.ErrFailed
	}
	return err
}

// verdictOnBoth is that of the longer log, unless the two together show more.
func verdictOnBoth(c protocol.Comparison) protocol.Verdict {
	first, second := c.Branches[0], c.Branches[1]
	switch {
	case len(c.Cheats) > 0 || first.Verdict == protocol.VerdictCheated || second.Verdict == protocol.VerdictCheated:
		return protocol.VerdictCheated
	case c.Parted:
		return verdictForked
	case second.Steps > first.Steps || second.Steps == first.Steps && first.Verdict == protocol.VerdictTruncated:
		return second.Verdict
	}
	return first.Verdict
}

func describeComparison(c protocol.Comparison, names [2]string) string {
	var text strings.Builder
	for i, branch := range c.Branches {
		fmt.Fprintf(&text, "%s: %s, with %d steps.\n", names[i], branch.Verdict, branch.Steps)
		for _, fault := range branch.Out {
			fmt.Fprintf(&text, "  ! %v\n", fault)
		}
		if branch.Problem != nil {
			fmt.Fprintf(&text, "  ! %v\n", branch.Problem)
		}
		fmt.Fprintf(&text, "  Head: %x\n", branch.Head)
	}
	text.WriteString("\n" + describeParting(c, names))
	for _, cheat := range c.Cheats {
		fmt.Fprintf(&text, "! %v\n", cheat)
	}
	fmt.Fprintf(&text, "\nVerdict: %s.\n", verdictOnBoth(c))
	return text.String()
}

func describeParting(c protocol.Comparison, names [2]string) string {
	if !c.Parted {
		for i, branch := range c.Branches {
			if branch.Steps > c.Common {
				return fmt.Sprintf("The logs agree as far as %s goes, and %s goes further.\n", names[1-i], names[i])
			}
		}
		return "The logs tell the same history.\n"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "The logs part at step %d.\n", c.Common)
	for i, branch := range c.Branches {
		if len(branch.RestsOn) == 0 {
			fmt.Fprintf(&text, "%s goes on from there with no timeout.\n", names[i])
		}
		for _, timeout := range branch.RestsOn {
			fmt.Fprintf(&text, "%s rests on a timeout of seat %d there, which no log can prove.\n", names[i], timeout.Seat)
		}
	}
	return text.String()
}

// comparisonJSON is the line that --json prints for two logs.
type comparisonJSON struct {
	Verdict protocol.Verdict `json:"verdict"`
	Parted  bool             `json:"parted"`
	Step    int              `json:"step"`
	Cheats  []console.Out    `json:"cheats"`
	Logs    [2]branchJSON    `json:"logs"`
}

type branchJSON struct {
	reportJSON
	Steps    int           `json:"steps"`
	Timeouts []console.Out `json:"rests_on"`
}

func newComparisonJSON(c protocol.Comparison) comparisonJSON {
	line := comparisonJSON{Verdict: verdictOnBoth(c), Parted: c.Parted, Step: c.Common, Cheats: console.Outs(c.Cheats)}
	for i, branch := range c.Branches {
		line.Logs[i] = branchJSON{newReportJSON(branch.Report, branch.Problem), branch.Steps, console.Outs(branch.RestsOn)}
	}
	return line
}
