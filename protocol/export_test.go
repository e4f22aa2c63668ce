package protocol

import (
	"fmt"

	"example.com/mentalpoker/protocol/internal/cards"
)

// Ciphertext returns the encoding behind a handle, or "" if it has been let go.
func Ciphertext(c Card) string { return string(cards.Encoding(c.card)) }

// Progress describes what a participant has read that its head does not cover yet.
func Progress(l *Lobby) string { return fmt.Sprint(l.chain.Owing().List(), l.sideSteps()) }

func (l *Lobby) sideSteps() (steps []int) {
	for _, side := range l.chain.Sides() {
		steps = append(steps, len(side.Steps()))
	}
	return steps
}
