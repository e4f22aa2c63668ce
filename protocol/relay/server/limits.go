package server

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay/internal/frame"
)

// Limits bound what a [Server] gives out. A zero field takes its default.
//
// A place is one player's share of the relay: a connection, a part of its table's rates,
// and a quota on the disk. Nobody else can use those up. Relays on one cluster count tables,
// places and quotas together, and each counts its own connections.
type Limits struct {
	// Tables is how many tables are stored at once, and Places how many places they have in all.
	Tables, Places int
	// PlaceBytes is a place's quota: how much it may ever write. WaitBytes is how much more
	// it may write in ticks, which a player sends while it waits for the others.
	PlaceBytes, WaitBytes int64
	// Payload is the size of the largest message, from MinPayload to MaxPayload.
	Payload int
	// Watchers bounds the connections that have no place, such as those of spectators.
	// TableWatchers bounds those to one table.
	Watchers, TableWatchers int
	// WriteRate is the bytes that one table takes in a second, split evenly among its
	// places. It applies only while some player has fallen behind in reading, so it bounds
	// what a flood can make a player download, and does not slow a game. An open table
	// takes three times as much, since most of its places are spare.
	WriteRate int
	// ReadRate is the bytes of old entries that one table's spectators fetch in a second.
	// Its places split as much again, but each has at least four times WriteRate.
	ReadRate int

	// AddressTables, AddressPlaces and AddressWatchers are how much of Tables, Places and
	// Watchers can go to one network address. AddressRate is the bytes that it may send
	// and receive in a second, where a write or a login counts for more than its size.
	AddressTables, AddressPlaces, AddressWatchers, AddressRate int

	// Idle is how long a table is kept with no player connected. Linger is how long
	// it is kept with nobody connected, once every player has said that it is done.
	Idle, Linger time.Duration
}

// The range of [Limits.Payload].
const (
	MinPayload = 4 << 10
	MaxPayload = frame.MaxPayload
)

// DefaultLimits returns the defaults.
func DefaultLimits() Limits {
	limits, _ := Limits{}.complete() // they are valid
	return limits
}

func (l Limits) complete() (Limits, error) {
	negative := errors.Join(
		fill(&l.Tables, 256), fill(&l.Places, 2048), fill(&l.PlaceBytes, 32<<20), fill(&l.WaitBytes, 32<<20),
		fill(&l.Payload, 1<<20), fill(&l.Watchers, 2048), fill(&l.TableWatchers, 64),
		fill(&l.WriteRate, 256<<10), fill(&l.ReadRate, 16<<20),
		fill(&l.AddressTables, 16), fill(&l.AddressPlaces, protocol.MaxSeats), fill(&l.AddressWatchers, 128), fill(&l.AddressRate, 16<<20),
		fill(&l.Idle, 24*time.Hour), fill(&l.Linger, time.Hour),
	)
	if negative == nil && (l.Payload < MinPayload || l.Payload > MaxPayload) {
		return l, fmt.Errorf("the payload limit is from %d to %d bytes, not %d", MinPayload, MaxPayload, l.Payload)
	}
	return l, negative
}

func fill[T ~int | ~int64](limit *T, byDefault T) error {
	*limit = cmp.Or(*limit, byDefault)
	if *limit < 0 {
		return errors.New("a limit cannot be negative")
	}
	return nil
}
