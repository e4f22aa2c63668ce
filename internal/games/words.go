package games

import (
	"fmt"

	"example.com/mentalpoker/protocol"
)

// Explain says what a verdict means.
func Explain(verdict protocol.Verdict) string {
	return map[protocol.Verdict]string{
		protocol.VerdictComplete:  "Every step verifies, and the seats signed the end.",
		protocol.VerdictTimeouts:  "No cheat is shown, but a timeout rests on the log's clock, which nobody can prove.",
		protocol.VerdictTruncated: "What there is verifies, but it is not the whole table. Nobody is blamed for that.",
		protocol.VerdictCheated:   "The cheat's own signed messages prove it.",
	}[verdict]
}

// Count words a number of things, as in "1 hand" or "2 hands".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
