package terminal

import (
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// Seat 0 holds three melds and the Qc, and the upcard is the 5d.
const ginDeal = "Qc 8s 8h 9s 8d 2h 8c 3h 5s 4h 6s Th 7s Jh Kh Qh Kd Ac Kc Ad 5d"

func TestGinRefusesBadKnocksAndShowsAnUndercut(t *testing.T) {
	f := ginFixture(t, 1).stack(ginDeal)
	f.user.types("s t left enter left k right right k")
	if report := f.run(); report.Verdict != protocol.VerdictComplete || len(report.Out) > 0 {
		t.Fatalf("%s: %v", report.Verdict, report.Out)
	}
	f.user.saw("2 shuffles verified", "[t] take 5♦  [p] pass", "Press one of the keys", "Without Q♣ your deadwood is 5",
		"You just took 5♦", "Choose another card", "You cannot knock with 26", "laid off", "Undercut! Bot 1 scores 28")
	f.spectator.saw("Player takes 5♦", "taken", "Player knocks", "Undercut!")
	f.spectator.neverSaw("Q♣", "You")
	if f.user.verdict() != "Bot 1 wins the match, 28 to 0." {
		t.Error(f.user.verdict())
	}
}

// Heads-up, seat 0 is dealt first and has the big blind.
const holdemDeal = "As 7c Ah 2d Ks 9d 4h Jc 3s"

func TestMistypedBetsAreAskedAgain(t *testing.T) {
	f := holdemFixture(t, 2, 1000, 1, caller).stack(holdemDeal)
	f.user.types("r 1 o 0 enter 1 9 enter 1 0 0 1 enter - 5 enter é enter 9 9 backspace backspace 3 0 up enter  b esc f c  a enter")
	f.run()
	f.user.saw("▶ You", `"1o0" is not a number`, "19 is too little: the least is 20", "1001 is too much: all-in is 1000",
		"-5 is too little", `"?" is not`, "You raise to 40.", "The flop is K♠ 9♦ 4♥", "Checking is free", "You check.",
		"[Enter] go all-in", "You bet 960, all-in.", "You win 2000 with one pair, aces.")
	if f.user.verdict() != "You win the match, with all 2000 chips, in hand 1." {
		t.Error(f.user.verdict())
	}
}

func TestHiddenCardsStayOffTheScreen(t *testing.T) {
	f := holdemFixture(t, 2, 1000, 1, caller).stack(holdemDeal)
	f.user.types("c c c c m")
	f.run()
	f.user.saw("A♠ A♥", "Showdown.", "You muck.", "Bot 1 wins 20")
	f.user.neverSaw("7♣", "2♦")
	f.spectator.neverSaw("A♠", "A♥", "7♣", "2♦")
	if f.user.verdict() != "After hand 1 you have 990 chips (-10)." || f.spectator.verdict() != "After hand 1, Bot 1 leads with 1010 chips." {
		t.Errorf("%q, %q", f.user.verdict(), f.spectator.verdict())
	}
}

func TestLeavingForfeitsTheBlind(t *testing.T) {
	f := holdemFixture(t, 3, 1000, 2, caller)
	f.user.types("")
	f.run()
	if f.user.verdict() != "You forfeit the 5 that you had put into hand 1, and keep 995 chips (-5)." {
		t.Error(f.user.verdict())
	}
}

func TestASeatThatLeavesAheadDoesNotLead(t *testing.T) {
	f := holdemFixture(t, 2, 1000, 2, caller).stack(holdemDeal)
	f.user.types("r 1 0 0 enter c c c s")
	f.run()
	if f.user.verdict() != "You forfeit the 5 that you had put into hand 2, and keep 1095 chips (+95)." || f.spectator.verdict() != "After hand 2, Bot 1 leads with 905 chips." {
		t.Errorf("%q, %q", f.user.verdict(), f.spectator.verdict())
	}
}

func TestSidePotsAndBusting(t *testing.T) {
	// Seat 0 folds its blind in the first hand, and so is the short stack in the second.
	f := holdemFixture(t, 3, 1000, 3, protocol.PlayerFunc(shover)).
		stack("2c As Ad 3d Kh Kc 7s 8s 9d Jh 4c").stack("As Ad 2c Kh Kc 3d 7s 8s 9d Jh 4c")
	f.user.types("f c c")
	f.run()
	f.user.saw("hand 2", "call 985, all-in", "main pot 2985, side", "You are out of chips. Watch the others", "out of chips")
	if f.user.verdict() != "You lost your last chip in hand 2." {
		t.Error(f.user.verdict())
	}
}

func TestDrawExchangesTheMarkedCards(t *testing.T) {
	f := drawFixture(t, 2, 2, caller).stack("4h 2c Ks 3c 8d 5d 8s 9h Ah Tc 8c 8h")
	f.user.types("c 1 2 2 5 9 enter c s  c enter")
	f.run()
	f.user.saw("│A♥││K♠││8♠││8♦││4♥│", "exchange A♥ 4♥", "You get 8♥ 8♣.", "four of a kind", "drew 5", "hand 2", "You stand pat.")
}

func TestAReshuffleIsShown(t *testing.T) {
	f := drawFixture(t, 6, 1, caller)
	f.user.types("c 1 2 3 4 5 enter c m")
	f.run()
	f.user.saw("Bot 5 shuffles the discards into the stock.", "12 shuffles verified")
}

func TestFaultsAndShowdownMode(t *testing.T) {
	f := holdemFixture(t, 4, 1000, 1, caller)
	f.Faults = []protocoltest.Fault{{Seat: 1, Kind: protocoltest.DuplicateCard}, {Seat: 2, Kind: protocoltest.Vanish, After: 4}}
	f.user.types("c c c c s")
	f.run()
	f.user.saw("Bot 1 cheated: ", "cheated", "Bot 2 timed out.")

	f = newFixture(t, highCard(), protocol.Config{Mode: protocol.Showdown, Version: 1}, nil)
	f.user.types("")
	f.run()
	f.user.saw("no proofs", "You left.")
	f.user.neverSaw("verified")

	f = ginFixture(t, 1)
	f.user.types("")
	f.run()
	f.user.saw("You left.", "The hand is void.")
}

// Whatever is pressed, every frame fits, and no illegal move or foul is made.
func TestRandomKeys(t *testing.T) {
	keys := strings.Fields("c c c c f r b a s s m t p k k 0 1 2 3 5 9 x - enter enter enter esc backspace up down left right space")
	for name, build := range map[string]func(*testing.T) *fixture{
		"gin":         func(t *testing.T) *fixture { return ginFixture(t, 2) },
		"holdem":      func(t *testing.T) *fixture { return holdemFixture(t, 10, 60, 4, nil) },
		"huge stacks": func(t *testing.T) *fixture { return holdemFixture(t, 3, poker.MaxStack, 4, caller) },
		"draw":        func(t *testing.T) *fixture { return drawFixture(t, 6, 4, nil) },
	} {
		t.Run(name, func(t *testing.T) {
			f, random := build(t), rand.New(rand.NewPCG(1, 1))
			f.Room.Seats[1].Name = strings.Repeat("名", 21)
			f.user.next = func() string { return keys[random.IntN(len(keys))] }
			if report := f.run(); report.Verdict != protocol.VerdictComplete || len(report.Out) > 0 {
				t.Errorf("%s: %v", report.Verdict, report.Out)
			}
			f.user.saw("Your turn.", "[Enter] continue")
		})
	}
}
