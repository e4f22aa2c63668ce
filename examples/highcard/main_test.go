package main

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"testing"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

func TestHighestCardShownWins(t *testing.T) {
	for _, test := range []struct {
		cards  string
		faults []protocoltest.Fault
		want   string
	}{
		{"9c As Kd", nil, "seat 1 wins"},
		{"2c 7s 5d", nil, "nobody shows a card"},
		{"9c As Kd", []protocoltest.Fault{{Seat: 1, Kind: protocoltest.Vanish, After: 5}}, "seat 2 wins"},
	} {
		cards, err := game.ParseCards(test.cards)
		if err != nil {
			t.Fatal(err)
		}
		run, err := protocoltest.Run(t.Context(), protocoltest.Setup{
			Config: protocol.Config{Seats: 3},
			Room:   protocol.Room{Player: protocol.PlayerFunc(bot)},
			Seed:   "high card",
			Stack:  [][]int{{int(cards[0]), int(cards[1]), int(cards[2])}},
			Faults: test.faults,
		}, highCard)
		if got := announce(run.Audit.Result); err != nil || got != test.want {
			t.Errorf("%s with faults %v: got %q (%v), want %q", test.cards, test.faults, got, err, test.want)
		}
	}
}

func TestResumesWithTheSameCard(t *testing.T) {
	dir := t.TempDir()
	host := place{filepath.Join(dir, "table.log"), filepath.Join(dir, "a.seat"), true}
	guest := place{host.logPath, filepath.Join(dir, "b.seat"), false}

	var hosted protocol.Outcome[int]
	var hostErr error
	var wg sync.WaitGroup
	wg.Go(func() { hosted, hostErr = host.sit(t.Context(), protocol.PlayerFunc(bot)) })

	var faces []int
	crash := errors.New("crash")
	crashesOnce := protocol.PlayerFunc(func(ctx context.Context, view protocol.View, q protocol.Question) (protocol.Move, error) {
		if faces = append(faces, view.Face(q.(protocol.Pick).From[0])); len(faces) == 1 {
			return nil, crash
		}
		return bot(ctx, view, q)
	})
	_, first := guest.sit(t.Context(), crashesOnce)
	joined, err := guest.sit(t.Context(), crashesOnce)
	wg.Wait()

	if err := errors.Join(hostErr, err); err != nil || !errors.Is(first, crash) {
		t.Fatalf("the first run ended with %v, and the others with %v", first, err)
	}
	if len(faces) != 2 || faces[0] != faces[1] || joined.Head != hosted.Head || joined.Verdict != protocol.VerdictComplete {
		t.Errorf("the guest saw %v, and ended %s on %x; the host ended on %x", faces, joined.Verdict, joined.Head, hosted.Head)
	}
}
