package poker

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func fullOrbit(seats int) (o orbit, all []int) {
	for seat := range seats {
		all = append(all, seat)
	}
	return orbit{Chairs: all, Button: Nobody, BigBlind: Nobody, Owes: make([]bool, seats)}, all
}

// skipsAfterAKnockOut counts the ways in which losing one seat takes the big blind past another.
func skipsAfterAKnockOut(advance func(orbit, []int) turnOfBlinds) (skips int) {
	for seats := 3; seats <= 10; seats++ {
		for lost := range seats {
			o, all := fullOrbit(seats)
			first := advance(o, all)
			left := slices.Delete(slices.Clone(all), lost, lost+1)
			due := (first.payers[1] + 1) % seats
			if due == lost {
				due = (due + 1) % seats
			}
			if advance(o.after(first), left).payers[1] != due {
				skips++
			}
		}
	}
	return skips
}

func TestNobodySkipsTheBigBlindAfterAKnockOut(t *testing.T) {
	if skips := skipsAfterAKnockOut(orbit.advance); skips != 0 {
		t.Errorf("%d skips", skips)
	}
	if skipsAfterAKnockOut(orbit.advanceButton) == 0 {
		t.Error("the rule of stored tables has changed")
	}
}

func TestABreakSavesNoBigBlind(t *testing.T) {
	const seats = 6
	rules, dice := Standard(1000, 1), rand.New(rand.NewPCG(1, 2))
	o, all := fullOrbit(seats)
	o.Chairs = dice.Perm(seats)
	o = o.after(o.advance(all))
	owes := make([]bool, seats)
	for hand := range 5000 {
		dealt := dice.Perm(seats)[:2+dice.IntN(seats-1)]
		blinds := o.advance(dealt)
		setup := o.setup(blinds, rules, slices.Repeat([]Chips{1000}, seats))
		if err := setup.check(); err != nil {
			t.Fatal(err)
		}
		big := slices.IndexFunc(setup.Seats, func(s Stake) bool { return s.Blind == rules.BigBlind })
		for chair := o.BigBlind; chair != o.Chairs[big]; {
			chair = (chair + 1) % seats
			owes[slices.Index(o.Chairs, chair)] = true
		}
		for _, seat := range dealt {
			if paid := setup.Seats[seat].Blind + setup.Seats[seat].Post; (paid == rules.BigBlind) != owes[seat] {
				t.Fatalf("in hand %d seat %d pays %d, and whether it owes is %v", hand, seat, paid, owes[seat])
			}
			owes[seat] = false
		}
		o = o.after(blinds)
	}
}

func TestAnOrbitOfStudCostsItsAntesAndOneBringIn(t *testing.T) {
	if cost := (Variant{Opening: ByHighCards}).orbitCost(Rules{SmallBlind: 10, BigBlind: 20}, 3); cost != 3*2+6 {
		t.Error(cost)
	}
}

func TestBlindsDoubleAndThenStop(t *testing.T) {
	r := Rules{SmallBlind: 5, BigBlind: 10, Ante: 1, RiseEvery: 3}
	if got := []Chips{r.At(3).BigBlind, r.At(4).BigBlind, r.At(7).SmallBlind, r.At(7).Ante}; !slices.Equal(got, []Chips{10, 20, 20, 4}) {
		t.Errorf("got %v", got)
	}
	if big := r.At(MaxHands).BigBlind; big > MaxStack || big <= MaxStack/2 {
		t.Errorf("the last big blind is %d", big)
	}
}
