package protocol_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/group"
	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/internal/rig"
	"example.com/mentalpoker/protocol/internal/wire"
)

// A tapped log carries a rig, and cuts its seat off after a number of messages.
type tapped struct {
	Log
	rig  rig.Rig
	left int
}

var errCutOff = errors.New("cut off")

func (l *tapped) Rig() rig.Rig { return l.rig }

func (l *tapped) Append(ctx context.Context, data []byte) error {
	if l.left--; l.left == 0 {
		return errCutOff
	}
	return l.Log.Append(ctx, data)
}

// playTapped plays each seat on its own tapped log, and returns their errors.
func playTapped[R any](t *testing.T, config Config, game Game[R], prepare func(seat int, log *tapped, s *Seat)) ([]Outcome[R], []error) {
	outcomes, errs := make([]Outcome[R], config.Seats), make([]error, config.Seats)
	var wg sync.WaitGroup
	for i, memory := range Memory(config.Seats, nil) {
		seed := fmt.Appendf(nil, "%32d", i)
		log, seat := &tapped{Log: memory}, Seat{Player: reversing, After: i, Store: &store{state: wire.State{Seed: seed}.Encode()}}
		prepare(i, log, &seat)
		wg.Go(func() {
			defer memory.Close()
			lobby, err := Host(log, config)
			if i > 0 {
				lobby, err = Join(t.Context(), log, config)
			}
			if errs[i] = err; err == nil {
				outcomes[i], errs[i] = Play(t.Context(), lobby, seat, game)
			}
		})
	}
	wg.Wait()
	return outcomes, errs
}

// A coalition is every seat but one. It links two ciphertexts when a relock shows
// them to be one card, or when they are equal under some choice of its own keys
// removed, which also undoes its own permutations.
type coalition struct {
	g        group.Group
	removers []group.Scalar
	parent   map[string]string
}

func (c *coalition) root(x string) string {
	for c.parent[x] != "" {
		x = c.parent[x]
	}
	return x
}

func (c *coalition) link(a, b group.Elements) {
	as, bs := string(a.Append(nil)), string(b.Append(nil))
	for at := 0; at < len(as); at += 32 {
		if x, y := c.root(as[at:at+32]), c.root(bs[at:at+32]); x != y {
			c.parent[x] = y
		}
	}
}

func (c *coalition) study(m rig.Move) {
	if !m.Shuffle {
		c.link(m.In, m.Out)
	}
	for _, remover := range c.removers {
		c.link(m.Out, m.Out.Exp(remover))
	}
}

// leaks returns the cards that the other seats can read, though the model does not grant them.
func leaks(t *testing.T, seats, honest, vanishAt int, game Game[int], key func(cipher.Key) cipher.Key) (leaked []string) {
	config := must(Config{Seats: seats, Cards: 9}.Complete())
	keys := make([][]cipher.Key, seats)
	var history []func(*coalition)
	tokens := cipher.NewTokens(config.Group, config.Cards).Deck().Elements().Append(nil)
	_, errs := playTapped(t, config, game, func(seat int, log *tapped, s *Seat) {
		if seat != honest {
			log.rig.Key = func(k cipher.Key) cipher.Key { keys[seat] = append(keys[seat], k); return k }
			if seat == (honest+1)%seats {
				log.left = vanishAt
			}
			return
		}
		log.rig.Key = key
		log.rig.Accepted = func(m rig.Move) { history = append(history, func(c *coalition) { c.study(m) }) }
		s.Observer = func(_ View, event Event) {
			shot, _ := event.(snapshot)
			for _, f := range shot.facts {
				ciphertext := Ciphertext(f.card)
				if granted := f.may&^(1<<honest) != 0 || f.released&(1<<honest) != 0; granted || ciphertext == "" {
					continue
				}
				history = append(history, func(c *coalition) {
					for token := range slices.Chunk(tokens, 32) {
						if c.root(string(token)) == c.root(ciphertext) {
							leaked = append(leaked, fmt.Sprintf("%v after %d %s", f.card, shot.number, shot.operation))
						}
					}
				})
			}
		}
	})
	if errs[honest] != nil {
		t.Fatal(errs[honest])
	}
	c := &coalition{config.Group, []group.Scalar{config.Group.Field().Uint(1)}, map[string]string{}}
	for _, own := range keys {
		for _, others := range slices.Clone(c.removers) {
			for _, k := range own {
				c.removers = append(c.removers, others.Mul(k.Inverse()))
			}
		}
	}
	for _, event := range history {
		event(c)
	}
	return leaked
}

func TestAllOtherSeatsTogetherLearnNothingMore(t *testing.T) {
	for seed := range *programs / 3 {
		seats := 3 + seed%8/7
		honest := seed % seats
		if leaked := leaks(t, seats, honest, seed%2*(4+seed%9), randomProgram(uint64(seed), 14, honest), nil); len(leaked) > 0 {
			t.Errorf("with seed %d, these leak: %v", seed, leaked)
		}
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
		got := leaks(t, 3, 1, 0, script(func(ctx context.Context, t *Table) int {
			stock := must(t.Shuffle(ctx, 9))
			hands := must(t.Deal(ctx, stock.Take(3), RoundRobin))
			must(t.Ask(ctx, 1, doing{Release: stock[:released], Withdraw: true}))
			must(t.Open(ctx, stock.Take(3)))
			return hiddenAfter(t, "fold", slices.Concat(stock, hands[1]))
		}), nil)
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
	if fresh, stale := leaks(t, 3, 1, 0, game, nil), leaks(t, 3, 1, 0, game, func(cipher.Key) cipher.Key { return reused }); len(fresh) != 0 || len(stale) != 4 {
		t.Errorf("fresh keys leak %v, and a reused one %v", fresh, stale)
	}
}

// A substituted strip that is a real token leaves no sign but the repeat.
func TestShowdownComesEarlyWhenAFaceIsUpTwice(t *testing.T) {
	var first group.Elements
	outcomes, errs := playTapped(t, Config{Seats: 2, Mode: Showdown}, script(func(ctx context.Context, t *Table) []int {
		stock := must(t.Shuffle(ctx, 9))
		return append(must(t.Open(ctx, stock[:1])), must(t.Open(ctx, stock[1:2]))...)
	}), func(seat int, log *tapped, _ *Seat) {
		log.rig.Tamper = func(m *rig.Move) {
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

// Seat 2 has peeked at the top card, and would know it again by its bytes.
func TestAMixOfTheStockLeavesNoOldCiphertextToMeet(t *testing.T) {
	var moves []rig.Move
	var before int
	playTapped(t, Config{Seats: 3}, script(func(ctx context.Context, t *Table) []Pile {
		stock := must(t.Shuffle(ctx, 4))
		check(t.Peek(ctx, 2, stock[:1]))
		hiddenAfter(t, "peek", nil)
		return must(t.Deal(ctx, must(t.Mix(ctx, 0, stock)), To(1)))
	}), func(seat int, log *tapped, s *Seat) {
		if seat == 2 {
			log.rig.Accepted = func(m rig.Move) { moves = append(moves, m) }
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
		_, errs := playTapped(t, config, script(func(ctx context.Context, t *Table) []Pile {
			stock := must(t.Shuffle(ctx, 9))
			must(t.Deal(ctx, stock[:1], To(0))) // apart, or the ciphertexts would repeat in one message
			return must(t.Deal(ctx, stock[1:2], To(0)))
		}), func(seat int, log *tapped, _ *Seat) {
			if seat == 0 {
				log.rig.Key = func(k cipher.Key) cipher.Key { victim = k; return k }
				return
			}
			next := 0
			log.left, log.rig.Tamper = 6, func(m *rig.Move) {
				if m.Strip {
					m.Out, next = victim.Encrypt(tokens).Elements().Gather(faces[next:next+1]), next+1
				}
			}
		})
		wantError(t, fmt.Sprint("dealing ", faces), errs[0], ErrUnrecoverable)
	}
}
