package relay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/protocol"
)

// A layout is all that a [Server] is told of a table's terms.
type layout struct {
	Places int `json:"places"`
	// Entry is the size of the largest envelope.
	Entry int `json:"entry"`
}

// layoutFor leaves room for an operation on two decks, or a long answer, and little
// more, since a flooder can make every seat read that much at once.
func layoutFor(config protocol.Config, maxMessage int) layout {
	return layout{config.Seats, envelopeSize(max(2*largestMessage(config), 16<<10, maxMessage))}
}

func (l layout) valid() bool {
	return l.Places >= 2 && l.Places <= protocol.MaxSeats && l.Entry >= envelopeSize(0) && l.Entry <= protocol.MaxEntry
}

// largestMessage bounds the table's terms, and any operation on one deck. The worst
// of those is a shuffle, or a relock with a new lock and a proof for every card.
func largestMessage(config protocol.Config) int {
	const framing = 512
	element, scalar := config.Group.Info().ElementSize, config.Group.Field().Size()
	shuffle := (config.Cards+8)*element + (2*config.Cards+1)*scalar
	relock := element + config.Cards*(element+proof.RelockSize(config.Group))
	return framing + max(shuffle, relock, len(config.Rules))
}

// An allowance is what a [Server] gives a place.
type allowance struct {
	// Layout is zero if the server does not have the table.
	Layout     layout `json:"layout"`
	WriteRate  int    `json:"write_rate"`
	PlaceBytes int64  `json:"place_bytes"`
}

// writeTime is the longest that an envelope of that size waits for its place's rate.
func (a allowance) writeTime(size int) time.Duration {
	return time.Duration(size*a.Layout.Places) * time.Second / time.Duration(max(a.WriteRate, 1))
}

// suits returns an error if an honest seat could be timed out for lack of room. The
// host chooses both the layout and the terms, so each joiner compares them.
func (a allowance) suits(config protocol.Config, maxMessage int) error {
	// So many fit in the quarter of a share that is left when a player is warned.
	const movesLeft = 4
	move := envelopeSize(max(largestMessage(config), maxMessage))
	switch want := layoutFor(config, maxMessage); {
	case a.Layout != want:
		return fmt.Errorf("%w: it has %d places and entries of up to %d bytes, not %d and %d",
			ErrLayout, a.Layout.Places, a.Layout.Entry, want.Places, want.Entry)
	case a.writeTime(move) > config.TimeLimit/5:
		return fmt.Errorf("%w: at its rate, this table needs a time limit of at least %v",
			ErrLimit, (5*a.writeTime(move)).Truncate(time.Second)+time.Second)
	case int64(movesLeft*move) > a.PlaceBytes/4:
		return fmt.Errorf("%w: a seat may write %d bytes in all, too few for moves of %d", ErrLimit, a.PlaceBytes, move)
	}
	return nil
}

// termsIn returns the table's terms, if this entry is the one that opens it.
func termsIn(entry protocol.Entry, known protocol.Known) (_ protocol.Config, found bool, _ error) {
	lobby, err := protocol.Find(context.Background(), &oneEntry{entry: entry}, known)
	if errors.Is(err, protocol.ErrTruncated) {
		return protocol.Config{}, false, nil
	} else if err != nil {
		return protocol.Config{}, false, err
	}
	return lobby.Config(), true, nil
}

// oneEntry is a recorded log of that length.
type oneEntry struct {
	entry protocol.Entry
	read  bool
}

func (*oneEntry) Append(context.Context, []byte) error { return errors.ErrUnsupported }

func (o *oneEntry) Next(context.Context, time.Duration) (protocol.Entry, error) {
	if o.read {
		return protocol.Entry{}, io.EOF
	}
	o.read = true
	return o.entry, nil
}
