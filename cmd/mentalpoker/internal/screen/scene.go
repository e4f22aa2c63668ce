package screen

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"example.com/mentalpoker/protocol"
)

const (
	nobody    = -1
	nameWidth = 10
	// storyLength is more lines than any terminal has room for.
	storyLength = 100
)

// A scene is what every game knows of its table, and the story so far.
type scene struct {
	Options
	seated
	// seat is the participant's own, and turn the one that is to move, or nobody.
	seat, turn int
	// shuffles counts those of the whole deck in this hand.
	shuffles int
	story    []string
	// result sums up a hand that has ended, and verdict the game so far.
	result, verdict string
	// notice is a warning that stays until the next hand.
	notice string
}

// follow takes in the events that all games have.
func (s *scene) follow(event protocol.Event) {
	switch event := event.(type) {
	case seated:
		s.seated = event
	case protocol.Step:
		if event.Action == protocol.Shuffling && event.Cards == s.config.Cards {
			s.shuffles++
		}
	case *protocol.Fault:
		verb := map[protocol.Cause]string{protocol.Cheated: "cheated", protocol.TimedOut: "timed out", protocol.Left: "left"}[event.Cause]
		if event.Cause == protocol.Cheated {
			verb += ": " + strings.Join(strings.Fields(ansi.Strip(event.Reason.Error())), " ")
		}
		s.tell("%s %s.", s.name(event.Seat), verb)
	}
}

func (s *scene) beginHand() { s.shuffles, s.story, s.notice, s.turn = 0, nil, "", nobody }

func (s *scene) tell(format string, args ...any) {
	s.story = append(s.story[max(0, len(s.story)-storyLength):], fmt.Sprintf(format, args...))
}

// pauseFor returns the pause before a seat's turn, which shows whose it is.
func (s *scene) pauseFor(seat int) pause {
	if seat == s.seat {
		return noPause
	}
	return beat
}

func (s *scene) name(seat int) string {
	if seat == s.seat {
		return "You"
	}
	return ansi.Truncate(cmp.Or(s.names[seat], fmt.Sprint("Seat ", seat)), nameWidth, "…")
}

// does returns a seat and a verb that agree: "You pass" or "Bot 1 passes".
func (s *scene) does(seat int, verb string) string {
	if seat != s.seat && strings.HasSuffix(verb, "s") {
		verb += "es"
	} else if seat != s.seat {
		verb += "s"
	}
	return s.name(seat) + " " + verb
}

// label returns a seat's name in a column, marked if it is to move.
func (s *scene) label(seat int) string {
	if seat == s.turn {
		return bold("▶ " + pad(s.name(seat), nameWidth))
	}
	return "  " + pad(s.name(seat), nameWidth)
}
