package poker_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/internal/pokertest"
)

// unit is divisible by any number of winners, so that no odd chips arise.
const unit = 2520

// byLayers pays out a chip's height at a time, as a check on the side pots.
func byLayers(accounts []poker.Account, strengths []poker.Strength) (stacks chips) {
	var highestLive poker.Chips
	for _, a := range accounts {
		if stacks = append(stacks, a.Stack); a.Status == poker.Live {
			highestLive = max(highestLive, a.Staked)
		}
	}
	for height := poker.Chips(unit); ; height += unit {
		var layer poker.Chips
		var winners []int
		for seat, a := range accounts {
			if a.Staked >= height {
				layer += unit
			}
			switch {
			case a.Status != poker.Live || a.Staked < min(height, highestLive):
			case winners == nil || strengths[seat] > strengths[winners[0]]:
				winners = []int{seat}
			case strengths[seat] == strengths[winners[0]]:
				winners = append(winners, seat)
			}
		}
		if layer == 0 {
			return stacks
		}
		for _, seat := range winners {
			stacks[seat] += layer / poker.Chips(len(winners))
		}
	}
}

func playRound(t *testing.T, b *poker.Betting, random *rand.Rand) {
	for b.Turn() != poker.Nobody {
		if live := b.Live(); random.IntN(40) == 0 {
			b.Forfeit(live[random.IntN(len(live))])
			continue
		}
		action := pokertest.RandomAction(random, b.Options())
		action.To -= action.To % unit
		pokertest.Must(t, b.Act(action))
	}
	var highest poker.Chips
	for _, seat := range b.Live() {
		highest = max(highest, b.Account(seat).Bet)
	}
	for _, seat := range b.Live() {
		if a := b.Account(seat); a.Bet < highest && !a.AllIn() {
			t.Fatalf("the round ended with seat %d short of %d: %+v", seat, highest, a)
		}
	}
	b.EndRound()
}

func TestRandomHandsPayAsLayersDo(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	sidePots := 0
	for range 20_000 {
		n, ante := 2+random.IntN(9), poker.Chips(random.IntN(3)*unit)
		s := poker.Setup{Button: random.IntN(n), MinBet: 2 * unit, TrimAntes: true}
		strengths := make([]poker.Strength, n)
		for seat := range n {
			s.Seats = append(s.Seats, poker.Stake{Stack: poker.Chips(1+random.IntN(30)) * unit, Ante: ante})
			strengths[seat] = poker.Strength(1 + random.IntN(3))
		}
		s.Seats[(s.Button+1)%n].Blind, s.Seats[(s.Button+2)%n].Blind = unit, 2*unit
		b, err := poker.NewBetting(s)
		pokertest.Must(t, err)
		for range 4 {
			playRound(t, b, random)
		}
		var accounts []poker.Account
		for seat := range n {
			a := b.Account(seat)
			if accounts = append(accounts, a); a.Stack < 0 || a.Stack+a.Staked != s.Seats[seat].Stack {
				t.Fatalf("seat %d of %+v has %+v", seat, s, a)
			}
		}
		pots := b.Settle(strengths)
		if want := byLayers(accounts, strengths); !slices.Equal(stacks(b, n), want) {
			t.Fatalf("%+v with %d: the pots %v leave %v, want %v", accounts, strengths, pots, stacks(b, n), want)
		}
		sidePots += len(pots) - 1
	}
	if sidePots < 10_000 {
		t.Errorf("only %d side pots were tried", sidePots)
	}
}
