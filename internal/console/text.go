package console

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// IsTerminal reports whether a file is a terminal that can move its cursor.
func IsTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" }

// ByteSize words a size, as in "1.5 kB".
func ByteSize(n int64) string {
	if n < 1e6 {
		return fmt.Sprintf("%.1f kB", float64(n)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(n)/1e6)
}

// Elapsed words the time since start, as in "2.5 ms".
func Elapsed(start time.Time) string {
	d := time.Since(start)
	if d < time.Second {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1e3)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

// ShellWord quotes a file name for a shell, unless it is plain. One with a control
// character is escaped instead, for the terminal's sake.
func ShellWord[S ~string](path S) string {
	name := string(path)
	if strings.Trim(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-/") == "" {
		return name
	}
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) || r == utf8.RuneError }) {
		return strconv.Quote(name)
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}

// DescribeGroup names a table's group, its strength, and the code that it runs on here.
func DescribeGroup(config protocol.Config) string {
	info := config.Group.Info()
	return fmt.Sprintf("%s (%d-bit security, %s)", info.Name, info.SecurityBits, info.Path)
}

// DescribeDealing says in a sentence how a table deals, and what follows from that.
func DescribeDealing(config protocol.Config) string {
	if config.Dealing == protocol.InTurn {
		return "Cards are dealt in turn: the last seat sees each one first, and can go out to have it drawn again."
	}
	return "Cards are dealt together: the log shows each one to all at once, so no seat can see it and then back out."
}

// DescribeVerdict words a table's verdict, in whole lines.
func DescribeVerdict(report protocol.Report) string {
	var text strings.Builder
	for _, seat := range report.Unsigned {
		fmt.Fprintf(&text, "! seat %d has not signed the end of the table\n", seat)
	}
	fmt.Fprintf(&text, "\nVerdict: %s. %s\n", report.Verdict, view.Explain(report.Verdict))
	return text.String()
}

// A Tally counts accepted steps.
type Tally map[protocol.Action]int

// String words the counts, as in "3 shuffles, 3 strips".
func (t Tally) String() string {
	var parts []string
	if t[protocol.Shuffling] > 0 || t[protocol.Committing] == 0 { // a game of dice needs none
		parts = append(parts, view.Count(t[protocol.Shuffling], "shuffle"))
	}
	for _, kind := range []struct {
		action protocol.Action
		noun   string
	}{
		{protocol.Relocking, "relock"}, {protocol.Sealing, "seal"}, {protocol.Unsealing, "unsealing"},
		{protocol.Stripping, "strip"}, {protocol.Answering, "move"},
		{protocol.Committing, "commitment"}, {protocol.Opening, "opening"}, {protocol.Counting, "count step"},
		{protocol.Recovering, "recovery step"}, {protocol.Revealing, "key reveal"},
	} {
		if n := t[kind.action]; n > 0 {
			parts = append(parts, view.Count(n, kind.noun))
		}
	}
	return strings.Join(parts, ", ")
}

// An Out is a seat that went out, as --json prints it.
type Out struct {
	Seat   int            `json:"seat"`
	Cause  protocol.Cause `json:"cause"`
	Step   int            `json:"step"`
	Reason string         `json:"reason"`
}

// Outs converts faults for --json. The list is never nil, so it prints as [] if empty.
func Outs(faults []*protocol.Fault) []Out {
	all := make([]Out, len(faults))
	for i, f := range faults {
		all[i] = Out{f.Seat, f.Cause, f.Number, fmt.Sprintf("%s: %v", f.Action, f.Reason)}
	}
	return all
}

var secretPattern = regexp.MustCompile(`(?i)mp[0-9]+-(play|watch)-[a-z0-9]*|[^\s"/]+@`)

// WithoutSecrets hides invites and passwords in a message that quotes the command line.
func WithoutSecrets(message string) string {
	return secretPattern.ReplaceAllString(message, "[secret]")
}
