package deal

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// A printer looks over every seat's shoulder, which only a demonstration can.
type printer struct {
	flags    command
	config   protocol.Config
	namer    console.CardNamer
	progress *console.Progress
	start    time.Time
	fail     func(error)
	// narrator is an honest seat, which reports the public events.
	narrator int

	mu       sync.Mutex
	pending  map[int]*dealtHand
	out      []*protocol.Fault // since the last hand
	tally    console.Tally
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

func newPrinter(flags command, config protocol.Config, faults []protocoltest.Fault, fail func(error)) *printer {
	p := &printer{
		flags: flags, config: config, namer: console.NewCardNamer(config.Cards), progress: console.NewProgress(),
		start: time.Now(), fail: fail, pending: map[int]*dealtHand{}, tally: console.Tally{},
	}
	if len(faults) > 0 && faults[0].Seat == 0 {
		p.narrator = 1
	}
	return p
}

func (p *printer) observe(view protocol.View, event protocol.Event) {
	dealt, isDealt := event.(game.Dealt)
	if !isDealt && view.Seat() != p.narrator {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch event := event.(type) {
	case protocol.Step:
		p.step(event)
	case *protocol.Fault:
		p.out = append(p.out, event)
	default:
		p.collect(view, dealt)
	}
}

func (p *printer) step(step protocol.Step) {
	p.tally[step.Action]++
	if step.Action != protocol.Confirming {
		p.steps++
	}
	hand := min(1, float64(p.steps)/float64(2*p.config.Seats)) // What follows the seals is quick.
	p.progress.Show((float64(p.finished)+hand)/float64(p.flags.Hands),
		fmt.Sprintf("hand %d, seat %d: %s", p.finished+1, step.Seat, step.Action))
}

// collect prints a hand once each seat that has cards has read its own.
func (p *printer) collect(view protocol.View, dealt game.Dealt) {
	seat := view.Seat()
	needed := func(seat int) bool { return seat == p.narrator || len(dealt.Hands[seat]) > 0 }
	if !needed(seat) {
		return
	}
	hand := p.pending[dealt.Number]
	if hand == nil {
		hand = &dealtHand{Dealt: dealt, faces: make([][]int, len(dealt.Hands))}
		for other := range dealt.Hands {
			if needed(other) {
				hand.missing++
			}
		}
		p.pending[dealt.Number] = hand
	}
	hand.faces[seat] = view.Faces(dealt.Hands[seat])
	if seat == p.narrator {
		hand.out, p.out, p.finished, p.steps = p.out, nil, dealt.Number, 0
	}
	hand.missing--
	if hand.missing == 0 {
		delete(p.pending, dealt.Number)
		p.progress.MakeRoom()
		if err := p.print(hand); err != nil {
			p.fail(err)
		}
	}
}

func (p *printer) print(hand *dealtHand) error {
	if p.flags.JSON {
		return json.NewEncoder(os.Stdout).Encode(p.jsonOf(hand))
	}
	var b strings.Builder
	fmt.Fprintf(&b, "Hand %d\n", hand.Number)
	for _, fault := range hand.out {
		fmt.Fprintf(&b, "  ! %v\n", fault)
	}
	if hand.Void != nil {
		fmt.Fprintf(&b, "  void: %v\n", hand.Void)
	}
	width := len(fmt.Sprint("seat ", p.config.Seats-1))
	for seat, faces := range hand.faces {
		if hand.Void == nil && p.flags.Cards > 0 {
			fmt.Fprintf(&b, "  %-*s  %s\n", width, fmt.Sprint("seat ", seat), cmp.Or(p.namer.Line(faces), "out"))
		}
	}
	if len(hand.Board) > 0 {
		fmt.Fprintf(&b, "  %-*s  %s\n", width, "board", p.namer.Line(hand.Board))
	}
	_, err := fmt.Println(b.String())
	return err
}

type handJSON struct {
	Hand  int           `json:"hand"`
	Hands [][]string    `json:"hands"`
	Board []string      `json:"board"`
	Out   []console.Out `json:"out,omitempty"`
	Void  string        `json:"void,omitempty"`
}

func (p *printer) jsonOf(hand *dealtHand) handJSON {
	line := handJSON{Hand: hand.Number, Board: p.namer.Names(hand.Board), Out: console.Outs(hand.out)}
	for _, faces := range hand.faces {
		line.Hands = append(line.Hands, p.namer.Names(faces))
	}
	if hand.Void != nil {
		line.Void = hand.Void.Error()
	}
	return line
}

func (p *printer) finish(outcome protocol.Outcome[game.Dealt]) error {
	p.progress.Clear()
	if p.flags.JSON {
		return nil
	}
	proved := "Each seat verified the others' proofs: no card was added, lost, changed or given away."
	if p.config.Mode == protocol.Showdown {
		proved = "Showdown mode has no proofs: the keys were revealed and checked, so the log shows every card."
	}
	_, err := fmt.Printf("%v on %s.\n%s\n%s\n%s, %s in %d log entries.\n", p.tally, console.DescribeGroup(p.config), proved,
		console.DescribeDealing(outcome.View.Config()), console.Elapsed(p.start), console.ByteSize(outcome.Bytes), outcome.Entries)
	if p.flags.Log != "" && err == nil {
		_, err = fmt.Printf("Anyone can check the log with: mentalpoker audit %s\n", console.ShellWord(p.flags.Log))
	}
	return err
}
