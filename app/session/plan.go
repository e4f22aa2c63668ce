package session

import (
	"cmp"
	"context"
	"fmt"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
)

// A Plan is the table that a host wants. Only Game is required.
type Plan struct {
	Game game.Definition
	// Base and Options are as for [game.Definition.New].
	Base    protocol.Config
	Options map[string]string
	// Bots is how many seats after the host's are taken by bots in its process.
	Bots int
	// Own runs the relay in this process. Without it, the table is opened on the
	// relay that Servers names in [Options.Relay].
	Own *OwnRelay

	// New abandons an unfinished table in the storage, instead of resuming it.
	New bool
	// BeforeNew, if set, is called when there is no table to resume, before anything
	// is changed. An error from it stops the host.
	BeforeNew func() error
	// OnInvite, if set, is given the player invite during [Table.Play], as soon as guests
	// may use it. An error from it stops the host, and a new table is then not kept.
	OnInvite func(relay.Invite) error
}

// An OwnRelay is a relay that a host runs for its one table.
type OwnRelay struct {
	// Listen is the address to listen on, and may be empty or have port 0. Advertise,
	// if set, is what the invites say instead of the addresses that Start returns.
	Listen, Advertise string
	// Start starts the relay on an address. On resuming, that is the one it had before.
	Start func(listen string) (Server, Addresses, error)
}

// A Server is a running relay, such as package relay/server starts.
type Server interface {
	// Drain waits until that many seats have said that they are done, and nobody is connected.
	Drain(ctx context.Context, seats int) error
	Close() error
}

// Addresses are where a running relay is.
type Addresses struct {
	// Bound is what it listens on, Local is how this process reaches it, and Public is
	// how guests may, with commas between.
	Bound, Local, Public string
}

// match returns the match that the plan describes, or what is wrong with it.
func (p Plan) match() (game.Match, error) {
	p.Base.Open = p.Game.Open
	match, err := p.Game.New(p.Base, p.Options)
	if err != nil {
		return match, err
	}
	match.Config, err = match.Config.Complete()
	// Left to the engine, a log that could not hold a round would silently deal in turn.
	match.Config.Dealing = cmp.Or(match.Config.Dealing, protocol.Together)
	if err == nil && (p.Bots < 0 || p.Bots >= match.Config.Seats) {
		err = fmt.Errorf("this table can have from 0 to %d bots, not %d", match.Config.Seats-1, p.Bots)
	}
	if values, _ := p.Game.Values(p.Options); err == nil && p.Game.Open && values["start"] != 0 && values["start"] <= int64(p.Bots) {
		err = fmt.Errorf("--start counts the host and its %d bots, so it must be at least %d", p.Bots, p.Bots+1)
	}
	return match, err
}

// choices returns the plan as a booking keeps it, given its complete terms.
func (p Plan) choices(config protocol.Config) (Choices, error) {
	values, err := p.Game.Values(p.Options)
	choices := Choices{Game: p.Game.Name, Options: values, Group: config.Group.Info().Name, TimeLimit: config.TimeLimit, Bots: p.Bots}
	if p.Own != nil {
		choices.OwnRelay, choices.Listen, choices.Advertise = true, p.Own.Listen, p.Own.Advertise
	}
	return choices, err
}
