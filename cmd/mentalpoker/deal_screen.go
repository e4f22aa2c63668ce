package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// A dealScreen looks over every seat's shoulder, which only a demonstration can.
type dealScreen struct {
	flags    dealCommand
	config   protocol.Config
	namer    cardNamer
	progress *progress
	start    time.Time
	fail     func(error)
	// narrator is an honest seat, which reports the public events.
	narrator int

	mu       sync.Mutex
	pending  map[int]*dealtHand
	out      []*protocol.Fault // since the last hand
	tally    tally
	finished int // hands
	steps    int // in this hand
}

type dealtHand struct {
	game.Dealt
	out   []*protocol.Fault
	faces [][]int
	// missing counts the seats that have yet to read their cards, and the narrator's word.
	missing int
}

func newDealScreen(flags dealCommand, config protocol.Config, faults []protocoltest.Fault, fail func(error)) *dealScreen {
	s := &dealScreen{
		flags: flags, config: config, namer: newCardNamer(config.Cards), progress: newProgress(),
		start: time.Now(), fail: fail, pending: map[int]*dealtHand{}, tally: tally{},
	}
	if len(faults) > 0 && faults[0].Seat == 0 {
		s.narrator = 1
	}
	return s
}

func (s *dealScreen) observe(view protocol.View, event protocol.Event) {
	dealt, isDealt := event.(game.Dealt)
	if !isDealt && view.Seat() != s.narrator {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch event := event.(type) {
	case protocol.Step:
		s.step(event)
	case *protocol.Fault:
		s.out = append(s.out, event)
	default:
		s.collect(view, dealt)
	}
}

func (s *dealScreen) step(step protocol.Step) {
	if s.tally[step.Action]++; step.Action != protocol.Confirming {
		s.steps++
	}
	hand := min(1, float64(s.steps)/float64(2*s.config.Seats))
	s.progress.show((float64(s.finished)+hand)/float64(s.flags.Hands),
		fmt.Sprintf("hand %d, seat %d: %s", s.finished+1, step.Seat, step.Action))
}

// collect prints a hand once each seat that has cards has read its own.
func (s *dealScreen) collect(view protocol.View, dealt game.Dealt) {
	seat := view.Seat()
	needed := func(seat int) bool { return seat == s.narrator || len(dealt.Hands[seat]) > 0 }
	if !needed(seat) {
		return
	}
	hand := s.pending[dealt.Number]
	if hand == nil {
		hand = &dealtHand{Dealt: dealt, faces: make([][]int, len(dealt.Hands))}
		for other := range dealt.Hands {
			if needed(other) {
				hand.missing++
			}
		}
		s.pending[dealt.Number] = hand
	}
	hand.faces[seat] = view.Faces(dealt.Hands[seat])
	if seat == s.narrator {
		hand.out, s.out, s.finished, s.steps = s.out, nil, dealt.Number, 0
	}
	if hand.missing--; hand.missing == 0 {
		delete(s.pending, dealt.Number)
		s.progress.makeRoom()
		if err := s.print(hand); err != nil {
			s.fail(err)
		}
	}
}

func (s *dealScreen) print(hand *dealtHand) error {
	if s.flags.JSON {
		return json.NewEncoder(os.Stdout).Encode(s.jsonOf(hand))
	}
	var b strings.Builder
	fmt.Fprintf(&b, "Hand %d\n", hand.Number)
	for _, fault := range hand.out {
		fmt.Fprintf(&b, "  ! %v\n", fault)
	}
	if hand.Void != nil {
		fmt.Fprintf(&b, "  void: %v\n", hand.Void)
	}
	width := len(fmt.Sprint("seat ", s.config.Seats-1))
	for seat, faces := range hand.faces {
		if hand.Void == nil && s.flags.Cards > 0 {
			fmt.Fprintf(&b, "  %-*s  %s\n", width, fmt.Sprint("seat ", seat), cmp.Or(s.namer.line(faces), "out"))
		}
	}
	if len(hand.Board) > 0 {
		fmt.Fprintf(&b, "  %-*s  %s\n", width, "board", s.namer.line(hand.Board))
	}
	_, err := fmt.Println(b.String())
	return err
}

type handJSON struct {
	Hand  int         `json:"hand"`
	Hands [][]string  `json:"hands"`
	Board []string    `json:"board"`
	Out   []faultJSON `json:"out,omitempty"`
	Void  string      `json:"void,omitempty"`
}

func (s *dealScreen) jsonOf(hand *dealtHand) handJSON {
	line := handJSON{Hand: hand.Number, Board: s.namer.names(hand.Board), Out: faultsJSON(hand.out)}
	for _, faces := range hand.faces {
		line.Hands = append(line.Hands, s.namer.names(faces))
	}
	if hand.Void != nil {
		line.Void = hand.Void.Error()
	}
	return line
}

func (s *dealScreen) finish(report protocol.Report) error {
	if s.progress.clear(); s.flags.JSON {
		return nil
	}
	proved := "Each seat verified the others' proofs: no card was added, lost, changed or given away."
	if s.config.Mode == protocol.Showdown {
		proved = "Showdown mode has no proofs: the keys were revealed and checked, so the log shows every card."
	}
	_, err := fmt.Printf("%v on %s.\n%s\n%s, %s in %d log entries.\n", s.tally, describeGroup(s.config), proved,
		elapsed(time.Since(s.start)), byteSize(report.Bytes), report.Entries)
	if s.flags.Log != "" && err == nil {
		_, err = fmt.Printf("Anyone can check the log with: mentalpoker audit %s\n", shellWord(s.flags.Log))
	}
	return err
}
