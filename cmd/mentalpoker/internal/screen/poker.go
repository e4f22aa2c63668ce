package screen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/draw"
	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
)

// Holdem returns the board for hold'em.
func Holdem(rules poker.Rules) Board {
	return &pokerBoard{game: "No-limit hold'em", rules: rules, handSize: holdem.HoleCards, boardSize: holdem.BoardCards}
}

// Draw returns the board for five-card draw.
func Draw(rules poker.Rules) Board {
	return &pokerBoard{game: "Five-card draw", rules: rules, handSize: draw.HandSize}
}

type pokerBoard struct {
	game                string
	rules               poker.Rules
	handSize, boardSize int

	state poker.State
	// own is the participant's cards, highest first.
	own []game.Card
	// deeds has each seat's latest in this street.
	deeds []string
	// result is there once the hand is paid.
	result *poker.Result
	open   pokerQuestion
}

func (b *pokerBoard) title() string {
	most := b.rules.Hands
	if most == poker.MaxHands {
		most = 0
	}
	return fmt.Sprintf("%s · %s · blinds %d/%d", b.game, handOf(max(b.state.Hand, 1), most), b.rules.SmallBlind, b.rules.BigBlind)
}

func (b *pokerBoard) observe(s *scene, view protocol.View, event protocol.Event) pause {
	b.open = nil
	switch event := event.(type) {
	case protocol.Step:
		if event.Action == protocol.Shuffling && b.state.Street == draw.Drawing {
			s.shuffles++
			s.tell("%s the discards into the stock.", s.does(event.Seat, "shuffle"))
		}
	case poker.Update:
		if event.State.Street != b.state.Street && len(b.own) > 0 {
			clear(b.deeds)
		}
		had := b.own
		b.state, s.turn, b.own = event.State, event.State.Turn, descending(event.State.Own(view))
		if drawn := without(b.own, had); len(drawn) > 0 && b.state.Street == draw.Drawing {
			s.tell("You get %s.", s.cards(drawn))
		}
		return b.narrate(s, event)
	case poker.Result:
		b.conclude(s, event)
		return linger
	}
	return noPause
}

func descending(cards []game.Card) []game.Card {
	return slices.SortedFunc(slices.Values(cards), func(a, b game.Card) int { return cmp.Compare(b, a) })
}

func without(cards, others []game.Card) []game.Card {
	return slices.DeleteFunc(slices.Clone(cards), func(c game.Card) bool { return slices.Contains(others, c) })
}

func (b *pokerBoard) narrate(s *scene, u poker.Update) pause {
	switch u.Kind {
	case poker.Began:
		s.beginHand()
		b.result, b.deeds = nil, make([]string, len(u.State.Seats))
		for seat, stake := range u.Setup.Seats {
			if stake.Blind > 0 {
				b.deeds[seat] = "blind"
			}
		}
	case poker.Awaiting:
		b.deeds[u.Seat] = ""
		return s.pauseFor(u.Seat)
	case poker.Dealt:
	case poker.Turned:
		s.tell("The %s is %s.", u.State.Street, s.cards(u.Cards))
		return beat
	case poker.Showed:
		s.tell("%s %s.", s.does(u.Seat, "show"), s.cards(u.Cards))
		return beat
	default:
		// A deed begins with a verb in the third person.
		verb, _, _ := strings.Cut(u.Deed(), " ")
		s.tell("%s%s.", s.does(u.Seat, strings.TrimSuffix(verb, "s")), u.Deed()[len(verb):])
		if u.Kind != poker.Returned {
			b.deeds[u.Seat] = u.Deed()
		}
	}
	return noPause
}

func (b *pokerBoard) conclude(s *scene, r poker.Result) {
	b.state, b.result, s.turn, s.result = r.State, &r, nobody, payouts(s, r)
	playing := stillPlaying(r)
	if s.seat == protocol.Spectator {
		if s.verdict = fmt.Sprintf("After hand %d, nobody is left.", r.Hand); len(playing) > 0 {
			leader := slices.MaxFunc(playing, func(a, b int) int { return cmp.Compare(r.Stacks[a], r.Stacks[b]) })
			s.verdict = fmt.Sprintf("After hand %d, %s leads with %d chips.", r.Hand, s.name(leader), r.Stacks[leader])
		}
		return
	}
	switch stack := r.Stacks[s.seat]; {
	case r.State.Seats[s.seat].Status == poker.Absent:
	case stack == 0:
		s.verdict = fmt.Sprintf("You lost your last chip in hand %d.", r.Hand)
		if s.notice = "You are out of chips."; len(playing) > 1 && r.Hand < b.rules.Hands {
			s.notice += " Watch the others play on, or leave."
		}
	case r.State.Seats[s.seat].Status == poker.Forfeited && r.Net[s.seat] < 0:
		s.verdict = fmt.Sprintf("You forfeit the %d that you had put into hand %d, and keep %d chips (%+d).", -r.Net[s.seat], r.Hand, stack, stack-b.rules.Stack)
	case stack == b.rules.Stack*poker.Chips(len(r.Stacks)):
		s.verdict = fmt.Sprintf("You win the match, with all %d chips, in hand %d.", stack, r.Hand)
	default:
		s.verdict = fmt.Sprintf("After hand %d you have %d chips (%+d).", r.Hand, stack, stack-b.rules.Stack)
	}
}

// stillPlaying returns the seats that have chips and have not been put out.
func stillPlaying(r poker.Result) (seats []int) {
	for seat, s := range r.State.Seats {
		if s.Stack > 0 && s.Status != poker.Absent && s.Status != poker.Forfeited {
			seats = append(seats, seat)
		}
	}
	return seats
}

func payouts(s *scene, r poker.Result) string {
	if r.Void != "" {
		return "The hand cannot be finished, so the bets go back."
	}
	var wins []string
	var strength poker.Strength
	for seat, account := range r.State.Seats {
		if won := winnings(r, seat); won > 0 {
			wins = append(wins, fmt.Sprintf("%s %d", s.does(seat, "win"), won))
			if account.Shown != nil {
				strength = r.State.Strength(account.Shown)
			}
		}
	}
	if len(wins) == 1 && strength != 0 {
		return fmt.Sprintf("%s with %v.", wins[0], strength)
	}
	return strings.Join(wins, ". ") + "."
}

func winnings(r poker.Result, seat int) (won poker.Chips) {
	for _, pot := range r.Pots {
		for _, share := range pot.Winners {
			if share.Seat == seat {
				won += share.Amount
			}
		}
	}
	return won
}
