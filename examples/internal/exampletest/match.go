package exampletest

import (
	"strings"
	"testing"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// Bots returns a match of the game, and a setup in which its bots play every seat.
func Bots(t *testing.T, definition game.Definition, options map[string]string) (game.Match, protocoltest.Setup) {
	t.Helper()
	match, err := definition.New(protocol.Config{}, options)
	if err != nil {
		t.Fatal(err)
	}
	return match, protocoltest.Setup{Config: match.Config, Room: protocol.Room{Player: match.Bot}, Seed: definition.Name}
}

// Story plays a match, and returns what an audit tells of it, in one line.
func Story(t *testing.T, match game.Match, setup protocoltest.Setup) string {
	t.Helper()
	var lines []string
	setup.Auditor = match.Follow(view.ShowFunc(func(v view.View) {
		for _, line := range v.News {
			lines = append(lines, strings.TrimSpace(line.String()))
		}
	})).Observe
	if _, err := protocoltest.Run(t.Context(), setup, match.Play); err != nil {
		t.Fatal(err)
	}
	return strings.Join(lines, " ")
}
