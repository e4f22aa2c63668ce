package gin_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/gin"
)

func cards(text string) []game.Card {
	parsed, err := game.ParseCards(text)
	if err != nil {
		panic(err)
	}
	return parsed
}

func set(text string) gin.Set { return gin.SetOf(cards(text)...) }

func TestSet(t *testing.T) {
	all := gin.SetOf(game.Standard()...)
	if all.Len() != 52 || all.Points() != 4*85 || gin.SetOf(all.Cards()...) != all {
		t.Errorf("the deck has %d cards worth %d: %v", all.Len(), all.Points(), all)
	}
	if got := set("Kc 2s As 2d").String(); got != "As 2d 2s Kc" {
		t.Errorf("order: %s", got)
	}
}

func TestArrange(t *testing.T) {
	for _, c := range []struct{ name, hand, want string }{
		{"two runs and a set", "Tc 2h 3h 2s Td 5h 3s 4h 4s Ts", "[Tc Td Ts] [2h 3h 4h 5h] [2s 3s 4s] no deadwood"},
		{"aces are low", "Ah 2h 3h Qs Ks As", "[Ah 2h 3h] deadwood As Qs Ks (21)"},
		{"no run across suits", "Qc Kc Ad 2d", "deadwood Ad 2d Qc Kc (23)"},
		{"a card serves once", "7c 7d 7h 8h 9h", "[7h 8h 9h] deadwood 7c 7d (14)"},
		{"a four lends a card", "7c 7d 7h 7s 8h 9h", "[7h 8h 9h] [7c 7d 7s] no deadwood"},
		{"a long run stays whole", "2c 3c 4c 5c 6c 7c", "[2c 3c 4c 5c 6c 7c] no deadwood"},
		{"sets leave fewer layoffs than runs", "4c 5c 6c 4d 5d 6d 4h 5h 6h", "[4c 4d 4h] [5c 5d 5h] [6c 6d 6h] no deadwood"},
		{"nothing", "", "no deadwood"},
	} {
		if got := gin.Arrange(set(c.hand)).String(); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestLayoffsInAnyOrderOfMelds(t *testing.T) {
	melds := []gin.Set{set("8h 8d 8c"), set("5s 6s 7s"), set("Kh Kd Kc")}
	for _, order := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		got := gin.Defend(set("8s 9s 2h 3h 4h Th Jh Qh Ac Ad"), []gin.Set{melds[order[0]], melds[order[1]], melds[order[2]]})
		if got.Layoffs != set("8s 9s") || got.Deadwood != set("Ac Ad") {
			t.Errorf("order %v: %v", order, got)
		}
	}
}

func TestSettle(t *testing.T) {
	const knocker = "8h 8d 8c 5s 6s 7s Kh Kd Kc"
	for _, c := range []struct {
		name, last, defender string
		ending               gin.Ending
		points               int
	}{
		{"chained layoffs undercut", "5d", "8s 9s 2h 3h 4h Th Jh Qh Ac Ad", gin.ByUndercut, 28},
		{"a tie undercuts", "2d", "8s 9s 2h 3h 4h Th Jh Qh Ac Ad", gin.ByUndercut, 25},
		{"a win by one", "As", "8s 9s 2h 3h 4h Th Jh Qh Ac Ad", gin.ByKnock, 1},
		{"nothing is laid off on gin", "Ks", "8s 9s 2h 3h 4h Th Jh Qh Ac Ad", gin.ByGin, 25 + 19},
		{"gin cannot be undercut", "Ks", "Ah 2h 3h 4h Th Jh Qh Ac 2c 3c", gin.ByGin, 25},
		{"the limit itself", "Td", "2c 4c 6c 9c Jc 2d 4d 6d 9d Jd", gin.ByKnock, 62 - 10},
		{"nothing is laid off on deadwood", "5d", "5c 5h 2h 3h Ah Th Jh Qh 6d 7d", gin.ByKnock, 23 - 5},
		{"both ends of a run, and a set", "5d", "3s 4s 8s Ks 2c 4c 6c Th Jh Qh", gin.ByKnock, 12 - 5},
		{"a meld is broken to lay off more", "5d", "4s 4c 4d 3s 2s 2c 3c Th Jh Qh", gin.ByUndercut, 25 + 1},
	} {
		for seat := range gin.Seats {
			var hands [gin.Seats]gin.Set
			hands[seat], hands[gin.Other(seat)] = set(knocker+" "+c.last), set(c.defender)
			winner := seat
			if c.ending == gin.ByUndercut {
				winner = gin.Other(seat)
			}
			got, err := gin.Settle(hands, seat)
			if err != nil || got.Ending != c.ending || got.Points != c.points || got.Winner != winner {
				t.Errorf("%s, seat %d: got %+v, %v", c.name, seat, got, err)
			}
		}
	}
}

func TestElevenIsAFalseKnock(t *testing.T) {
	hands := [gin.Seats]gin.Set{set("8h 8d 8c 8s Kh Kd Kc Ks Td Ac"), set("2c 4c 6c 9c Jc 2d 4d 6d 9d Jd")}
	if _, err := gin.Settle(hands, 0); !errors.Is(err, gin.ErrFalseKnock) {
		t.Errorf("got %v", err)
	}
}

// isMeld and leastDeadwood restate the rules on plain lists, as an oracle.
func isMeld(group []game.Card) bool {
	group = gin.SetOf(group...).Cards()
	kind, run := true, true
	for i, c := range group {
		kind = kind && c.Rank() == group[0].Rank()
		run = run && c.Suit() == group[0].Suit() && aceLow(c) == aceLow(group[0])+i
	}
	return len(group) >= 3 && (kind || run)
}

// leastDeadwood tries every subset as a meld of its own, or as an addition to one
// of the knocker's.
func leastDeadwood(hand []game.Card, knocker []gin.Set) int {
	subset := func(mask int) (group []game.Card) {
		for i, c := range hand {
			if mask>>i&1 == 1 {
				group = append(group, c)
			}
		}
		return group
	}
	covered := make([]bool, 1<<len(hand))
	covered[0] = true
	for _, base := range append(make([]gin.Set, 1), knocker...) {
		for group := 1; group < len(covered); group++ {
			if !isMeld(append(subset(group), base.Cards()...)) {
				continue
			}
			for mask := range covered {
				covered[mask|group] = covered[mask|group] || covered[mask] && mask&group == 0
			}
		}
	}
	least := gin.SetOf(hand...).Points()
	for mask, ok := range covered {
		if ok {
			least = min(least, gin.SetOf(subset(^mask)...).Points())
		}
	}
	return least
}

func checkLayout(t *testing.T, got gin.Layout, hand []game.Card, knocker []gin.Set) {
	t.Helper()
	all, size := got.Deadwood|got.Layoffs, got.Deadwood.Len()+got.Layoffs.Len()
	for _, meld := range got.Melds {
		if all, size = all|meld, size+meld.Len(); !isMeld(meld.Cards()) {
			t.Fatalf("%v is no meld", meld)
		}
	}
	if want := leastDeadwood(hand, knocker); all != gin.SetOf(hand...) || size != len(hand) || got.Deadwood.Points() != want {
		t.Fatalf("%v against %v: got %v, want %d of deadwood", hand, knocker, got, want)
	}
}

func TestLayoutsAgainstBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	layoffs := 0
	for range 300 {
		// A few neighbouring ranks, round the corner too, make melds overlap.
		from, width := random.IntN(13), 6+random.IntN(4)
		deck := slices.DeleteFunc(game.Standard(), func(c game.Card) bool { return (int(c.Rank())+from)%13 >= width })
		random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		knocker := gin.Arrange(gin.SetOf(deck[:11]...))
		checkLayout(t, knocker, deck[:11], nil)
		defender := gin.Defend(gin.SetOf(deck[11:21]...), knocker.Melds)
		checkLayout(t, defender, deck[11:21], knocker.Melds)
		layoffs += defender.Layoffs.Len()
	}
	if layoffs < 100 {
		t.Errorf("only %d cards were laid off", layoffs)
	}
}

func aceLow(c game.Card) int { return strings.IndexByte("A23456789TJQK", c.String()[0]) }
