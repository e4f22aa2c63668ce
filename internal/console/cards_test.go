package console

import "testing"

func TestCardsAreColouredOnATerminal(t *testing.T) {
	if got := (CardNamer{standard: true, colour: true}).Line([]int{51, 46}); got != "\x1b[1;39mA♠\x1b[0m \x1b[1;91mK♥\x1b[0m" {
		t.Errorf("got %q", got)
	}
}
