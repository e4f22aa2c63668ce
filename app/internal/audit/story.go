package audit

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/protocol"
)

// A story prints a spectator's views of a table, and how far the audit has come.
type story struct {
	// out is io.Discard if only the verdict is wanted.
	out     io.Writer
	program cli.Program

	file     *os.File
	size     int64
	progress *console.Progress

	// follower is nil until the table's terms are known.
	follower *view.Follower
	// steps counts what was checked since the last hand ended.
	steps    console.Tally
	timeouts []timeout
}

func newStory(out io.Writer, file *os.File, program cli.Program) *story {
	s := &story{out: out, program: program, file: file, progress: console.NewProgress(), steps: console.Tally{}}
	if info, err := file.Stat(); err == nil {
		s.size = info.Size()
	}
	return s
}

func (s *story) printf(format string, args ...any) {
	if s.out != io.Discard {
		s.progress.MakeRoom()
	}
	fmt.Fprintf(s.out, format, args...)
}

// warn says something that must be seen even if the story is not.
func (s *story) warn(text string) {
	if s.out == io.Discard {
		fmt.Fprintf(os.Stderr, "%s: %s\n", s.program.Name, text)
	}
	s.printf("! %s\n", text)
}

func (s *story) begin(match game.Match) {
	config := match.Config
	s.follower = match.Follow(view.ShowFunc(s.show))
	s.printf("%d seats on %s, in %v mode.\n%s\nGame: %v.\n\n", config.Seats, console.DescribeGroup(config), config.Mode, console.DescribeDealing(config), match)
}

func (s *story) observe(sees protocol.View, event protocol.Event) {
	if step, ok := event.(protocol.Step); ok {
		s.steps[step.Action]++
		if s.progress.Due() && s.size > 0 {
			offset, _ := s.file.Seek(0, io.SeekCurrent) // A failure only stalls the bar.
			s.progress.Show(float64(offset)/float64(s.size), fmt.Sprint("step ", step.Number))
		}
	}
	s.follower.Observe(sees, event)
	if fault, ok := event.(*protocol.Fault); ok && fault.Cause == protocol.TimedOut {
		s.timeouts = append(s.timeouts, timeout{Seat: fault.Seat, Step: fault.Number})
		if last := s.follower.Last(); last.Result == "" {
			s.timeouts[len(s.timeouts)-1].Hand = last.Hand
		}
	}
}

// A timeout is one that the log has. Its Hand is 0 if none was being played.
type timeout struct {
	Seat int `json:"seat"`
	Step int `json:"step"`
	Hand int `json:"hand,omitempty"`
}

// timeoutHands returns the hands whose results rest on a timeout.
func (s *story) timeoutHands() (hands []int) {
	for _, t := range s.timeouts {
		if t.Hand > 0 {
			hands = append(hands, t.Hand)
		}
	}
	return slices.Compact(hands)
}

// ledger returns the accounts after the last whole hand, or nil if the game keeps none.
func (s *story) ledger() *view.Ledger {
	if s.follower == nil {
		return nil
	}
	return s.follower.Last().Ledger
}

func (s *story) show(v view.View) {
	if s.out == io.Discard {
		return
	}
	for _, line := range v.News {
		s.printf("%v\n", line)
	}
	if v.Record != nil && len(s.steps) > 0 {
		s.printf("  Checked %v.\n", s.steps)
		clear(s.steps)
	}
}

func (s *story) conclude(report protocol.Report, cut error) {
	if ledger := s.ledger(); ledger != nil {
		s.printf("%v\n", ledger)
	}
	if hands := s.timeoutHands(); hands != nil {
		s.printf("Hands that rest on a timeout: %s.\n", strings.Trim(fmt.Sprint(hands), "[]"))
	}
	if cut != nil {
		s.printf("! %v\n", cut)
	}
	s.printf("%s", console.DescribeVerdict(report))
	if s.follower != nil {
		s.printf("Head: %x\n", report.Head)
	}
}
