package session

import (
	"context"
	"errors"
	"fmt"
	"path"
	"sync/atomic"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
)

// A Table is one participant's connection to a table whose terms it has read.
// Call [Table.Play] once, and then [Table.Close].
type Table struct {
	// Match is the game and its terms.
	Match game.Match

	invite  relay.Invite
	options Options
	// state names the seat's record in the storage. It is empty for a spectator.
	state string
	stage stage
	// unlock lets another run use the seat.
	unlock func() error
	// host is nil for all but the host.
	host *host

	connection *relay.Log
	lobby      *protocol.Lobby
	follower   atomic.Pointer[view.Follower]

	// leaving ends when the participant wants to go for good.
	leaving context.Context
	leave   context.CancelFunc
}

// A stage is how far a participant had come before this run.
type stage int

const (
	watching stage = iota // It has no seat, and wants none.
	arriving              // It has yet to take a seat.
	resuming              // Its seat is stored.
	finished              // It has left, or the table has closed, so its secrets are erased.
)

func (t *Table) store() protocol.Store { return relay.SeatStore(t.options.Storage, t.state) }

// loadStage reads the seat's record, and so also finds any damage to it before connecting.
func (t *Table) loadStage() error {
	stored, err := t.store().Load()
	if err != nil {
		return err
	}
	over, err := protocol.Finished(t.store())
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", t.state, err)
	case over:
		t.stage = finished
	case stored != nil:
		t.stage = resuming
	default:
		t.stage = arriving
	}
	return nil
}

// plays reports whether the participant will sit at the table, and not just follow it.
func (t *Table) plays() bool { return t.stage == arriving || t.stage == resuming }

func newTable(invite relay.Invite, options Options, state string) *Table {
	t := &Table{invite: invite, options: options, state: state, unlock: func() error { return nil }}
	t.leaving, t.leave = context.WithCancel(context.Background())
	return t
}

// Watch connects to a table as a spectator. Either of its invites will do.
func Watch(ctx context.Context, invite relay.Invite, options Options) (*Table, error) {
	t := newTable(invite.Watching(), options, "")
	if err := t.connect(ctx); err != nil {
		return nil, errors.Join(err, t.Close(ctx))
	}
	return t, nil
}

// Join connects to a table as a player, and reads its terms. It takes no seat yet.
// If the storage holds a seat at that table, [Table.Play] will resume it.
func Join(ctx context.Context, invite relay.Invite, options Options) (*Table, error) {
	if !invite.CanPlay() {
		return nil, relay.ErrWatchOnly
	}
	t := newTable(invite, options, guestState(invite))
	unlock, err := options.Storage.Lock(t.state)
	if err != nil {
		return nil, &StorageError{err}
	}
	t.unlock = unlock
	err = t.loadStage()
	if err == nil {
		err = t.connect(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, t.Close(ctx))
	}
	return t, nil
}

// connect opens the table's log from its start, and reads the terms from it.
func (t *Table) connect(ctx context.Context) error {
	connection, err := relay.Open(ctx, t.invite, t.relayOptions())
	if err != nil {
		return err
	}
	t.lobby, err = protocol.Find(ctx, t.use(connection), t.options.Relay.Known)
	if err != nil {
		return err
	}
	t.Match, err = t.options.Games.Find(t.lobby.Config())
	if err != nil {
		return fmt.Errorf("cannot follow this table: %w", err)
	}
	return nil
}

// use makes a connection the table's own, and returns it as the log to read.
func (t *Table) use(connection *relay.Log) protocol.Log {
	t.connection = connection
	if t.options.Record == nil {
		return connection
	}
	return t.options.Record(connection)
}

func (t *Table) disconnect() {
	if t.connection != nil {
		t.connection.Close()
	}
}

func (t *Table) relayOptions() relay.Options {
	options := t.options.Relay
	options.Dir, options.Storage = "", nil
	if t.state != "" {
		options.Storage = inside{t.options.Storage, path.Dir(t.state)}
	}
	options.OnLink = func(up bool) {
		if up {
			t.options.notify(AllClear, "The relay is back.")
		} else {
			t.options.notify(Warning, "The connection to the relay is lost, or the relay cannot store entries. Trying again…")
		}
	}
	options.OnLow = func(left int64) {
		t.options.notify(Warning, fmt.Sprintf("This seat may write only %d KiB more to the relay, and must leave the table when that is nearly used.", left>>10))
	}
	return options
}

// announceSeats gives a notice for each seat as it is taken.
func (t *Table) announceSeats() {
	var names []string
	t.lobby.OnSeat(func(seat int, name string) {
		names = append(names, name)
		shown := view.Names(names)[len(names)-1]
		if name == "" {
			shown = "no name"
		}
		text, taken := fmt.Sprintf("Seat %d: %s", seat, shown), seat+1
		for _, other := range t.Last().Seats {
			if other.Presence == view.Gone {
				taken--
			}
		}
		if chairs := t.Match.Config.Seats; taken <= chairs { // A resumed seat has yet to hear who has gone.
			text += fmt.Sprintf(" (%d of %d)", taken, chairs)
		}
		t.options.notify(Progress, text)
		if t.host != nil {
			t.host.seated(seat)
		}
	})
}

// Behind reports whether the participant is still reading what was logged a while
// ago. A screen should then skip its pauses. Any goroutine may call it.
func (t *Table) Behind() bool { return t.connection.Behind() }

// Leave gives up the seat for good, as the post [view.Leave] does. [Table.Play] returns
// [ErrLeft] once the table no longer needs it, except that a host stays until the match ends.
// To stop and keep the seat, cancel Play's context instead. Any goroutine may call Leave.
func (t *Table) Leave() { t.leave() }

// Post asks for something out of turn, such as to sit out or to chat, or says why that is
// not allowed now. A view's Room lists what is. Any goroutine may call Post while
// [Table.Play] runs, but not from within the display's Show.
func (t *Table) Post(post view.Post) error {
	follower := t.follower.Load()
	if follower == nil {
		return errors.New("the table has not begun")
	}
	return follower.Post(post)
}

// Last returns the latest view of the table. Any goroutine may call it.
func (t *Table) Last() view.View {
	if follower := t.follower.Load(); follower != nil {
		return follower.Last()
	}
	return view.View{Seat: protocol.Spectator}
}

// CanResume reports whether the participant has a seat that is stored and not out, so
// that it could return after [Table.Play] was interrupted.
func (t *Table) CanResume() bool {
	if !t.plays() || t.Last().Out || t.awaitsSeat() || t.host != nil && t.host.discard {
		return false
	}
	stored, _ := t.store().Load()
	return stored != nil
}

// Close ends the connection, and lets another run use the seat. After a finished match,
// a host's own relay first stays up until the guests have read the end, for at most
// a minute or until ctx ends.
func (t *Table) Close(ctx context.Context) error {
	t.leave()
	t.disconnect()
	var err error
	if t.host != nil {
		err = t.host.close(ctx)
	}
	return errors.Join(err, t.unlock())
}
