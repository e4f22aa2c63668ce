// Package relay carries a table's log between machines, on NATS JetStream.
//
// An [Invite] names a table and holds its keys. [Create] and [Open] return a [Log]
// that encrypts every entry before it leaves the process, so the server orders
// and stores what it cannot read. That server is either a [Server], which is
// embedded and keeps each seat to its own part of its own table, or any other NATS server or
// cluster with JetStream.
//
// docs/hosting.md gives the formats, the limits, and what a relay is trusted for.
package relay

import "errors"

// Version numbers the invite, the envelope and the exchange with a [Server].
const Version = 1

var (
	// ErrInvite reports text that is not a whole invite.
	ErrInvite = errors.New("not a usable invite")
	// ErrVersion reports an invite or a relay of another [Version].
	ErrVersion = errors.New("version mismatch")
	// ErrUnreachable reports a relay that does not answer.
	ErrUnreachable = errors.New("cannot reach the relay")
	// ErrDenied reports a server that refuses this client's credentials or requests.
	ErrDenied = errors.New("the relay refuses access")
	// ErrNoTable reports a table that the relay does not have, or no longer has all of.
	ErrNoTable = errors.New("the relay has no such table")
	// ErrLimit reports a relay with no room for a table, a connection or an entry.
	ErrLimit = errors.New("over a limit of the relay")
	// ErrLayout reports a host who told the relay other terms than it told the players.
	ErrLayout = errors.New("the table's room on the relay does not match its terms")
	// ErrWatchOnly reports an attempt to write with a watch invite.
	ErrWatchOnly = errors.New("a watch invite cannot take a seat or write")
)
