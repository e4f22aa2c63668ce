// Package demo runs the deal that the page asks for, and tells it as events. It knows
// nothing of JavaScript, so ordinary tests can run it.
package demo

import (
	"strconv"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
)

// An Event is one message to the page, as JSON. Exactly one field is set.
type Event struct {
	Step *Step `json:"step,omitempty"`
	Hand *Hand `json:"hand,omitempty"`
}

// A Step is one seat's move in a deal, as the other seats judged it.
type Step struct {
	Seat   int             `json:"seat"`
	Action protocol.Action `json:"action"`
	Cards  int             `json:"cards"`
	// Deck has a few bytes of each card that the move shuffled, in hexadecimal.
	Deck []string `json:"deck,omitempty"`
	// Cause and Reason are empty if the move was accepted.
	Cause  protocol.Cause `json:"cause,omitempty"`
	Reason string         `json:"reason,omitempty"`
}

// A Hand ends a deal.
type Hand struct {
	// Views holds, for each seat, what it knows of every seat's cards. A card that it
	// cannot read is "", and a seat that vanished has no view.
	Views [][][]string `json:"views"`
	Board []string     `json:"board"`
	Void  string       `json:"void,omitempty"`
	// Witnesses counts the other seats that put the faulty one out, each by itself.
	Witnesses int   `json:"witnesses"`
	Entries   int   `json:"entries"`
	Bytes     int64 `json:"bytes"`
}

// cardNames names faces as playing cards if the deck has 52, and otherwise by number.
func cardNames(faces []int, deckSize int) []string {
	names := make([]string, len(faces))
	for i, face := range faces {
		switch {
		case face == protocol.Unknown:
		case deckSize == len(game.Standard()):
			names[i] = game.Card(face).Symbol()
		default:
			names[i] = strconv.Itoa(face)
		}
	}
	return names
}
