package report

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"example.com/mentalpoker/bench"
)

const partialNote = "The run was cut short. This is what it had measured."

// Table writes the groups and arguments side by side, which to choose, the round trips,
// and any recoveries and networks.
func Table(w io.Writer, r bench.Report) error {
	var b strings.Builder
	fmt.Fprintln(&b, describeMachine(r.Machine))
	if r.Partial {
		fmt.Fprintln(&b, partialNote)
	}
	summary(sideBySide(r)).write(&b)
	writeLines(&b, advice(r))
	for _, s := range waiting(r) {
		s.write(&b)
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// Phases writes a table of each case's phases, to follow [Table].
func Phases(w io.Writer, r bench.Report) error {
	var b strings.Builder
	phases(r).write(&b)
	_, err := io.WriteString(w, b.String())
	return err
}

func writeLines(b *strings.Builder, lines []string) {
	if len(lines) > 0 {
		fmt.Fprintf(b, "\n%s\n", strings.Join(lines, "\n"))
	}
}

func (s section) write(b *strings.Builder) {
	for _, t := range s.Tables {
		writeLines(b, append([]string{t.Title}, t.lines()...))
	}
	if len(s.Tables) > 0 {
		writeLines(b, s.Notes)
	}
}

// lines aligns words left and figures right, which text/tabwriter cannot mix.
func (t table) lines() (lines []string) {
	rows := append([][]string{t.Head}, t.Rows...)
	widths := make([]int, len(t.Head))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			if cells[i] = fmt.Sprintf("%*s", widths[i], cell); i < t.Labels {
				cells[i] = fmt.Sprintf("%-*s", widths[i], cell)
			}
		}
		lines = append(lines, strings.Join(cells, "  "))
	}
	lines[0] = strings.ToUpper(lines[0])
	return lines
}
