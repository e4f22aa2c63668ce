package protocoltest

import (
	"fmt"
	"slices"

	"example.com/mentalpoker/protocol/internal/rig"
)

// A Kind is a way to misbehave.
type Kind string

// The kinds. The first four prove a false statement with the honest algorithm.
const (
	// DuplicateCard shuffles one card in twice.
	DuplicateCard Kind = "duplicate-card"
	// ForeignCard shuffles in a valid element that is no card.
	ForeignCard Kind = "foreign-card"
	// WrongKey shuffles with a key that is not its lock's.
	WrongKey Kind = "wrong-key"
	// BadStrip substitutes a card while stripping or sealing.
	BadStrip Kind = "bad-strip"
	// Garble signs a move with a byte too many.
	Garble Kind = "garble"
	// FalseComplaint complains of a card that it can read, in showdown mode.
	FalseComplaint Kind = "false-complaint"
	// Veto reads all that its keys and the log allow. It leaves as soon as it can tell
	// that a card which is being turned face up, the first of its deal, is one that
	// Setup.Dislikes. If it never can, that is no ErrUnused.
	Veto Kind = "veto"
	// Vanish stops for good instead of sending a message.
	Vanish Kind = "vanish"
	// Restart is killed between storing a message and sending it, and resumes.
	Restart Kind = "restart"
	// RestartSent is killed just after sending a message, and resumes.
	RestartSent Kind = "restart-sent"
)

// A Fault makes a seat misbehave once, at its first chance after it has sent
// After messages. Those include its join, its confirmation, its deposits and its steps
// for prepared decks, but not ticks or claims of a timeout.
type Fault struct {
	Seat  int
	Kind  Kind
	After int
}

func (f Fault) check(seats int) error {
	kinds := []Kind{DuplicateCard, ForeignCard, WrongKey, BadStrip, Garble, FalseComplaint, Veto, Vanish, Restart, RestartSent}
	if f.Seat < 0 || f.Seat >= seats || !slices.Contains(kinds, f.Kind) {
		return fmt.Errorf("cannot give seat %d of %d the fault %q", f.Seat, seats, f.Kind)
	}
	return nil
}

// strikes reports whether a fault of this kind is due, and uses it up.
func (l *link) strikes(kind Kind) bool {
	i := slices.IndexFunc(l.faults, func(f Fault) bool { return f.Kind == kind && f.After <= l.sent })
	if i >= 0 {
		l.faults = slices.Delete(l.faults, i, i+1)
	}
	return i >= 0
}

// has reports whether a fault of this kind is still to come.
func (l *link) has(kind Kind) bool {
	return slices.ContainsFunc(l.faults, func(f Fault) bool { return f.Kind == kind })
}

// Rig implements rig.Log.
func (l *link) Rig() rig.Rig {
	r := rig.Rig{Stack: l.stack, Resumed: l.resumed}
	if l.has(Veto) {
		r.Leave = l.vetoes
	}
	if l.has(Veto) || l.setup.Knowledge != nil {
		r.Key = l.keepKey
	}
	if len(l.faults) > 0 {
		r.Tamper, r.Garble, r.Complain = l.tamper, l.garble, func() bool { return l.strikes(FalseComplaint) }
	}
	return r
}

func (l *link) tamper(m *rig.Change) {
	g := l.setup.Config.Group
	foreign, rest := g.Hash("protocoltest", []byte("foreign")), m.Out.Slice(1, m.Out.Len())
	switch {
	case m.Shuffle && l.strikes(DuplicateCard):
		m.Out = g.Concat(rest.Slice(0, 1), rest)
	case m.Shuffle && l.strikes(WrongKey):
		m.Y = foreign
	case m.Shuffle && l.strikes(ForeignCard), m.Strip && l.strikes(BadStrip):
		m.Out = g.Concat(foreign, rest)
	}
}

func (l *link) garble(body []byte) []byte {
	if l.strikes(Garble) {
		return append(body, 0)
	}
	return body
}

// stack has seat 0 put the deck in order, and the others leave it so.
func (l *link) stack(n, cards int) (order []int) {
	if n >= len(l.setup.Stack) {
		return nil
	}
	if l.seat == 0 {
		order = slices.Clone(l.setup.Stack[n])
	}
	l.stacked = max(l.stacked, n+1)
	top := order
	for face := range cards {
		if !slices.Contains(top, face) {
			order = append(order, face)
		}
	}
	return order
}
