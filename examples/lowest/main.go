// Lowest is the manual's first game. Everyone chooses a number in secret, and the lowest
// that nobody else chose wins. If there is none, a die decides.
package main

import (
	"context"
	"fmt"

	"example.com/mentalpoker/app"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

func main() { app.Main(game.Define("lowest", lowest)) }

func lowest(ctx context.Context, t *protocol.Table) (string, error) {
	question := protocol.Choice{Prompt: "The lowest that nobody else chooses wins.", Options: []string{"1", "2", "3", "4"}}
	moves, err := t.AskAll(ctx, t.InHand(), func(int) protocol.Question { return question })
	if err != nil {
		return "", err
	}
	choosers := make([][]int, len(question.Options))
	for _, seat := range t.InHand() {
		choice := moves[seat][0]
		choosers[choice] = append(choosers[choice], seat)
		t.Tell(protocol.Note(fmt.Sprintf("seat %d chooses %s", seat, question.Options[choice])))
	}
	for _, seats := range choosers {
		if len(seats) == 1 {
			return fmt.Sprintf("seat %d wins", seats[0]), nil
		}
	}
	seats := t.InHand()
	roll, err := t.Roll(ctx, 1, max(len(seats), 1))
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("seat %d wins by luck", seats[roll[0]-1]), nil
}
