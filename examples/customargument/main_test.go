package main

import (
	"errors"
	"strings"
	"testing"

	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/cipher/proof/cutandchoose"
	"example.com/mentalpoker/examples/internal/exampletest"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

var deal = game.Deal{Cards: 2, Hands: 1}

func smallTable() protocoltest.Setup {
	return protocoltest.Setup{Config: protocol.Config{Seats: 2, Cards: 6, Argument: cutandchoose.Argument{}}, Seed: "cut and choose"}
}

func TestDeals(t *testing.T) {
	output := exampletest.Output(t, main)
	exampletest.WantHands(t, output, 2, 5)
	if !strings.HasSuffix(output, "with cut-and-choose is complete\n") {
		t.Errorf("got:\n%s", output)
	}
}

func TestFalseShufflesAreCaught(t *testing.T) {
	for _, kind := range []protocoltest.Kind{protocoltest.DuplicateCard, protocoltest.ForeignCard, protocoltest.WrongKey} {
		setup := smallTable()
		setup.Faults = []protocoltest.Fault{{Seat: 1, Kind: kind}}
		run, err := protocoltest.Run(t.Context(), setup, deal.Play)
		if out := run.Audit.Out; err != nil || len(out) != 1 || out[0].Seat != 1 || !errors.Is(out[0], proof.ErrInvalid) {
			t.Errorf("%s: %v are out (%v)", kind, out, err)
		}
	}
}

func TestAuditorMustKnowTheArgument(t *testing.T) {
	var recording protocoltest.Recording
	setup := smallTable()
	setup.Room.Record = recording.Record
	if _, err := protocoltest.Run(t.Context(), setup, deal.Play); err != nil {
		t.Fatal(err)
	}
	if _, err := protocol.Find(t.Context(), recording.Replay(), protocol.Known{}); err == nil {
		t.Error("a table with an unknown argument is accepted")
	}
	known := protocol.Known{Arguments: []proof.Argument{cutandchoose.Argument{}}}
	lobby, err := protocol.Find(t.Context(), recording.Replay(), known)
	if err != nil {
		t.Fatal(err)
	}
	if audit, err := protocol.Watch(t.Context(), lobby, nil, deal.Play); err != nil || audit.Verdict != protocol.VerdictComplete {
		t.Errorf("%s (%v)", audit.Verdict, err)
	}
}
