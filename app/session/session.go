package session

import (
	"context"
	"errors"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
)

// Options are what a participant needs to get to a table.
type Options struct {
	// Games are those whose tables the participant can follow.
	Games game.Registry
	// Storage keeps what a seat needs to resume. A spectator has no use for it.
	Storage Storage
	// Relay says how to reach the relay: the dialer, TLS, or an address in place of
	// the invite's. The session sets its Storage, OnLink and OnLow itself.
	Relay relay.Options
	// Record, if set, wraps the log so as to keep a copy of it, as the method
	// Recording of a logfile.Writer does.
	Record func(protocol.Log) protocol.Log
	// Notify, if set, is told what happens around the game. It may be called from
	// any goroutine, and must not block.
	Notify func(Notice)
}

// A Notice is news that is no part of the game, in a sentence or two.
type Notice struct {
	Kind NoticeKind `json:"kind"`
	Text string     `json:"text"`
}

// A NoticeKind says how to show a [Notice].
type NoticeKind string

const (
	// Progress is one more line on the way to or from the table, such as who has sat down.
	Progress NoticeKind = "progress"
	// Warning should stay in view until the next Warning or AllClear.
	Warning NoticeKind = "warning"
	// AllClear ends a warning.
	AllClear NoticeKind = "all-clear"
)

func (o Options) notify(kind NoticeKind, text string) {
	if o.Notify != nil {
		o.Notify(Notice{kind, text})
	}
}

// A Seat is who plays, and who is shown the game. Every field is optional, and a
// spectator uses only Display and Observer.
type Seat struct {
	// Name is shown to the others.
	Name string
	// Display is shown every view of the table.
	Display view.Display
	// Player makes the moves. The default is to ask Display, or else the game's bot.
	Player protocol.Player
	// Person says that Player stands for a person, who may rebuy and be the host. Any other
	// Player is a bot, which does neither, so that a match among such seats ends by itself.
	Person bool
	// Observer is told every event, after Display has been shown it.
	Observer protocol.Observer
	// Accept lists the risks that the player agrees to run. A table that has any
	// other is refused with a [*ConsentError].
	Accept []Risk
}

// Play takes a seat at the table of an invite, and plays whichever of the games that
// table is for. The seat's secrets are kept in folder, so after a crash or a
// cancelled ctx the same call returns to the seat.
func Play(ctx context.Context, invite, folder string, seat Seat, games ...game.Definition) (protocol.Outcome[any], error) {
	parsed, err := relay.ParseInvite(invite)
	if err != nil {
		return protocol.Outcome[any]{}, err
	}
	if err := errors.Join(game.Registry(games).Check(), protocol.CheckName(seat.Name)); err != nil {
		return protocol.Outcome[any]{}, err
	}
	table, err := Join(ctx, parsed, Options{Games: games, Storage: Folder(folder)})
	if err != nil {
		return protocol.Outcome[any]{}, err
	}
	outcome, err := table.Play(ctx, seat)
	return outcome, errors.Join(err, table.Close(ctx))
}
