package pokertest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// Script returns a player that answers with these words in turn: fold, call, an
// amount to raise to, all, show, muck, leave, or x and the indices of cards to
// exchange, as in x024. When they run out it calls, stands pat and shows.
func Script(words string) protocol.Player {
	left := strings.Fields(words)
	return protocol.PlayerFunc(func(_ context.Context, _ protocol.View, question protocol.Question) (move protocol.Move, err error) {
		word := ""
		if len(left) > 0 {
			word, left = left[0], left[1:]
		}
		if word == "leave" {
			return nil, protocol.ErrLeave
		}
		switch q := question.(type) {
		case poker.Turn:
			return bet(q, word)
		case poker.Reveal:
			switch word {
			case "muck":
				return q.Muck(), nil
			case "show", "":
				return q.Show(), nil
			}
		default:
			if indices, ok := strings.CutPrefix(word, "x"); ok || word == "" {
				for _, digit := range indices {
					move = append(move, int(digit-'0'))
				}
				return move, nil
			}
		}
		return nil, fmt.Errorf("%q does not answer a %T", word, question)
	})
}

func bet(q poker.Turn, word string) (protocol.Move, error) {
	switch word {
	case "fold":
		return poker.Action{Verb: poker.Fold}.Move(), nil
	case "call", "":
		return poker.Action{Verb: poker.Call}.Move(), nil
	case "all":
		return poker.Action{Verb: poker.Raise, To: q.MaxRaise}.Move(), nil
	}
	to, err := strconv.ParseInt(word, 10, 64)
	return poker.Action{Verb: poker.Raise, To: poker.Chips(to)}.Move(), err
}

// Scripts returns a Script for each seat.
func Scripts(scripts ...string) (players []protocol.Player) {
	for _, words := range scripts {
		players = append(players, Script(words))
	}
	return players
}

// RandomAction returns a legal action.
func RandomAction(random *rand.Rand, o poker.Options) poker.Action {
	switch n := random.IntN(12); {
	case n == 0 && !o.BringIn:
		return poker.Action{Verb: poker.Fold}
	case n == 1 && o.CanRaise():
		return poker.Action{Verb: poker.Raise, To: o.MinRaise + poker.Chips(random.Int64N(int64(o.MaxRaise-o.MinRaise)+1))}
	case n == 2 && o.CanRaise():
		return poker.Action{Verb: poker.Raise, To: o.MinRaise}
	}
	return poker.Action{Verb: poker.Call}
}

// RandomPlayer returns a player that makes random legal moves, and now and then leaves if it may.
func RandomPlayer(random *rand.Rand, mayLeave bool) protocol.Player {
	return protocol.PlayerFunc(func(_ context.Context, _ protocol.View, question protocol.Question) (move protocol.Move, err error) {
		if mayLeave && random.IntN(40) == 0 {
			return nil, protocol.ErrLeave
		}
		switch q := question.(type) {
		case poker.Turn:
			return RandomAction(random, q.Options).Move(), nil
		case poker.Reveal:
			return [...]protocol.Move{q.Muck(), q.Show(), q.Show()}[random.IntN(3)], nil
		}
		// Most cards are exchanged, so that the stock runs out.
		for i := range question.(poker.Discard).Cards {
			if random.IntN(8) > 0 {
				move = append(move, i)
			}
		}
		return move, nil
	})
}

// RandomMatch returns short rules, and players who make random legal moves. All but
// seat 0 may leave, vanish, cheat or restart.
func RandomMatch(seed uint64, maxSeats int) (rules poker.Rules, setup protocoltest.Setup, players []protocol.Player) {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(amounts ...poker.Chips) poker.Chips { return amounts[random.IntN(len(amounts))] }
	rules = poker.Rules{Stack: pick(7, 25, 101), SmallBlind: 1, BigBlind: 2, Ante: pick(0, 0, 3), Straddle: pick(0, 0, 4), Hands: 4}
	setup.Seed = fmt.Sprint(seed)
	kinds := []protocoltest.Kind{protocoltest.Vanish, protocoltest.Vanish, protocoltest.Garble, protocoltest.BadStrip, protocoltest.DuplicateCard, protocoltest.Restart}
	for seat := range maxSeats - random.IntN(maxSeats-1)*random.IntN(2) {
		players = append(players, RandomPlayer(rand.New(rand.NewPCG(seed, uint64(seat)+1)), seat > 0))
		if seat > 0 && random.IntN(3) == 0 {
			setup.Faults = append(setup.Faults, protocoltest.Fault{Seat: seat, Kind: kinds[random.IntN(len(kinds))], After: 2 + random.IntN(20)})
		}
	}
	switch seed % 5 {
	case 3:
		setup.Config.Dealing = protocol.InTurn
	case 4: // as a table of the first version could be
		setup.Config.Version, setup.Config.Mode = 1, protocol.Showdown
	}
	return rules, setup, players
}

// Eager returns a player that makes the least bet whenever nobody has bet, and otherwise
// calls. It exchanges its first two cards, and shows.
func Eager() protocol.Player {
	return protocol.PlayerFunc(func(_ context.Context, _ protocol.View, question protocol.Question) (protocol.Move, error) {
		switch q := question.(type) {
		case poker.Turn:
			if q.Opening && !q.BringIn && q.CanRaise() {
				return poker.Action{Verb: poker.Raise, To: q.MinRaise}.Move(), nil
			}
			return poker.Action{Verb: poker.Call}.Move(), nil
		case poker.Reveal:
			return q.Show(), nil
		}
		return protocol.Move{0, 1}, nil
	})
}

// Timid returns a player that answers by [poker.Passive], and so folds to any bet.
func Timid() protocol.Player {
	return protocol.PlayerFunc(func(_ context.Context, view protocol.View, question protocol.Question) (protocol.Move, error) {
		return poker.Passive(view, question), nil
	})
}
