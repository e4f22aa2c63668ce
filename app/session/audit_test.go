package session_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"testing"
	"time"

	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// tell returns all that an audit on so many cores says of a log.
func tell(t *testing.T, log protocoltest.Recording, cores int) (said []string) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
	report, err := session.Audit(t.Context(), log.Replay(), game.Registry{game.DealDefinition()}, func(game.Match) (protocol.Observer, error) {
		return func(_ protocol.View, event protocol.Event) { said = append(said, event.String()) }, nil
	})
	return append(said, fmt.Sprint(report.Verdict, report.Head, report.Out, report.Unsigned, err))
}

func TestAnAuditSaysTheSameOnAnyNumberOfCores(t *testing.T) {
	deal := game.Deal{Cards: 1, Board: 1, Hands: 2}
	record := func(faults ...protocoltest.Fault) (log protocoltest.Recording) {
		config := must(deal.Config(protocol.Config{Seats: 3, Cards: 6}))
		must(protocoltest.Run(t.Context(), protocoltest.Setup{Config: config, Room: protocol.Room{Record: log.Record}, Faults: faults}, deal.Play))
		return log
	}
	honest := record()
	logs := []protocoltest.Recording{honest, honest[:len(honest)/2]}
	for _, kind := range []protocoltest.Kind{protocoltest.DuplicateCard, protocoltest.ForeignCard, protocoltest.WrongKey, protocoltest.BadStrip, protocoltest.Garble, protocoltest.Vanish} {
		logs = append(logs, record(protocoltest.Fault{Seat: 1, Kind: kind, After: 2}))
	}
	for i, entry := range honest {
		edited := slices.Clone(honest)
		edited[i].Data = slices.Clone(entry.Data)
		edited[i].Data[len(entry.Data)-40] ^= 1 // in the signature, if it has one
		logs = append(logs, edited)
	}
	for i, log := range logs {
		if alone, spread := tell(t, log, 1), tell(t, log, 3); !slices.Equal(alone, spread) {
			t.Errorf("log %d on one core:\n%q\non three:\n%q", i, alone, spread)
		}
	}
}

// A stumbling log fails once, after some entries, and then goes on.
type stumbling struct {
	protocol.Log
	left int
}

func (l *stumbling) Next(ctx context.Context, wait time.Duration) (protocol.Entry, error) {
	l.left--
	if l.left == 0 {
		return protocol.Entry{}, io.ErrUnexpectedEOF
	}
	return l.Log.Next(ctx, wait)
}

func TestAnAuditOnSeveralCoresMissesNoErrorOfItsLog(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	var log protocoltest.Recording
	deal := game.Deal{Cards: 1, Board: 1, Hands: 2}
	config := must(deal.Config(protocol.Config{Seats: 3, Cards: 6}))
	must(protocoltest.Run(t.Context(), protocoltest.Setup{Config: config, Room: protocol.Room{Record: log.Record}}, deal.Play))
	for at := 1; at <= len(log); at++ {
		_, err := session.Audit(t.Context(), &stumbling{log.Replay(), at}, game.Registry{game.DealDefinition()},
			func(game.Match) (protocol.Observer, error) { return nil, nil })
		if !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Fatalf("with an error before entry %d, the audit ended with %v", at-1, err)
		}
	}
}
