package protocol_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"testing"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/group"
	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/internal/rig"
)

// A sleuth studies a log with some keys: all that are published, and those that a
// coalition pools. It links two ciphertexts when a relock shows them to be one card, or
// when they are equal once the locks that it has keys for are off. That also undoes the
// coalition's own permutations. Locks and ciphertexts go by their encodings.
type sleuth struct {
	g      group.Group
	keys   map[string]cipher.Key
	locks  map[string]map[int]string // on each ciphertext, by seat
	parent map[string]string
}

func encode(e group.Elements) string { return string(e.Append(nil)) }

func lockOf(g group.Group, key cipher.Key) string { return encode(g.Generator().Exp(key.Scalar())) }

func (s *sleuth) root(x string) string {
	for s.parent[x] != "" {
		x = s.parent[x]
	}
	return x
}

func (s *sleuth) link(a, b string) {
	if x, y := s.root(a), s.root(b); x != y {
		s.parent[x] = y
	}
}

// peel links a ciphertext to what it is without one known lock, and so on without each.
func (s *sleuth) peel(ciphertext string) {
	for seat, lock := range s.locks[ciphertext] {
		key, known := s.keys[lock]
		if !known {
			continue
		}
		peeled := encode(must(s.g.Decode([]byte(ciphertext), 1)).Exp(key.Inverse()))
		s.link(ciphertext, peeled)
		if s.locks[peeled] == nil {
			s.locks[peeled] = maps.Clone(s.locks[ciphertext])
			delete(s.locks[peeled], seat)
			s.peel(peeled)
		}
	}
}

func (s *sleuth) study(m rig.Change) {
	for i := range m.In.Len() {
		in, out := encode(m.In.Slice(i, i+1)), encode(m.Out.Slice(i, i+1))
		if !m.Shuffle {
			s.link(in, out)
		}
		locks := map[int]string{}
		maps.Copy(locks, s.locks[in]) // the cards of a shuffle all bear the same
		locks[m.Seat] = encode(m.Y)
		if m.Y.Equal(s.g.Generator()) {
			delete(locks, m.Seat)
		}
		s.locks[out] = locks
		s.peel(out)
	}
}

func (s *sleuth) learn(key cipher.Key) {
	lock := lockOf(s.g, key)
	if _, known := s.keys[lock]; known {
		return
	}
	s.keys[lock] = key
	for _, ciphertext := range slices.Collect(maps.Keys(s.locks)) {
		if slices.Contains(slices.Collect(maps.Values(s.locks[ciphertext])), lock) {
			s.peel(ciphertext)
		}
	}
}

// A study is a game, and who tries to read its cards.
type study struct {
	config Config
	game   Game[int]
	// All seats but the honest one pool their keys, unless the sleuth is a spectator.
	honest    int
	spectator bool
	// misbehave, if set, rigs the seat after the honest one.
	misbehave func(*tapped)
	// key, if set, replaces the honest seat's keys.
	key func(cipher.Key) cipher.Key
}

// leaks returns the cards that the sleuth can read, though the model does not grant them.
func (c study) leaks(t *testing.T) (leaked []string) {
	c.config.Cards = 9
	config := must(c.config.Complete())
	s := &sleuth{config.Group, map[string]cipher.Key{}, map[string]map[int]string{}, map[string]string{}}
	tokens := cipher.NewTokens(config.Group, config.Cards).Deck().Elements().Append(nil)
	keys := make([][]cipher.Key, config.Seats)
	var history []func()
	inspect := func(_ View, event Event) {
		shot, _ := event.(snapshot)
		for _, f := range shot.facts {
			ciphertext := Ciphertext(f.card)
			if granted := f.may&^(1<<c.honest) != 0 || f.released&(1<<c.honest) != 0; granted || ciphertext == "" {
				continue
			}
			history = append(history, func() {
				for token := range slices.Chunk(tokens, 32) {
					if s.root(string(token)) == s.root(ciphertext) {
						leaked = append(leaked, fmt.Sprintf("%v after %d %s", f.card, shot.number, shot.operation))
					}
				}
			})
		}
	}
	_, errs, _ := playTapped(t, config, c.game, func(seat int, log *tapped, player *Seat) {
		switch {
		case seat == c.honest:
			log.rig.Key, player.Observer = c.key, inspect
			log.rig.Accepted = func(m rig.Change) { history = append(history, func() { s.study(m) }) }
			log.rig.Published = func(key cipher.Key) { history = append(history, func() { s.learn(key) }) }
		case !c.spectator:
			log.rig.Key = func(k cipher.Key) cipher.Key { keys[seat] = append(keys[seat], k); return k }
		}
		if seat == (c.honest+1)%config.Seats && c.misbehave != nil {
			c.misbehave(log)
		}
	})
	if errs[c.honest] != nil {
		t.Fatal(errs[c.honest])
	}
	for _, key := range slices.Concat(keys...) {
		s.learn(key)
	}
	for _, event := range history {
		event()
	}
	return leaked
}

func TestAllOtherSeatsTogetherLearnNothingMore(t *testing.T) {
	for seed := range scaled(18, 2000) {
		c := study{config: Config{Seats: 3 + seed%8/7}}
		c.honest = seed % c.config.Seats
		c.game = randomProgram(uint64(seed), 14, c.honest)
		if seed%5 == 4 {
			c.config.Dealing = InTurn
		}
		c.misbehave = []func(*tapped){nil, (*tapped).depositJunk, nil, func(l *tapped) { l.left = 4 + seed%9 }}[seed%4]
		if leaked := c.leaks(t); len(leaked) > 0 {
			t.Errorf("with seed %d, these leak: %v", seed, leaked)
		}
	}
}

// Each game seals some cards for one use, puts them to another, and then opens cards.
func TestNoPublishedKeyShowsASpectatorAHiddenCard(t *testing.T) {
	for name, play := range map[string]func(context.Context, *Table, Pile) (hidden Pile){
		"a peek at a held card": func(ctx context.Context, t *Table, stock Pile) Pile {
			must(t.Deal(ctx, stock[:1], To(1)))
			check(t.Peek(ctx, 2, stock[:1]))
			return stock[:1]
		},
		"a peek at a sealed card, whose viewer then folds": func(ctx context.Context, t *Table, stock Pile) Pile {
			check(t.Peek(ctx, 2, stock[:1]))
			check(t.Release(ctx, 2, stock[:2]))
			return stock[:1]
		},
		"a private deal of what was sealed for all": func(ctx context.Context, t *Table, stock Pile) Pile {
			must(t.Deal(ctx, stock[:2], To(1, 2)))
			return stock[:2]
		},
		"a deal to a seat that had released": func(ctx context.Context, t *Table, stock Pile) Pile {
			check(t.Seal(ctx, stock, []int{1}))
			check(t.Release(ctx, 1, stock[:1]))
			must(t.Deal(ctx, stock[:1], To(1)))
			return stock[:1]
		},
		"opening only part of a seal": func(ctx context.Context, t *Table, stock Pile) Pile {
			must(t.Open(ctx, stock[:1]))
			return stock[1:2]
		},
		"opening one of two mixed cards": func(ctx context.Context, t *Table, stock Pile) Pile {
			mixed := must(t.Mix(ctx, 0, stock[:2]))
			must(t.Open(ctx, mixed[:1]))
			return mixed[1:]
		},
	} {
		c := study{config: Config{Seats: 3}, spectator: true, game: script(func(ctx context.Context, t *Table) int {
			stock := must(t.Shuffle(ctx, 9))
			check(t.Seal(ctx, stock, FaceUp(2), FaceUp(1)))
			hidden := play(ctx, t, stock)
			must(t.Open(ctx, stock[2:3]))
			return hiddenAfter(t, name, hidden)
		})}
		if leaked := c.leaks(t); len(leaked) > 0 {
			t.Errorf("these leak: %v", leaked)
		}
	}
}

func TestThePrivacyTestUsesPublishedKeys(t *testing.T) {
	// With one key for everything, the seal that seat 1 opens is also its lock on its hand.
	reused := cipher.NewKey(must(Config{Seats: 2}.Complete()).Group)
	c := study{config: Config{Seats: 3}, honest: 1, spectator: true, key: func(cipher.Key) cipher.Key { return reused }}
	c.game = script(func(ctx context.Context, t *Table) int {
		return hiddenAfter(t, "deal", must(dealing(3)(ctx, t))[1])
	})
	if leaked := c.leaks(t); len(leaked) != 1 {
		t.Errorf("these leak: %v", leaked)
	}
}

// hiddenAfter tells the model's view: these cards are nobody else's to see.
func hiddenAfter(t *Table, operation string, cards Pile) int {
	s := snapshot{operation: operation}
	for _, c := range cards {
		s.facts = append(s.facts, fact{card: c})
	}
	t.Tell(s)
	return 0
}

func TestThePrivacyTestFindsAFoldThatReleasesTheStock(t *testing.T) {
	for released, want := range map[int]int{3: 0, 6: 3} {
		got := study{config: Config{Seats: 3}, honest: 1, game: script(func(ctx context.Context, t *Table) int {
			stock := must(t.Shuffle(ctx, 9))
			hands := must(t.Deal(ctx, stock.Take(3), RoundRobin))
			must(t.Ask(ctx, 1, doing{Release: stock[:released], Withdraw: true}))
			must(t.Open(ctx, stock.Take(3)))
			return hiddenAfter(t, "fold", slices.Concat(stock, hands[1]))
		})}.leaks(t)
		if len(got) != want {
			t.Errorf("releasing %d cards leaks %v, want %d", released, got, want)
		}
	}
}

func TestThePrivacyTestFindsAReshuffleThatReusesKeys(t *testing.T) {
	game := script(func(ctx context.Context, t *Table) int {
		discards := must(t.Shuffle(ctx, 9))[:4]
		must(t.Open(ctx, discards))
		return hiddenAfter(t, "reshuffle", must(t.Reshuffle(ctx, discards)))
	})
	reused := cipher.NewKey(must(Config{Seats: 2}.Complete()).Group)
	c := study{config: Config{Seats: 3, Dealing: InTurn}, honest: 1, game: game}
	fresh := c.leaks(t)
	c.key = func(cipher.Key) cipher.Key { return reused }
	if stale := c.leaks(t); len(fresh) != 0 || len(stale) != 4 {
		t.Errorf("fresh keys leak %v, and a reused one %v", fresh, stale)
	}
}

// A substituted strip that is a real token leaves no sign but the repeat.
func TestShowdownComesEarlyWhenAFaceIsUpTwice(t *testing.T) {
	var first group.Elements
	outcomes, errs, _ := playTapped(t, Config{Seats: 2, Mode: Showdown}, script(func(ctx context.Context, t *Table) []int {
		stock := must(t.Shuffle(ctx, 9))
		return append(must(t.Open(ctx, stock[:1])), must(t.Open(ctx, stock[1:2]))...)
	}), func(seat int, log *tapped, _ *Seat) {
		log.rig.Tamper = func(m *rig.Change) {
			if seat == 1 && m.Strip && first == nil {
				first = m.Out
			} else if seat == 1 && m.Strip {
				m.Out = first
			}
		}
	})
	if wantReport(t, outcomes[0].Report, VerdictCheated, "[1 cheated]"); outcomes[0].Result != nil {
		t.Errorf("the game went on to %v: %v", outcomes[0].Result, errs[0])
	}
}

func TestACardThatOpensToATokenBeyondItsDeckVoidsTheHand(t *testing.T) {
	config := must(Config{Seats: 2, Mode: Showdown}.Complete())
	_, errs, _ := playTapped(t, config, script(func(ctx context.Context, t *Table) []int {
		return must(t.Open(ctx, must(t.Shuffle(ctx, 9))[:1]))
	}), func(seat int, log *tapped, _ *Seat) {
		log.rig.Tamper = func(m *rig.Change) {
			if seat == 1 && m.Strip {
				m.Out = cipher.NewTokens(config.Group, 52).Deck().Elements().Slice(40, 41)
			}
		}
	})
	wantError(t, "opening", errs[0], ErrUnrecoverable)
}

// Seat 2 has peeked at the top card, and would know it again by its bytes.
func TestAMixOfTheStockLeavesNoOldCiphertextToMeet(t *testing.T) {
	var moves []rig.Change
	var before int
	playTapped(t, Config{Seats: 3, Dealing: InTurn}, script(func(ctx context.Context, t *Table) []Pile {
		stock := must(t.Shuffle(ctx, 4))
		check(t.Peek(ctx, 2, stock[:1]))
		hiddenAfter(t, "peek", nil)
		return must(t.Deal(ctx, must(t.Mix(ctx, 0, stock)), To(1)))
	}), func(seat int, log *tapped, s *Seat) {
		if seat == 2 {
			log.rig.Accepted = func(m rig.Change) { moves = append(moves, m) }
			s.Observer = func(_ View, e Event) {
				if _, ok := e.(snapshot); ok {
					before = len(moves)
				}
			}
		}
	})
	old := map[string]bool{}
	for i, m := range moves {
		for ciphertext := range slices.Chunk(m.Out.Append(nil), 32) {
			if old[string(ciphertext)] {
				t.Errorf("move %d repeats a ciphertext from before the mix", i)
			}
			old[string(ciphertext)] = i < before
		}
	}
	if before != 5 || len(moves) <= before {
		t.Errorf("%d moves, %d of them before the mix", len(moves), before)
	}
}

// Seat 1 deals seat 0 one card twice, or a card beyond the deck, and keeps its keys.
func TestShowdownFindsAFalseCardWithoutTheCheatsKeys(t *testing.T) {
	config := must(Config{Seats: 2, Mode: Showdown}.Complete())
	tokens := cipher.NewTokens(config.Group, 52).Deck()
	for _, faces := range [][]int{{3, 3}, {3, 40}} {
		var victim cipher.Key
		_, errs, _ := playTapped(t, config, script(func(ctx context.Context, t *Table) []Pile {
			stock := must(t.Shuffle(ctx, 9))
			must(t.Deal(ctx, stock[:1], To(0))) // apart, or the ciphertexts would repeat in one message
			return must(t.Deal(ctx, stock[1:2], To(0)))
		}), func(seat int, log *tapped, _ *Seat) {
			if seat == 0 {
				log.rig.Key = func(k cipher.Key) cipher.Key { victim = k; return k }
				return
			}
			next := 0
			log.left, log.rig.Tamper = 6, func(m *rig.Change) {
				if m.Strip {
					m.Out, next = victim.Encrypt(tokens).Elements().Gather(faces[next:next+1]), next+1
				}
			}
		})
		wantError(t, fmt.Sprint("dealing ", faces), errs[0], ErrUnrecoverable)
	}
}
