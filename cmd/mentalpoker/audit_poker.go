package main

import (
	"fmt"
	"strings"

	"example.com/mentalpoker/game/poker"
)

func (s *story) update(u poker.Update) {
	switch u.Kind {
	case poker.Awaiting, poker.Dealt:
	case poker.Began:
		// Faults give a seat's number, and the story the name that it chose.
		for seat, player := range u.State.Seats {
			if u.State.Hand == 1 && player.Name != "" {
				s.printf("Seat %d is %s.\n", seat, player.Name)
			}
		}
		s.printf("Hand %d: %s has the button.\n", u.State.Hand, u.State.Who(u.Seat))
		for seat, account := range u.State.Seats {
			if account.Staked > 0 {
				s.printf("  %s posts %d\n", u.State.Who(seat), account.Staked)
			}
		}
	default:
		s.printf("  %v\n", u)
	}
}

func (s *story) result(r poker.Result) {
	for _, line := range r.Lines() {
		s.printf("  %s\n", line)
	}
	s.printf("  Stacks: %s. Checked %v.\n", strings.Trim(fmt.Sprint(r.Stacks), "[]"), s.steps)
	clear(s.steps)
}
