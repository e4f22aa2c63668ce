package main

import (
	"fmt"
	"io"
	"os"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/internal/games"
	"example.com/mentalpoker/protocol"
)

// A story tells what a spectator sees of a table.
type story struct {
	out      io.Writer
	file     *os.File
	size     int64
	progress *cli.Progress
	namer    cli.CardNamer
	steps    cli.Tally // since the last hand
	begun    bool
}

func newStory(out io.Writer, file *os.File) *story {
	s := &story{out: out, file: file, progress: cli.NewProgress(), steps: cli.Tally{}}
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

func (s *story) begin(config protocol.Config, rules string) {
	s.namer, s.begun = cli.NewCardNamer(config.Cards), true
	s.printf("%d seats on %s, in %v mode.\nGame: %s, %s.\n\n", config.Seats, cli.DescribeGroup(config), config.Mode, config.Game, rules)
}

func (s *story) observe(_ protocol.View, event protocol.Event) {
	switch event := event.(type) {
	case protocol.Step:
		s.steps[event.Action]++
		if s.progress.Due() && s.size > 0 {
			offset, _ := s.file.Seek(0, io.SeekCurrent) // a failure only stalls the bar
			s.progress.Show(float64(offset)/float64(s.size), fmt.Sprint("step ", event.Number))
		}
	case *protocol.Fault:
		s.printf("! %v\n", event)
	case game.Dealt:
		s.dealt(event)
	case poker.Update:
		s.update(event)
	case poker.Result:
		s.result(event)
	default:
		s.printf("%v\n", event)
	}
}

func (s *story) dealt(hand game.Dealt) {
	s.printf("Hand %d: %v.\n", hand.Number, s.steps)
	clear(s.steps)
	var holders []int
	for seat, cards := range hand.Hands {
		if len(cards) > 0 {
			holders = append(holders, seat)
		}
	}
	if hand.Void != nil {
		s.printf("  Void: %v.\n", hand.Void)
	}
	if len(holders) > 0 {
		s.printf("  %s got %s each, face down.\n", cli.Count(len(holders), "seat"), cli.Count(len(hand.Hands[holders[0]]), "card"))
	}
	if len(hand.Board) > 0 {
		s.printf("  Board: %s\n", s.namer.Line(hand.Board))
	}
}

func (s *story) conclude(report protocol.Report, cut error) {
	if cut != nil {
		s.printf("! %v\n", cut)
	}
	for _, seat := range report.Unsigned {
		s.printf("! seat %d has not signed the end of the table\n", seat)
	}
	s.printf("\nVerdict: %s. %s\n", report.Verdict, games.Explain(report.Verdict))
	if s.begun {
		s.printf("Head: %x\n", report.Head)
	}
}
