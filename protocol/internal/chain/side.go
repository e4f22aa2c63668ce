package chain

import (
	"slices"

	"example.com/mentalpoker/internal/domain"
	"example.com/mentalpoker/protocol/internal/wire"
)

// A Side is a side chain: steps that seats make ahead of time, in a fixed order,
// while rounds go on. The steps involve no choice and show nothing, so they have no
// clock and are not stored before they are sent. They do not touch the table's state
// until the chain takes them.
type Side struct {
	// Work, if set, is called when this seat has nothing else to do and there are new
	// steps. It returns the body of the next step, if that is this seat's to make.
	Work func() (body []byte)

	first, head wire.Head
	order       []int // the seat that makes each step
	steps       []wire.Message
	// trimmed says that the head no longer follows from the steps.
	trimmed bool

	// workedAt is the head for which Work was last called, and sent is this seat's
	// latest step.
	workedAt wire.Head
	sent     wire.Message
}

// Head returns the head that the next step is signed over.
func (s *Side) Head() wire.Head { return s.head }

// Steps returns the steps that are in the log. They are authentic, but may be invalid.
func (s *Side) Steps() []wire.Message { return s.steps }

// Next returns the seat that makes the next step, unless all are made.
func (s *Side) Next() (seat int, ok bool) {
	if len(s.steps) == len(s.order) {
		return 0, false
	}
	return s.order[len(s.steps)], true
}

func (s *Side) add(m wire.Message) {
	s.head = domain.Sum(domain.Side, m.Digest())
	s.steps = append(s.steps, m)
}

// maxInvalidStep is the longest body of an invalid step that is kept.
const maxInvalidStep = 16 << 10

// Trim is told how many of the steps are valid, and cuts each long one after those down
// to a body of one byte, which is invalid too. Otherwise a cheat could choose the size of
// everyone's checkpoint. The head still covers the whole step, and the log has it.
func (s *Side) Trim(valid int) {
	for i, m := range s.steps {
		if i >= valid && len(m.Body) > maxInvalidStep {
			s.steps[i], _ = wire.Parse(slices.Clone(m.Bytes[:wire.Overhead+1]))
			s.trimmed = true
		}
	}
}

// BeginSide starts a side chain for a plan, with a step for each seat of the order.
// The count of plans is hashed in, so that two equal plans on one head share no key.
func (c *Chain) BeginSide(plan []byte, order []int) *Side {
	first := domain.Sum(domain.Plan, c.head[:], plan, domain.Number(c.plans))
	c.plans++
	side := &Side{first: first, head: first, order: order}
	c.sides = append(c.sides, side)
	return side
}

// Sides returns the side chains that have not been dropped, oldest first.
func (c *Chain) Sides() []*Side { return c.sides }

// DropSide forgets a side chain, and skips its steps from then on.
func (c *Chain) DropSide(side *Side) {
	c.sides = slices.DeleteFunc(c.sides, func(s *Side) bool { return s == side })
}

// readSideStep adds the first authentic message for each step.
func (c *Chain) readSideStep(m *wire.Message) {
	for _, side := range c.sides {
		seat, open := side.Next()
		if !open || m.Head != side.head || m.Seat != seat || !c.authentic(m) {
			continue
		}
		side.add(*m)
		if c.round.Side == side {
			c.round.record(*m)
		}
	}
}

// Absorb makes the steps that a side chain has so far part of the table's history.
// Each step that is left must then be awaited in a round of its own.
func (c *Chain) Absorb(side *Side) {
	if len(side.steps) > 0 {
		c.advance(domain.Sum(domain.Take, c.head[:], side.head[:]), len(side.steps))
	}
}
