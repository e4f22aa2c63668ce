package main

import (
	"errors"
	"io"
	"strings"
	"testing"

	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/cipher/proof/prooftest"
	"example.com/mentalpoker/examples/internal/exampletest"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/ristretto255"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

var deal = game.Deal{Cards: 2, Hands: 1}

func smallTable() protocoltest.Setup {
	return protocoltest.Setup{Config: protocol.Config{Seats: 2, Cards: 6, Argument: cutAndChoose{}}, Seed: "cut and choose"}
}

func TestDeals(t *testing.T) {
	output := exampletest.Output(t, main)
	exampletest.WantHands(t, output, 2, 5)
	if !strings.HasSuffix(output, "example-cut-and-choose is complete\n") {
		t.Errorf("got:\n%s", output)
	}
}

func TestConformance(t *testing.T) { prooftest.Run(t, ristretto255.New(), cutAndChoose{}) }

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
	known := protocol.Known{Arguments: []proof.Argument{cutAndChoose{}}}
	lobby, err := protocol.Find(t.Context(), recording.Replay(), known)
	if err != nil {
		t.Fatal(err)
	}
	if audit, err := protocol.Watch(t.Context(), lobby, nil, deal.Play); err != nil || audit.Verdict != protocol.VerdictComplete {
		t.Errorf("%s (%v)", audit.Verdict, err)
	}
}

// A zeroProver answers zero in every round, which fits either challenge.
type zeroProver struct {
	cutAndChoose
	scheme
}

func (zeroProver) Setup(g group.Group, _ int) proof.Scheme { return zeroProver{scheme: scheme{g}} }

func (z zeroProver) Prove(t *proof.Transcript, s proof.Statement, _ proof.Witness, _ io.Reader) []byte {
	zeros := z.g.Field().Zeros(rounds)
	for i := range rounds {
		z.commit(t, s.Y.Exp(zeros.At(i)), s.Out.Exp(zeros.At(i)))
	}
	return zeros.Append(challenge(t))
}

func TestAnswersOfZeroAreRefused(t *testing.T) {
	g := ristretto255.New()
	place := proof.Context{Group: g}
	unrelated := proof.Statement{
		B: g.Generator(), Y: g.Hash("lock", nil),
		In: g.Hash("in", []byte{0}, []byte{1}), Out: g.Hash("out", []byte{0}, []byte{1}),
	}
	forged := proof.NewShuffler(g, zeroProver{}, 2).Prove(place, unrelated, proof.Witness{X: g.Field().Uint(2)})
	if err := proof.NewShuffler(g, cutAndChoose{}, 2).Verify(place, unrelated, forged); !errors.Is(err, proof.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}
