package console

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"example.com/mentalpoker/game"
)

// A CardNamer names the faces of one deck: as playing cards if it has 52, and
// otherwise by number, from 0.
type CardNamer struct {
	standard, colour bool
}

// NewCardNamer returns the names for standard output. Suits are coloured on a
// terminal, unless NO_COLOR is set.
func NewCardNamer(deckSize int) CardNamer {
	return CardNamer{deckSize == len(game.Standard()), IsTerminal(os.Stdout) && os.Getenv("NO_COLOR") == ""}
}

// Names returns a plain name for each face.
func (n CardNamer) Names(faces []int) []string {
	names := make([]string, len(faces))
	for i, face := range faces {
		names[i] = strconv.Itoa(face)
		if n.standard {
			names[i] = game.Card(face).String()
		}
	}
	return names
}

// Line returns the faces as people read them, with spaces between.
func (n CardNamer) Line(faces []int) string {
	names := n.Names(faces)
	if n.standard && n.colour {
		// This is the four-colour deck, with spades in the terminal's own colour.
		colours := [...]int{game.Clubs: 32, game.Diamonds: 94, game.Hearts: 91, game.Spades: 39}
		for i, face := range faces {
			card := game.Card(face)
			names[i] = fmt.Sprintf("\x1b[1;%dm%s\x1b[0m", colours[card.Suit()], card.Symbol())
		}
	}
	return strings.Join(names, " ")
}
