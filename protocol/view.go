package protocol

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/mentalpoker/protocol/internal/cards"
	"example.com/mentalpoker/protocol/internal/seats"
)

const (
	// Spectator is the seat of a participant that has none.
	Spectator = seats.Spectator
	// Unknown is the face of a card that a participant has not seen.
	Unknown = cards.Unknown
)

// A View is what one participant knows. Players and observers get one; a game
// never does.
type View struct{ table *Table }

// Seat returns the participant's seat, or Spectator.
func (v View) Seat() int { return v.table.referee.Seat() }

// Config returns the table's terms.
func (v View) Config() Config { return v.table.config }

// Names returns the name that each seat gave.
func (v View) Names() (names []string) {
	for _, member := range v.table.referee.chain.Roster() {
		names = append(names, member.Name)
	}
	return names
}

// Out returns the faults of the seats that are out, in the order in which they went.
func (v View) Out() []*Fault { return slices.Clone(v.table.referee.faults) }

// Refusal says why this seat's last answer to the present question was illegal. It
// is nil when a question is first asked.
func (v View) Refusal() error { return v.table.decider.refusal }

// TimeLeft returns how long the awaited seats have, by the log's clock. For a [Player]
// that is as of when it was first asked, and for an [Observer] it is the whole time of
// the next step.
func (v View) TimeLeft() time.Duration {
	if v.table.decider.thinking {
		return v.table.referee.chain.TimeToThink()
	}
	return v.table.referee.chain.TimeLeft()
}

// Attendance returns who is at the table.
func (v View) Attendance() Attendance { return v.table.Attendance() }

// Face returns the face behind a handle if this participant has held it, peeked
// at it or seen it face up, and otherwise Unknown. It works on dead handles too.
func (v View) Face(c Card) int {
	if v.table == nil { // as in the zero Outcome
		return Unknown
	}
	return v.table.dealer.Known(c.card)
}

// Faces returns the Face of each card.
func (v View) Faces(cards []Card) []int {
	faces := make([]int, len(cards))
	for i, c := range cards {
		faces[i] = v.Face(c)
	}
	return faces
}

// A Holding is the cards that one holder has.
type Holding struct {
	// Holder is a seat, Everyone for cards that are face up, or Nobody.
	Holder int
	Cards  Pile
}

// Cards lists the live handles by holder: undealt, face up, and then seat by seat.
func (v View) Cards() (holdings []Holding) {
	byHolder := v.table.dealer.ByHolder()
	for _, holder := range slices.Sorted(maps.Keys(byHolder)) {
		pile, _ := wrap(byHolder[holder], nil)
		holdings = append(holdings, Holding{holder, pile})
	}
	return holdings
}

// An Event is a public happening: an accepted [Step], a [*Fault], or whatever the game
// tells. A resumed seat hears them all again, but for any that [Table.Checkpoint] skips.
type Event = fmt.Stringer

// A Note is an [Event] that is only text.
type Note string

// String returns the text.
func (n Note) String() string { return string(n) }

// An Observer is told each event, before the table goes on.
type Observer func(View, Event)
