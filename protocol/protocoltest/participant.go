package protocoltest

import (
	"context"
	"errors"

	"example.com/mentalpoker/protocol"
)

// A participant is one seat, or the auditor.
type participant[R any] struct {
	outcome protocol.Outcome[R]
	err     error
	heard   *chronicle
	events  int
}

func (p *participant[R]) failed() bool {
	return p.err != nil && !protocol.FromLog(p.err) && !errors.Is(p.err, protocol.ErrTruncated) && !errors.Is(p.err, errVanished)
}

func (p *participant[R]) listen(next protocol.Observer) protocol.Observer {
	p.events = 0
	return func(view protocol.View, event protocol.Event) {
		p.heard.note(p.events, view.Seat(), event.String())
		p.events++
		if next != nil {
			next(view, event)
		}
	}
}

func (p *participant[R]) audit(ctx context.Context, log protocol.Holder, setup Setup, game protocol.Game[R]) {
	if setup.Knowledge != nil {
		log = tracedLog{log, setup.Knowledge}
	}
	observer := p.listen(setup.Auditor)
	var lobby *protocol.Lobby
	if lobby, p.err = protocol.Join(ctx, log, setup.Config); p.err == nil {
		p.outcome, p.err = protocol.Watch(ctx, lobby, observer, game)
	}
}

func (p *participant[R]) play(ctx context.Context, l *link, game protocol.Game[R]) {
	seat := l.setup.Room.Seat(l.seat)
	seat.Store = newStore(l.setup.Seed, l.seat)
	observer := seat.Observer
	l.resumed = func(events int) { p.events = events }
	for p.err = errRestarts; errors.Is(p.err, errRestarts); l.rewind() {
		seat.Observer = p.listen(observer)
		var lobby *protocol.Lobby
		if lobby, p.err = protocol.Host(l, l.setup.Config); l.seat > 0 {
			lobby, p.err = protocol.Join(ctx, l, l.setup.Config)
		}
		if p.err == nil {
			p.outcome, p.err = protocol.Play(ctx, lobby, seat, game)
		}
	}
	if errors.Is(p.err, errVanished) {
		p.outcome = protocol.Outcome[R]{}
	}
}
