package protocol

import "fmt"

const (
	// Spectator is the seat of a participant that has none.
	Spectator = -1
	// Unknown is the face of a card that a participant has not seen.
	Unknown = -1
)

// A View is what one participant knows. Players and observers get one; a game
// never does.
type View struct{ table *Table }

// Seat returns the participant's seat, or Spectator.
func (v View) Seat() int { return v.table.chain.seat }

// Face returns the face behind a handle if this participant has held it, peeked
// at it or seen it face up, and otherwise Unknown. It works on dead handles too.
func (v View) Face(c Card) int {
	if c.card == nil || c.card.deck.table != v.table {
		return Unknown
	}
	return c.card.known
}

// Faces returns the Face of each card.
func (v View) Faces(cards []Card) []int {
	faces := make([]int, len(cards))
	for i, c := range cards {
		faces[i] = v.Face(c)
	}
	return faces
}

// An Event is a public happening: an accepted [Step], a [*Fault], or whatever the
// game tells. A resumed seat hears them all again.
type Event = fmt.Stringer

// A Note is an [Event] that is only text.
type Note string

// String returns the text.
func (n Note) String() string { return string(n) }

// An Observer is told each event, before the table goes on.
type Observer func(View, Event)

// Tell passes an event to this participant's observer. Nothing is logged: every
// copy of the game tells its own. After a local failure nothing is told, since the
// game may then stray from the others' copies.
func (t *Table) Tell(event Event) {
	if t.observer != nil && t.err == nil {
		t.observer(View{t}, event)
	}
}

// Nobody is the holder of a card that has not been dealt.
const Nobody = -2

// A Holding is the cards that one holder has.
type Holding struct {
	// Holder is a seat, Everyone for cards that are face up, or Nobody.
	Holder int
	Cards  Pile
}

// Cards lists the live handles by holder: undealt, face up, and then seat by seat.
func (v View) Cards() []Holding {
	byHolder := make([]Pile, v.table.config.Seats-Nobody)
	for _, d := range v.table.decks {
		for _, c := range d.cards {
			holder := c.holder
			if c.up {
				holder = Everyone
			}
			if v.table.Live(Card{c}) {
				byHolder[holder-Nobody] = append(byHolder[holder-Nobody], Card{c})
			}
		}
	}
	var holdings []Holding
	for i, cards := range byHolder {
		if len(cards) > 0 {
			holdings = append(holdings, Holding{i + Nobody, cards})
		}
	}
	return holdings
}

// Config returns the table's terms.
func (v View) Config() Config { return v.table.config }

// Names returns the name that each seat gave.
func (v View) Names() []string { return v.table.report(false, nil).Names }

// Out returns the faults of the seats that are out, in the order in which they went.
func (v View) Out() []*Fault { return append([]*Fault(nil), v.table.faults...) }

// Refusal says why this seat's last answer to the present question was illegal. It
// is nil when a question is first asked.
func (v View) Refusal() error { return nil }
