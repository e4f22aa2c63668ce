// Package relay carries a table's log between machines.
//
// An [Invite] names a table and holds its keys. [Create] and [Open] return a [Log]
// that encrypts every entry before it leaves the process, so the relay orders and
// stores what it cannot read. The log speaks to the relay over a WebSocket, and works
// in a browser too. Package server is the relay itself.
//
// docs/relay.md gives the limits and what a relay is trusted for, and
// docs/relay-protocol.md the formats.
package relay

import "example.com/mentalpoker/protocol/relay/internal/frame"

// Version numbers the exchange with a relay, and the invites and envelopes of new
// tables. Those of every earlier version still open.
const Version = frame.Version
