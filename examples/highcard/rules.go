package main

import (
	"context"
	"fmt"

	"example.com/mentalpoker/protocol"
)

const nobody = -1

// highCard deals a card to each seat, which shows it or keeps it secret for good.
// The highest card shown wins.
func highCard(ctx context.Context, t *protocol.Table) (winner int, err error) {
	stock, err := t.Shuffle(ctx, 52)
	if err != nil {
		return nobody, err
	}
	hands, err := t.Deal(ctx, stock.Take(len(t.InHand())), protocol.RoundRobin)
	if err != nil {
		return nobody, err
	}
	winner, best := nobody, -1
	for _, seat := range t.InHand() {
		_, err := t.Ask(ctx, seat, protocol.Pick{Prompt: "Show it?", From: hands[seat], Max: 1, Show: true})
		if err != nil && !protocol.IsFault(err) {
			return nobody, err
		}
		if face, up := hands[seat][0].Face(); up && face > best {
			winner, best = seat, face
		}
	}
	return winner, nil
}

func announce(winner int) string {
	if winner == nobody {
		return "nobody shows a card"
	}
	return fmt.Sprintf("seat %d wins", winner)
}
