package relay

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

// Limits bound what a [Server] gives out. A zero field takes its default.
type Limits struct {
	// Tables is how many tables are stored at once, and TableBytes the size of each.
	Tables     int
	TableBytes int64
	// Payload is the size of the largest message, from 4 KiB to 8 MiB.
	Payload int
	// Connections is for the whole server. Players and Watchers are the connections
	// of one table, counted apart so that watchers cannot crowd players out.
	Connections, Players, Watchers int
	// EntryRate and ByteRate bound what one table takes in a second. Its players'
	// connections are served in turn.
	EntryRate, ByteRate int
	// ReadRate bounds the entries that one connection fetches in a second, and
	// ReadByteRate the bytes that one table's players, or its watchers, do.
	ReadRate, ReadByteRate int
	// Idle is how long a table is kept with no player connected. A blind relay
	// cannot tell a finished table from an abandoned one.
	Idle time.Duration
}

// The range of [Limits.Payload].
const (
	MinPayload = 4 << 10
	MaxPayload = 8 << 20
)

// DefaultLimits returns the defaults.
func DefaultLimits() Limits {
	return Limits{
		Tables: 256, TableBytes: 256 << 20, Payload: 1 << 20,
		Connections: 4096, Players: 32, Watchers: 64,
		EntryRate: 250, ByteRate: 2 << 20, ReadRate: 4000, ReadByteRate: 16 << 20,
		Idle: 24 * time.Hour,
	}
}

func (l Limits) complete() (Limits, error) {
	d := DefaultLimits()
	l = Limits{
		Tables: cmp.Or(l.Tables, d.Tables), TableBytes: cmp.Or(l.TableBytes, d.TableBytes), Payload: cmp.Or(l.Payload, d.Payload),
		Connections: cmp.Or(l.Connections, d.Connections), Players: cmp.Or(l.Players, d.Players), Watchers: cmp.Or(l.Watchers, d.Watchers),
		EntryRate: cmp.Or(l.EntryRate, d.EntryRate), ByteRate: cmp.Or(l.ByteRate, d.ByteRate), ReadRate: cmp.Or(l.ReadRate, d.ReadRate),
		ReadByteRate: cmp.Or(l.ReadByteRate, d.ReadByteRate), Idle: cmp.Or(l.Idle, d.Idle),
	}
	if min(l.Tables, l.Connections, l.Players, l.Watchers, l.EntryRate, l.ByteRate, l.ReadRate, l.ReadByteRate) < 0 || l.TableBytes < 0 || l.Idle < 0 {
		return l, errors.New("a limit cannot be negative")
	}
	if l.Payload < MinPayload || l.Payload > MaxPayload {
		return l, fmt.Errorf("the payload limit is from %d to %d bytes, not %d", MinPayload, MaxPayload, l.Payload)
	}
	return l, nil
}
