package relay

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

// Limits bound what a [Server] gives out. A zero field takes its default.
//
// A table has one place for each of its seats. A place has a connection, a part of
// the table's rates and a share of the disk, none of which anyone else can use up.
type Limits struct {
	// Tables is how many tables are stored at once, and Places how many places they have in all.
	Tables, Places int
	// PlaceBytes is how much one place may ever write.
	PlaceBytes int64
	// Payload is the size of the largest message, from MinPayload to MaxPayload.
	Payload int
	// Watchers bounds the connections that have no place, and TableWatchers those to one table.
	Watchers, TableWatchers int
	// WriteRate is the bytes that one table takes in a second, split evenly among its
	// places. So it is also the most that a flood can make a seat download.
	WriteRate int
	// ReadRate is the bytes that one table's watchers fetch in a second. Its places
	// split as much again, but each has at least four times WriteRate, to catch up with.
	ReadRate int
	// Idle is how long a table is kept with no player connected. Linger is how long
	// it is kept with nobody connected, once every place has called [Log.Done].
	Idle, Linger time.Duration
}

// The range of [Limits.Payload].
const (
	MinPayload = 4 << 10
	MaxPayload = 8 << 20
)

// DefaultLimits returns the defaults.
func DefaultLimits() Limits {
	return Limits{
		Tables: 256, Places: 2048, PlaceBytes: 32 << 20, Payload: 1 << 20, Watchers: 2048, TableWatchers: 64,
		WriteRate: 256 << 10, ReadRate: 16 << 20, Idle: 24 * time.Hour, Linger: time.Hour,
	}
}

func (l Limits) complete() (Limits, error) {
	d := DefaultLimits()
	l = Limits{
		Tables: cmp.Or(l.Tables, d.Tables), Places: cmp.Or(l.Places, d.Places), PlaceBytes: cmp.Or(l.PlaceBytes, d.PlaceBytes),
		Payload: cmp.Or(l.Payload, d.Payload), Watchers: cmp.Or(l.Watchers, d.Watchers), TableWatchers: cmp.Or(l.TableWatchers, d.TableWatchers),
		WriteRate: cmp.Or(l.WriteRate, d.WriteRate), ReadRate: cmp.Or(l.ReadRate, d.ReadRate),
		Idle: cmp.Or(l.Idle, d.Idle), Linger: cmp.Or(l.Linger, d.Linger),
	}
	if min(l.Tables, l.Places, l.Watchers, l.TableWatchers, l.WriteRate, l.ReadRate) < 0 || l.PlaceBytes < 0 || min(l.Idle, l.Linger) < 0 {
		return l, errors.New("a limit cannot be negative")
	}
	if l.Payload < MinPayload || l.Payload > MaxPayload {
		return l, fmt.Errorf("the payload limit is from %d to %d bytes, not %d", MinPayload, MaxPayload, l.Payload)
	}
	return l, nil
}
