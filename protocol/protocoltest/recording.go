package protocoltest

import (
	"context"
	"io"
	"time"

	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/hold"
)

// A Recording is a log held in memory, to compare, edit or audit.
type Recording []protocol.Entry

// Record appends an entry. It fits [protocol.Room].
func (r *Recording) Record(entry protocol.Entry) error {
	*r = append(*r, entry)
	return nil
}

// Replay returns a log that has the recorded entries and then ends. It drops
// whatever is appended or deposited.
func (r *Recording) Replay() protocol.Log { return &replay{*r} }

type replay struct{ left []protocol.Entry }

func (*replay) Append(context.Context, []byte) error        { return nil }
func (*replay) Deposit(context.Context, hold.Deposit) error { return nil }
func (*replay) Holds() bool                                 { return true }

func (r *replay) Next(context.Context, time.Duration) (entry protocol.Entry, err error) {
	if len(r.left) == 0 {
		return entry, io.EOF
	}
	entry, r.left = r.left[0], r.left[1:]
	return entry, nil
}
