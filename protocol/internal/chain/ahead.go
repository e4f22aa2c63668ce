package chain

import (
	"context"
	"slices"
	"time"

	"example.com/mentalpoker/protocol/internal/wire"
)

// hasWork reports whether a side chain has changed since this seat last looked at
// it. It leaves out one whose step the present round awaits, which Await sends.
func (p *Participant) hasWork(side *Side) bool {
	return side.Work != nil && side.workedAt != side.head && side != p.round.Side
}

func (p *Participant) hasWorkAhead() bool {
	return p.speaks() && slices.ContainsFunc(p.sides, p.hasWork)
}

// workAhead checks the side chains' new steps, and sends any that are this seat's to
// make. It sends each once: one that is lost is sent again when a round awaits it.
func (p *Participant) workAhead(ctx context.Context) error {
	for _, side := range p.sides {
		if !p.hasWork(side) {
			continue
		}
		side.workedAt = side.head
		body := side.Work()
		if body == nil {
			continue
		}
		if err := p.log.Append(ctx, p.signSideStep(side, body), time.Time{}); err != nil {
			return err
		}
	}
	return nil
}

func (p *Participant) signSideStep(side *Side, body []byte) []byte {
	p.own.step = p.signer.signUnstored(wire.Prepare, p.seat, side.head, body)
	side.sent, _ = wire.Parse(p.own.step)
	return p.own.step
}

// Take absorbs a side chain, as [Chain.Absorb] does, and checks the new head against
// the seat's stored answer.
func (p *Participant) Take(side *Side) error {
	height := p.height
	p.Absorb(side)
	return p.followFrom(height)
}
