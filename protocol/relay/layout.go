package relay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay/internal/frame"
)

// layoutFor returns what the relay is told of a table's terms. An entry has room for an operation
// on two decks, or a long move, and little more, since a flooder can make everyone read that much.
func (k keys) layoutFor(config protocol.Config, maxMessage int) frame.Layout {
	entry := k.envelopeSize(max(2*largestMessage(config), 16<<10, min(maxMessage, protocol.MaxEntry)))
	layout := frame.Layout{Places: uint32(config.Seats), Entry: uint32(entry)}
	if k.version > 1 {
		layout.TimeLimit = config.TimeLimit
	}
	if config.Open {
		// The spare places are for those who ask for a chair, and those who vanish without
		// leaving, whose places are kept for ever.
		spare := max(layout.Places, 12)
		layout.Open, layout.Places = true, min(layout.Places+spare, protocol.MaxSeats)
	}
	return layout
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

// suits returns an error if an honest seat could be timed out for lack of room. The
// host chooses both the layout and the terms, so each joiner compares them.
func (k keys) suits(limits frame.Hello, layout frame.Layout, config protocol.Config, maxMessage int) error {
	// A player is warned when a quarter of its quota is left, and this many moves must fit in that.
	const movesLeft = 4
	move := uint64(k.envelopeSize(max(largestMessage(config), maxMessage)))
	want := k.layoutFor(config, maxMessage)
	writeTime := time.Duration(move) * time.Second / time.Duration(max(want.TableRate(limits.WriteRate)/uint64(want.Places), 1))
	fromPlainNATS := k.version == 1 && layout == frame.Layout{}
	switch {
	case layout != want && !fromPlainNATS:
		return fmt.Errorf("%w: it has %d places, entries of up to %d bytes and a time limit of %v, not %d, %d and %v",
			ErrLayout, layout.Places, layout.Entry, layout.TimeLimit, want.Places, want.Entry, want.TimeLimit)
	case move > limits.Payload:
		return fmt.Errorf("a deck of %d on %s is too large: %w: a message needs %d bytes, and the payload limit is %d",
			config.Cards, config.Group.Info().Name, ErrLimit, move, limits.Payload)
	case writeTime > config.TimeLimit/5:
		return fmt.Errorf("%w: at its rate, this table needs a time limit of at least %v",
			ErrLimit, (5*writeTime).Truncate(time.Second)+time.Second)
	case movesLeft*move > limits.PlaceBytes/4:
		return fmt.Errorf("%w: a seat may write %d bytes in all, too few for moves of %d", ErrLimit, limits.PlaceBytes, move)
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
