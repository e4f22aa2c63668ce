package protocol

import (
	"context"
	"fmt"

	"example.com/mentalpoker/protocol/internal/cards"
	"example.com/mentalpoker/protocol/internal/chain"
	"example.com/mentalpoker/protocol/internal/locks"
)

// This file has the two rounds that ask every seat whether it is there.

// confirm has every seat sign the terms and the whole roster, with a nonce of its
// own. Keys are derived from heads, so this makes sure that no head was ever used before.
//
// A seat that fails to is out from the start, which is no reason to stop.
func (r *referee) confirm(ctx context.Context) {
	const nonceSize = 32
	tasks := make([]cards.Task, r.table.config.Seats)
	for seat := range tasks {
		tasks[seat] = cards.Task{
			Step: cards.Step{Seat: seat, Action: string(Confirming)},
			Make: func(at locks.Position) []byte {
				nonce := r.chain.Signer().SecretBytes(at.Head, "nonce")
				return nonce[:]
			},
			Accept: func(_ locks.Position, body []byte) error {
				if len(body) != nonceSize {
					return fmt.Errorf("the move has %d bytes, not %d", len(body), nonceSize)
				}
				return nil
			},
		}
	}
	if r.table.config.Version > 1 {
		_ = r.play(ctx, chain.Round{}, tasks)
		return
	}
	for i := range tasks {
		_ = r.play(ctx, chain.Round{}, tasks[i:i+1])
	}
}

// callRoll awaits an empty move from every seat that is not out, and so times out any
// that has gone. If the host is one of those, its powers pass on.
func (r *referee) callRoll(ctx context.Context) {
	var tasks []cards.Task
	for _, seat := range r.table.InHand() {
		tasks = append(tasks, cards.Task{
			Step: cards.Step{Seat: seat, Action: string(Reporting)},
			Make: func(locks.Position) []byte { return nil },
			Accept: func(_ locks.Position, body []byte) error {
				return unless(len(body) == 0, "the answer to a roll call is empty")
			},
		})
	}
	_ = r.play(ctx, chain.Round{}, tasks) // a fault is told, and the referee keeps any failure
}
