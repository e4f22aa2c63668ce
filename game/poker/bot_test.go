package poker_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/game/variants"
	"example.com/mentalpoker/internal/pokertest"
)

// A sparring is one hand among bots, dealt in the open so that many can be played. The first
// few seats are callers instead, who never raise or fold, and draw as the bot would.
type sparring struct {
	*poker.Engine
	state   poker.State
	deck    []game.Card
	hands   [][]game.Card
	callers int
}

const sparringStack = 1000

func spar(t *testing.T, variant poker.Variant, seats, callers, number int) *sparring {
	setup := poker.Setup{Seats: slices.Repeat([]poker.Stake{{Stack: sparringStack}}, seats), Button: number % seats, MinBet: 10}
	order := poker.BlindOrder(setup.Clockwise())
	setup.Seats[order[0]].Blind, setup.Seats[order[1]].Blind = 5, 10
	engine, err := poker.NewEngine(&variant, poker.Adapt(variant, setup))
	pokertest.Must(t, err)
	s := &sparring{Engine: engine, hands: make([][]game.Card, seats), callers: callers}
	s.state = poker.State{Variant: &variant, Hand: number, BigBlind: 10, Seats: slices.Repeat([]poker.Seat{{Drew: poker.NotDrawn}}, seats)}
	s.deck = variant.Deck().Cards(rand.New(rand.NewPCG(uint64(number), 0)).Perm(variant.DeckSize()))
	for len(s.Live()) > 1 && s.Next() {
		s.deal()
		s.bet(t)
	}
	s.Award()
	return s
}

func (s *sparring) take(n int) (cards []game.Card) {
	cards, s.deck = s.deck[:n], s.deck[n:]
	return cards
}

func (s *sparring) deal() {
	round, index := s.Round()
	s.state.Round = index
	for _, seat := range s.Live() {
		if round.Draw != "" {
			kept := poker.Keeps(s.state, s.hands[seat])
			discards := poker.SetOf(s.hands[seat]...) &^ kept
			s.Discard(seat, poker.Cards{Known: discards, Count: discards.Len()})
			s.hands[seat], s.deck, s.state.Seats[seat].Drew = kept.Cards(), append(s.deck, discards.Cards()...), discards.Len()
		}
		cards := s.take(s.Owed(seat))
		s.Give(seat, cards)
		s.hands[seat] = append(s.hands[seat], cards...)
		s.state.Seats[seat].Up = append(s.state.Seats[seat].Up, cards[len(cards)-round.Up:]...)
	}
	board := s.take(round.Board)
	s.Lay(board)
	s.state.Board = append(s.state.Board, board...)
}

func (s *sparring) bet(t *testing.T) {
	for s.OpenBetting(); s.Turn() != poker.Nobody; {
		for seat := range s.state.Seats {
			s.state.Seats[seat].Account = s.Account(seat)
		}
		s.state.Turn = s.Turn()
		action := poker.Action{Verb: poker.Call}
		if s.Turn() >= s.callers {
			action = poker.Bets(poker.Turn{State: s.state, Options: s.Options()}, s.hands[s.Turn()])
		}
		pokertest.Must(t, s.Act(action))
	}
	s.EndRound()
}

func eachVariant(t *testing.T, test func(*testing.T, poker.Variant)) {
	for _, variant := range variants.All() {
		t.Run(variant.Name, func(t *testing.T) { test(t, variant) })
	}
}

// Six bots must neither fold every hand nor call every one down, and must seldom go broke.
func TestBotsPlayALivelyGame(t *testing.T) {
	eachVariant(t, func(t *testing.T, variant poker.Variant) {
		hands := pokertest.Scale(12, 200)
		var played, showdowns, broke int
		for number := range hands {
			s := spar(t, variant, 6, 0, number)
			played += min(s.state.Round, 1)
			showdowns += min(len(s.Live())-1, 1)
			for seat := range s.hands {
				if s.Account(seat).Stack == 0 {
					broke++
				}
			}
		}
		t.Logf("%s: of %d hands, %d had a second round, %d a showdown and %d a bust", variant.Name, hands, played, showdowns, broke)
		if played < hands/3 || showdowns < hands/25 || showdowns > hands-hands/20 || broke > hands/10 {
			t.Fail()
		}
	})
}

func TestABotBeatsAPlayerWhoAlwaysCalls(t *testing.T) {
	if pokertest.Scale(true, false) {
		t.Skip("it takes many hands to tell; set CI=true")
	}
	eachVariant(t, func(t *testing.T, variant poker.Variant) {
		const hands = 300
		var won poker.Chips
		for number := range hands {
			won += spar(t, variant, 2, 1, number).Account(1).Stack - sparringStack
		}
		t.Logf("%s: the bot won %.1f big blinds a hand", variant.Name, float64(won)/10/hands)
		if won <= 0 {
			t.Fail()
		}
	})
}
