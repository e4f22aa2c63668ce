package protocol_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/group/ristretto255"
	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/internal/rig"
	"example.com/mentalpoker/protocol/internal/wire"
	"example.com/mentalpoker/protocol/protocoltest"
)

// The coalitions want the top card of this deck to be in its upper half.
const targetDeck = 4

func disliked(face int) bool { return face < targetDeck/2 }

// A tactic is how a coalition's first member goes out, in the hope of seeing the card.
type tactic string

const (
	staying tactic = "staying"
	leaving tactic = "leaving"
	silence tactic = "silence"
	junk    tactic = "junk"
	late    tactic = "a late deposit"
)

// A plot is one table at which a coalition tries to choose a card. The members pool their
// keys, and any that they find in the log. One follows the tactic. Each leaves if it can
// read the card before its move, and dislikes it.
type plot struct {
	config  Config
	members []int
	tactic  tactic
	// after is how many moves the first member makes before the tactic.
	after int
	// secondTry makes the log faulty: it answers junk with the others' deposits, and
	// still takes that seat's next deposit.
	secondTry bool

	// recipient gets the card, and is Everyone or a member.
	recipient int
	// decoy has the first member release the card, and take part only for another one. So
	// the card does not bear its lock, and is not lost with it.
	decoy          bool
	seals, prepare bool

	sync.Mutex
	keys map[string]cipher.Key
	// target is the card as it was at a member's latest move.
	target *rig.Card
	// held is every deposit, which only a faulty log shows.
	held [][]byte
	// informed counts the times that a member knew the card and still had a choice.
	informed int
}

func (p *plot) game(ctx context.Context, t *Table) Card {
	deal := []int{p.recipient, Everyone}
	if p.prepare {
		check(t.Prepare(targetDeck, t.InHand(), deal))
	}
	top := must(t.Shuffle(ctx, targetDeck))[:2]
	if p.seals {
		check(t.Seal(ctx, top, deal))
	}
	if p.decoy {
		if err := t.Release(ctx, p.members[0], top[:1]); !IsFault(err) {
			check(err)
		}
	}
	must(t.Deal(ctx, top, To(deal...)))
	return top[0]
}

func (p *plot) learn(key cipher.Key) cipher.Key {
	p.Lock()
	defer p.Unlock()
	p.keys[lockOf(p.config.Group, key)] = key
	return key
}

// search takes for a key whatever could be one in some deposits. A seat has at most two seals here.
func (p *plot) search(deposits [][]byte) {
	for _, data := range deposits {
		body := parse(data).Body
		for exponent := range slices.Chunk(body[:min(len(body), 64)], 32) {
			if key, err := cipher.KeyFromExponent(p.config.Group, exponent); err == nil {
				p.learn(key)
			}
		}
	}
}

// read returns the target's face, or a negative number if the coalition cannot tell.
func (p *plot) read() int {
	p.Lock()
	defer p.Unlock()
	if p.target == nil {
		return Unknown
	}
	card := p.target.Ciphertext
	for _, lock := range p.target.Locks {
		key, known := p.keys[encode(lock)]
		if !known {
			return Unknown
		}
		card = card.Exp(key.Inverse())
	}
	return cipher.NewTokens(p.config.Group, targetDeck).VarTimeFind(card)[0]
}

// refuses is called when a member can still stop the card from being dealt.
func (p *plot) refuses() bool {
	face := p.read()
	if face < 0 {
		return false
	}
	p.Lock()
	defer p.Unlock()
	p.informed++
	return disliked(face)
}

func (p *plot) aim(dealing []rig.Card) {
	p.Lock()
	defer p.Unlock()
	p.target = nil
	if len(dealing) > 0 {
		p.target = &dealing[0]
	}
}

func (p *plot) rigMember(seat int, log *tapped, s *Seat) {
	moves := 0
	due := func(t tactic) bool { return seat == p.members[0] && p.tactic == t && moves > p.after }
	log.rig.Key = p.learn
	log.rig.Leave = func(dealing []rig.Card) bool {
		moves++
		if due(silence) {
			log.left = 1
		}
		p.aim(dealing)
		return due(leaving) || seat != p.recipient && p.refuses()
	}

	// The member sends its true answer after all, once it has been put out.
	var withheld *hold.Deposit
	log.onDeposit = func(d hold.Deposit) error {
		if !due(late) && !due(junk) {
			return log.deposit(d)
		}
		first := withheld == nil || withheld.Ticket.ID() != d.Ticket.ID()
		withheld = new(d)
		if due(late) || p.secondTry && first {
			return nil
		}
		if p.secondTry { // the others have deposited by the time that this seat sends again
			p.search(p.held)
		}
		if !p.secondTry || p.refuses() {
			d.Data = []byte("junk")
		}
		return log.deposit(d)
	}
	log.onEntry = func(entry Entry) { p.search(depositsOf(entry)) }
	s.Observer = func(_ View, event Event) {
		if f, ok := event.(*Fault); ok && f.Seat == seat && withheld != nil {
			check(errors.Join(log.deposit(*withheld), log.write(withheld.Data)))
		}
	}
}

// play returns the card's face.
func (p *plot) play(t *testing.T, seed uint64) int {
	p.config.Cards, p.config.Group, p.keys = targetDeck, ristretto255.New(), map[string]cipher.Key{}
	outcomes, errs, _ := playTapped(t, p.config, script(p.game), func(seat int, log *tapped, s *Seat) {
		s.Store = &store{state: wire.State{Seed: fmt.Appendf(nil, "%28d%4d", seed, seat)}.Encode()}
		if slices.Contains(p.members, seat) {
			p.rigMember(seat, log, s)
			return
		}
		log.onDeposit = func(d hold.Deposit) error {
			p.Lock()
			defer p.Unlock()
			p.held = append(p.held, d.Data)
			return log.deposit(d)
		}
	})
	honest := 0
	for slices.Contains(p.members, honest) {
		honest++
	}
	blamed := slices.ContainsFunc(outcomes[honest].Out, func(f *Fault) bool { return !slices.Contains(p.members, f.Seat) })
	if errs[honest] != nil || blamed {
		t.Fatalf("%+v: %v, with %v", p, errs[honest], outcomes[honest].Out)
	}
	viewer := outcomes[honest]
	if p.recipient != Everyone {
		viewer = outcomes[p.recipient]
	}
	return viewer.View.Face(viewer.Result)
}

var (
	errInformed = errors.New("a member knew the card and still had a choice")
	errBiased   = errors.New("the card is not uniform")
)

// campaign plays many plots. In turn they take each size of coalition, each tactic and
// each of the first member's moves; the rest is random. The pool is always the whole
// deck, so the card must be uniform over that.
func campaign(t *testing.T, plots int, tactics []tactic, adjust func(*plot)) error {
	sizes := [][2]int{{3, 1}, {3, 2}, {4, 2}, {4, 3}}
	random, counts, informed := rand.New(rand.NewPCG(1, 2)), make([]float64, targetDeck), 0
	for i := range plots {
		seats, size := sizes[i%4][0], sizes[i%4][1]
		p := &plot{config: Config{Seats: seats}, members: random.Perm(seats)[:size], recipient: Everyone}
		p.tactic, p.after = tactics[i/4%len(tactics)], i/4/len(tactics)%5
		p.decoy, p.seals, p.prepare = random.IntN(2) == 0, random.IntN(2) == 0, random.IntN(3) == 0
		if size > 1 && random.IntN(3) == 0 {
			p.recipient = p.members[size-1]
		}
		adjust(p)
		counts[p.play(t, uint64(i))]++
		informed += p.informed
	}
	var verdict error
	if informed > 0 {
		verdict = fmt.Errorf("%w, %d times", errInformed, informed)
	}
	chiSquare, expected := 0.0, float64(plots)/targetDeck
	for _, count := range counts {
		chiSquare += (count - expected) * (count - expected) / expected
	}
	if chiSquare > 16.3 { // which a fair card exceeds once in a thousand campaigns
		verdict = errors.Join(verdict, fmt.Errorf("%w: %v", errBiased, counts))
	}
	return verdict
}

func TestNoCoalitionCanBiasACard(t *testing.T) {
	if err := campaign(t, scaled(80, 8000), []tactic{junk, late, leaving, silence}, func(*plot) {}); err != nil {
		t.Error(err)
	}
}

// lastSeats gives a coalition its best chance: the last seats, with nothing wasted.
func lastSeats(p *plot) {
	for i := range p.members {
		p.members[i] = p.config.Seats - len(p.members) + i
	}
	p.recipient, p.decoy, p.after = Everyone, false, 0
}

func TestTheCoalitionTestFailsForDealingInTurn(t *testing.T) {
	err := campaign(t, 80, []tactic{staying}, func(p *plot) { lastSeats(p); p.config.Dealing = InTurn })
	wantError(t, "in turn", err, errInformed)
	wantError(t, "in turn", err, errBiased)
}

func TestTheCoalitionTestFailsIfJunkGetsASecondTry(t *testing.T) {
	err := campaign(t, scaled(12, 400), []tactic{junk}, func(p *plot) { lastSeats(p); p.secondTry = true })
	wantError(t, "with a second try", err, errInformed)
	if *long {
		wantError(t, "with a second try", err, errBiased)
	}
}

func TestTheVetoFaultHalvesADislikedCardOnlyInTurn(t *testing.T) {
	top := script(func(ctx context.Context, t *Table) int { return must(t.Open(ctx, must(t.Shuffle(ctx, 2))[:1]))[0] })
	for dealing, want := range map[Dealing]float64{InTurn: 0.25, 0: 0.5} {
		tables, red := scaled(120, 3000), 0.0
		for seed := range tables {
			s := table(3, 2, fault{Seat: 2, Kind: protocoltest.Veto})
			s.Config.Dealing, s.Seed, s.Dislikes = dealing, fmt.Sprint(seed), func(face int) bool { return face == 1 }
			result, _ := run(t, s, top)
			red += float64(result.Audit.Result)
		}
		if got := red / float64(tables); math.Abs(got-want) > 0.125 {
			t.Errorf("dealing %v, the card is disliked %.2f of the time, want %.2f", dealing, got, want)
		}
	}
}
