package poker

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// title heads the table once a hand has begun.
func (n *narrator) title() string {
	most := n.rules.Hands
	if most == MaxHands {
		most = 0
	}
	now := n.rules.At(n.state.Hand)
	stakes := n.variant.stakes(now.SmallBlind, now.BigBlind, 0, now.Ante)
	return fmt.Sprintf("%s · %s · %s", n.variant.Title, view.HandOf(n.state.Hand, most), stakes)
}

// judge says how the match stands for the participant.
func (n *narrator) judge(s *view.Story, r Result) {
	playing := stillPlaying(r)
	if s.Seat() == protocol.Spectator {
		s.Verdict = fmt.Sprintf("After hand %d, nobody is left.", r.Hand)
		if len(playing) > 0 {
			leader := slices.MaxFunc(playing, func(a, b int) int { return cmp.Compare(r.Stacks[a], r.Stacks[b]) })
			s.Verdict = fmt.Sprintf("After hand %d, %s leads with %d chips.", r.Hand, s.Name(leader), r.Stacks[leader])
		}
		return
	}
	status, stack, net := r.State.Seats[s.Seat()].Status, r.Stacks[s.Seat()], r.Net[s.Seat()]
	s.Done = s.Done || stack == 0
	switch {
	case status == Absent && stack == 0:
		s.Verdict = cmp.Or(s.Verdict, "You are out of chips.") // a resumed seat did not hear when
	case status == Absent:
		s.Verdict = cmp.Or(s.Verdict, fmt.Sprintf("You keep %d chips (%+d).", stack, stack-n.rules.Stack))
	case stack == 0:
		s.Verdict, s.Notice = fmt.Sprintf("You lost your last chip in hand %d.", r.Hand), "You are out of chips."
		if len(playing) > 1 && r.Hand < n.rules.Hands {
			s.Notice += " Watch the others play on, or leave."
		}
	case status == Forfeited && net < 0:
		s.Verdict = fmt.Sprintf("You forfeit the %d that you had put into hand %d, and keep %d chips (%+d).", -net, r.Hand, stack, stack-n.rules.Stack)
	case stack == n.rules.Stack*Chips(len(r.Stacks)):
		s.Verdict = fmt.Sprintf("You win the match, with all %d chips, in hand %d.", stack, r.Hand)
	default:
		s.Verdict = fmt.Sprintf("After hand %d you have %d chips (%+d).", r.Hand, stack, stack-n.rules.Stack)
	}
}

// stillPlaying returns the seats that have chips and have not been put out.
func stillPlaying(r Result) (seats []int) {
	for seat, s := range r.State.Seats {
		if s.Stack > 0 && s.Status != Absent && s.Status != Forfeited {
			seats = append(seats, seat)
		}
	}
	return seats
}
