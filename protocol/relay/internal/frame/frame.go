// Package frame is what a relay and its clients say to each other. A frame is one
// binary WebSocket message: a byte for its kind, the fields of that kind's head in
// big-endian order, and a body. docs/relay-protocol.md describes the exchange.
package frame

import (
	"encoding/binary"
	"errors"
	"fmt"

	"example.com/mentalpoker/protocol/hold"
)

// Version numbers the frames, and also the invites and envelopes of new tables.
const Version = 2

// Path is where a relay takes WebSocket connections, below its address.
const Path = "/ws"

var (
	// ErrMalformed reports a message that is not a frame, or is out of place.
	ErrMalformed = errors.New("a frame is malformed")
	// ErrVersion reports a [Hello] of another version.
	ErrVersion = errors.New("version mismatch")
)

// A Head is the fixed part of a frame. Its times are nanoseconds since 1970, on the log's clock.
type Head interface{ kind() byte }

// Hello is the relay's first frame. Its limits let a host check them before it makes a table.
type Hello struct {
	Version uint8
	// Hosted says that the table's host runs this relay.
	Hosted bool
	Nonce  [32]byte
	// Payload is the largest envelope, WriteRate the bytes that a table takes in a
	// second, and PlaceBytes a place's quota.
	Payload, WriteRate, PlaceBytes uint64
}

// Welcome accepts a [Login].
type Welcome struct {
	Layout Layout
	// Key is the relay's key for this table's deposits. A version 1 table has none.
	Key [32]byte
	// HasPlace says that the client's key has a place, and Full that none is free.
	HasPlace, Full bool
	// Written is how much of its quota the place has used.
	Written uint64
	Pong
}

// Refusal ends a connection. Its body gives the reason in words.
type Refusal struct{ Code Code }

// Read asks for entries, in place of any earlier Read. Has is how many the client has.
// The relay begins with the last of those, so that the client can see that it is the same.
type Read struct{ Has uint64 }

// Entry is one entry of the log, which begins with number 1. Its body is an envelope, a [hold.Receipt] or a release.
type Entry struct {
	Number uint64
	Time   int64
	Mark   hold.Mark
}

// Taken counts the bytes of the Entry frames of this connection that the client has
// finished with. The relay stays within a [ReadWindow] of that, since a browser has
// no other way to slow a sender down.
type Taken struct{ Bytes uint64 }

// Write asks the relay to store its body.
type Write struct {
	// Counter rises with each write of a run, so that one can be sent again safely.
	Counter uint64
	Action  Action
	// Unless Deadline is zero, the write is dropped if the log's clock has reached
	// it, and the log has more entries than Seen.
	Seen     uint64
	Deadline int64
}

// An Action says what a [Write] is.
type Action uint8

// The actions.
const (
	// Append has an envelope as its body.
	Append Action = iota
	// Deposit has what [SealDeposit] returns.
	Deposit
	// Done has no body, and says that the player will not be back.
	Done
)

// Ack answers each [Write], in order. If it refuses, its body gives the reason in words.
type Ack struct {
	Counter uint64
	Code    Code
	// Last is the number of entries, and Written is as in [Welcome].
	Last, Written uint64
}

// Ping asks for a [Pong]. Browsers cannot send or see WebSocket's own pings.
type Ping struct{}

// Pong gives the number of entries, and the time on the log's clock.
type Pong struct {
	Last uint64
	Now  int64
}

func (*Hello) kind() byte   { return 'H' }
func (*Login) kind() byte   { return 'L' }
func (*Welcome) kind() byte { return 'W' }
func (*Refusal) kind() byte { return 'X' }
func (*Read) kind() byte    { return 'R' }
func (*Entry) kind() byte   { return 'E' }
func (*Taken) kind() byte   { return 'T' }
func (*Write) kind() byte   { return 'S' }
func (*Ack) kind() byte     { return 'A' }
func (*Ping) kind() byte    { return 'P' }
func (*Pong) kind() byte    { return 'Q' }

// Encode returns a frame.
func Encode(head Head, body []byte) []byte {
	return append(appendFields([]byte{head.kind()}, head), body...)
}

func appendFields(b []byte, fields any) []byte {
	b, _ = binary.Append(b, binary.BigEndian, fields) // every head has a fixed size
	return b
}

// Decode reads a frame. The body is a part of b.
func Decode(b []byte) (Head, []byte, error) {
	if len(b) == 0 {
		return nil, nil, ErrMalformed
	}
	// Every version begins its Hello in this way, whatever follows.
	if len(b) > 1 && b[0] == 'H' && b[1] != Version {
		return nil, nil, fmt.Errorf("%w: the relay has version %d, and this program knows version %d", ErrVersion, b[1], Version)
	}
	heads := []Head{&Entry{}, &Write{}, &Ack{}, &Taken{}, &Ping{}, &Pong{}, &Read{}, &Hello{}, &Login{}, &Welcome{}, &Refusal{}}
	for _, head := range heads {
		if head.kind() != b[0] {
			continue
		}
		size, err := binary.Decode(b[1:], binary.BigEndian, head)
		if err != nil {
			break
		}
		return head, b[1+size:], nil
	}
	return nil, nil, ErrMalformed
}

// A Code says why the relay refuses a connection or a write.
type Code uint8

// The codes.
const (
	OK Code = iota
	// Unavailable means that the relay cannot serve the table now, and may soon.
	Unavailable
	// Denied means a wrong signature, token or deposit, or a frame that no client sends.
	Denied
	// NoTable means that the table has expired, or never was.
	NoTable
	// Damaged means that the relay has lost a part of the table.
	Damaged
	// OverLimit means that there is no room for the table, connection or write.
	OverLimit
	// Full means that other keys have all the places.
	Full
	// Replaced means that another run has connected with this seat's key.
	Replaced
	// Dropped means that a write was not stored, as it came too late or too soon.
	Dropped
	// NotStored means that the relay's disk has failed.
	NotStored
)

// Refused is a refusal as an error.
type Refused struct {
	Code   Code
	Reason string
}

// Refuse returns a [Refused].
func Refuse(code Code, format string, args ...any) error {
	return Refused{code, fmt.Sprintf(format, args...)}
}

func (r Refused) Error() string { return r.Reason }
