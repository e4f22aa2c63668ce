package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/mentalpoker/bench/internal/workload"
	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/protocol"
)

// The reference deal. Private cards go round the table, and the board follows them.
const (
	seats, deckSize   = 6, 52
	holeCards, board  = 2, 5
	private, allDealt = seats * holeCards, seats*holeCards + board
)

// sees reports whether a seat may read card i of the reference deal.
func sees(seat, i int) bool { return i >= private || i%seats == seat }

func newFixture(g group.Group) (fixture, error) {
	moves, err := workload.New(g, proof.BayerGroth{}, deckSize)
	return fixture{g, moves}, err
}

func encrypt(f fixture) (func() error, error) {
	return func() error {
		_, err := f.Encrypt()
		return err
	}, nil
}

func shuffle(f fixture) (func() error, error) {
	return func() error {
		f.Shuffle()
		return nil
	}, nil
}

func verify(f fixture) (func() error, error) { return f.Verify, nil }

func deal(f fixture) (func() error, error) {
	rules := game.Deal{Cards: holeCards, Board: board, Hands: 1}
	config, err := rules.Config(protocol.Config{Seats: seats, Cards: deckSize, Group: f.group})
	return func() error {
		outcomes, err := protocol.Local(context.Background(), config, protocol.Room{}, rules.Play)
		if err != nil {
			return err
		}
		var views [seats][]int
		for seat, o := range outcomes {
			if o.Verdict != protocol.VerdictComplete {
				return fmt.Errorf("seat %d's verdict is %s", seat, o.Verdict)
			}
			views[seat] = append(o.View.Faces(o.Result.Hands[seat]), o.Result.Board...)
		}
		return checkDeal(views)
	}, err
}

// checkDeal takes the faces that each seat read: its own cards, then the board.
func checkDeal(views [seats][]int) error {
	var faces []int
	for _, view := range views {
		if len(view) != holeCards+board || !slices.Equal(view[holeCards:], views[0][holeCards:]) {
			return errors.New("the seats disagree about the board")
		}
		faces = append(faces, view[:holeCards]...)
	}
	faces = append(faces, views[0][holeCards:]...)
	if slices.Sort(faces); faces[0] < 0 || len(slices.Compact(faces)) != allDealt {
		return errors.New("the cards dealt are not distinct cards of the deck")
	}
	return nil
}

var errDiffer = errors.New("the peer's result differs from ours")

// matchingEncrypt returns a peer's encryption as work, if it gives our bytes.
func matchingEncrypt(f fixture, peer func() ([]byte, error)) (func() error, error) {
	want, ourErr := f.Encrypt()
	got, peerErr := peer()
	if err := errors.Join(ourErr, peerErr); err != nil {
		return nil, err
	}
	if !bytes.Equal(got, want) {
		return nil, errDiffer
	}
	return func() error {
		_, err := peer()
		return err
	}, nil
}
