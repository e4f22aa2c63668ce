package protocol_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

const (
	undealt  = -1
	everyone = ^uint(0)
)

// A fact is what the plain model says of one handle.
type fact struct {
	card   Card
	holder int  // or undealt
	must   uint // the seats that have to know its face
	may    uint // the seats that are allowed to
	// released is the seats that have given up their say over it.
	released uint
	mucked   bool
	// picks counts the secret picks that may have put another card behind the handle.
	picks int
}

// A snapshot is the event that follows each operation of a program.
type snapshot struct {
	hand, number int
	operation    string
	inHand       []int
	facts        []fact
}

func (s snapshot) String() string { return fmt.Sprint(s.number, s.operation, s.inHand, len(s.facts)) }

// A program plays random operations, and keeps the model beside them.
type program struct {
	*rand.Rand
	ctx   context.Context
	t     *Table
	facts []*fact
	// stays is a seat that never withdraws, or −1.
	stays int
	// sealed is the cards of the latest seal, which were sealed for these recipients.
	sealed     []*fact
	recipients []int
}

// reversing is every seat's player in a program.
var reversing = PlayerFunc(func(_ context.Context, _ View, q Question) (order Move, _ error) {
	if q, ok := q.(Arrangement); ok {
		for i := range q.Cards {
			order = append(order, len(q.Cards)-1-i)
		}
	}
	if q, ok := q.(Pick); ok && len(q.From) > 0 {
		order = Move{len(q.From) - 1}
	}
	return order, nil
})

func randomProgram(seed uint64, operations, stays int) Game[int] {
	return script(func(ctx context.Context, t *Table) int {
		p := program{Rand: rand.New(rand.NewPCG(seed, 0)), ctx: ctx, t: t, stays: stays}
		hand := 0
		for number := range operations {
			if len(t.InHand()) == 0 {
				break
			}
			operation, err := p.step(number == operations-1)
			if errors.Is(err, ErrUnrecoverable) {
				p.facts, operation = nil, "void"
			} else if !IsFault(err) {
				check(err)
			}
			if operation == "void" || operation == "end" {
				hand++
				p.endHand()
			}
			s := snapshot{hand, number, operation, t.InHand(), nil}
			for _, f := range p.facts {
				if _, up := f.card.Face(); up && f.holder == undealt {
					f.must, f.may = everyone, everyone
				}
				s.facts = append(s.facts, *f)
			}
			t.Tell(s)
		}
		return hand
	})
}

func (p *program) endHand() {
	p.facts = p.some(func(*fact) bool { return p.t.Config().Mode == Proved }, 6)
	if err := p.t.EndHand(p.ctx, handles(p.facts)...); !errors.Is(err, ErrUnrecoverable) {
		check(err)
	}
}

func handles(facts []*fact) (cards Pile) {
	for _, f := range facts {
		cards = append(cards, f.card)
	}
	return cards
}

// some picks up to most live cards that fit.
func (p *program) some(fits func(*fact) bool, most int) []*fact {
	picked := slices.DeleteFunc(slices.Clone(p.facts), func(f *fact) bool { return !p.t.Live(f.card) || !fits(f) })
	p.Shuffle(len(picked), func(i, j int) { picked[i], picked[j] = picked[j], picked[i] })
	return picked[:min(len(picked), 1+p.IntN(most))]
}

func (p *program) replace(old []*fact, pile Pile, fresh func(i int) fact) {
	p.facts = slices.DeleteFunc(p.facts, func(f *fact) bool { return slices.Contains(old, f) && !p.t.Live(f.card) })
	for i, c := range pile {
		f := fresh(i)
		f.card = c
		p.facts = append(p.facts, &f)
	}
}

func (p *program) step(last bool) (string, error) {
	t, ctx, inHand := p.t, p.ctx, p.t.InHand()
	seat, other := inHand[p.IntN(len(inHand))], inHand[p.IntN(len(inHand))]
	anything := func(*fact) bool { return true }
	heldBy := func(holder int) func(*fact) bool { return func(f *fact) bool { return f.holder == holder } }
	// An operation that is cut short may still have shown the cards.
	reveal := func(cards []*fact, to uint, holder int, err error) error {
		for _, f := range cards {
			if f.may |= to; err == nil && t.Live(f.card) {
				f.must, f.holder = to, holder
			} else if holder == undealt && f.holder == undealt {
				f.holder = t.Seats() // directed to everyone, so not to be dealt
			}
		}
		return err
	}
	if len(p.some(anything, 1)) == 0 {
		pile, err := t.Shuffle(ctx, t.Config().Cards)
		p.facts = nil
		p.replace(nil, pile, func(int) fact { return fact{holder: undealt} })
		// These are the cards of any deck that was prepared.
		p.sealed, p.recipients = slices.Clone(p.facts[:min(2, len(p.facts))]), []int{inHand[0], Everyone}
		return "shuffle", err
	}
	if !last && t.Config().Version > 1 && p.IntN(4) == 0 {
		return p.stepFurther(seat, other)
	}
	choice := p.IntN(21)
	switch {
	case last || choice == 0:
		cards := p.some(anything, map[bool]int{true: 1000, false: 2}[last])
		_, err := t.Open(ctx, handles(cards))
		return "open", reveal(cards, everyone, undealt, err)
	case choice <= 3:
		cards := p.some(heldBy(undealt), 5)
		_, err := t.Deal(ctx, handles(cards), To(seat, other))
		for i, f := range cards {
			f.holder = []int{seat, other}[i%2]
			_ = reveal(cards[i:i+1], 1<<f.holder, f.holder, err)
		}
		return "deal", err
	case choice == 4:
		cards := p.some(heldBy(seat), 2)
		return "pass", reveal(cards, 1<<other, other, t.Pass(ctx, seat, other, handles(cards)))
	case choice == 5:
		cards := p.some(anything, 2)
		err := t.Peek(ctx, seat, handles(cards))
		for _, f := range cards {
			if f.may |= 1 << seat; err == nil {
				f.must |= 1 << seat
			}
		}
		return "peek", err
	case choice == 6:
		cards := p.some(heldBy(seat), 2)
		_, err := t.Ask(ctx, seat, doing{Show: handles(cards)})
		if err != nil {
			return "play", err
		}
		return "play", reveal(cards, everyone, undealt, nil)
	case choice <= 8:
		cards, folds := p.some(heldBy(undealt), 3), choice == 8 && seat != p.stays && len(inHand) > 1
		_, err := t.Ask(ctx, seat, doing{Release: handles(cards), Withdraw: folds})
		for _, f := range cards {
			f.released |= 1 << seat
		}
		return "release", err
	case choice == 9:
		cards := p.some(anything, 1)
		cards[0].mucked = true
		return "muck", t.Muck(cards[0].card)
	case choice <= 11:
		holder := []int{seat, undealt}[choice-10]
		cards := p.some(heldBy(holder), 4)
		pile, err := t.Arrange(ctx, seat, handles(cards))
		p.replace(cards, pile, func(i int) (f fact) {
			// The arranger, and anyone it tells, can follow each card.
			if f.holder = holder; seat != p.stays || len(cards) == 1 {
				f = *cards[len(cards)-1-i]
			}
			if f.must = 0; holder == seat {
				f.must, f.may = 1<<seat, f.may|1<<seat
			}
			return f
		})
		return "arrange", err
	case choice == 12:
		cards := p.some(anything, 12)
		pile, err := t.Reshuffle(ctx, handles(cards))
		p.replace(cards, pile, func(int) fact {
			if len(pile) == 1 {
				return fact{holder: undealt, may: everyone}
			}
			return fact{holder: undealt}
		})
		return "reshuffle", err
	case choice <= 15:
		p.sealed, p.recipients = p.some(heldBy(undealt), 3), nil
		for range p.sealed {
			p.recipients = append(p.recipients, []int{seat, other, Everyone}[p.IntN(3)])
		}
		cut := p.IntN(len(p.sealed) + 1)
		return "seal", t.Seal(ctx, handles(p.sealed), p.recipients[:cut], p.recipients[cut:])
	case choice <= 18:
		if len(p.sealed) == 0 || slices.ContainsFunc(p.sealed, func(f *fact) bool { return f.holder != undealt || !t.Live(f.card) }) {
			return "nothing", nil
		}
		_, err := t.Deal(ctx, handles(p.sealed), To(p.recipients...))
		for i, f := range p.sealed {
			if p.recipients[i] == Everyone {
				_ = reveal(p.sealed[i:i+1], everyone, undealt, err)
				continue
			}
			f.holder = p.recipients[i]
			_ = reveal(p.sealed[i:i+1], 1<<f.holder, f.holder, err)
		}
		return "sealed deal", err
	case choice == 19:
		// The next operation has no cards, and so shuffles.
		p.facts, p.sealed = nil, nil
		return "prepare", t.Prepare(t.Config().Cards, inHand, []int{inHand[0], Everyone})
	}
	return "end", nil
}

// A referee compares every participant's view with the model.
type referee struct {
	sync.Mutex
	t *testing.T
	// faces has each snapshot's faces, by handle; history has each seat's, by hand.
	faces   map[int]map[string]int
	history map[string]int
}

func (r *referee) observe(view View, event Event) {
	s, ok := event.(snapshot)
	if !ok {
		return
	}
	r.Lock()
	defer r.Unlock()
	me, present := uint(1)<<63, view.Seat() == Spectator || slices.Contains(s.inHand, view.Seat())
	if view.Seat() != Spectator {
		me = 1 << view.Seat()
	}
	if r.faces[s.number] == nil {
		r.faces[s.number] = map[string]int{}
	}
	for _, f := range s.facts {
		face, name := view.Face(f.card), f.card.String()
		// A card that a seat only peeked at may be drawn again while it is away.
		certain := f.must == everyone || present && !f.mucked && (f.holder == view.Seat() && f.holder != undealt || s.hand == 0 && f.holder == undealt)
		if face != Unknown && f.may&me == 0 || face == Unknown && f.must&me != 0 && certain {
			r.t.Errorf("after %d %s, seat %d sees %d for %+v", s.number, s.operation, view.Seat(), face, f)
		}
		if face == Unknown || f.mucked || f.holder != undealt && !slices.Contains(s.inHand, f.holder) {
			continue
		}
		key := fmt.Sprint(s.hand, view.Seat(), name, f.picks)
		if earlier, ok := r.history[key]; ok && earlier != face && present {
			r.t.Errorf("after %d %s, seat %d's %s changed from %d to %d", s.number, s.operation, view.Seat(), name, earlier, face)
		}
		if others, ok := r.faces[s.number][name]; ok && others != face {
			r.t.Errorf("after %d %s, %s is both %d and %d", s.number, s.operation, name, others, face)
		}
		r.history[key], r.faces[s.number][name] = face, face
	}
}

func TestRandomProgramsAgainstTheModel(t *testing.T) {
	kinds := append(slices.Clone(cheats), protocoltest.Vanish, protocoltest.Vanish, protocoltest.Restart, protocoltest.RestartSent)
	covered := map[string]int{}
	for seed := range uint64(scaled(60, 3000)) {
		random := rand.New(rand.NewPCG(seed, 1))
		seats := 2 + random.IntN(scaled(3, 8))
		s, r := table(seats, 2+random.IntN(14)), &referee{t: t, faces: map[int]map[string]int{}, history: map[string]int{}}
		s.Seed, s.Room.Seats = fmt.Sprint(seed), slices.Repeat([]Seat{{Player: reversing, Observer: r.observe}}, seats)
		s.Auditor = func(view View, event Event) {
			switch event := event.(type) {
			case snapshot:
				covered[event.operation]++
			case *Fault:
				covered["a fault in "+string(event.Action)]++
			}
			r.observe(view, event)
		}
		after, faulty := 1+random.IntN(14), map[int]bool{}
		for range min(1+random.IntN(2), seats-1) {
			// The second comes soon after the first, so often within its recovery.
			f := fault{Seat: random.IntN(seats), Kind: kinds[random.IntN(len(kinds))], After: after + random.IntN(3)}
			s.Faults = append(s.Faults, f)
			faulty[f.Seat] = faulty[f.Seat] || f.Kind != protocoltest.Restart && f.Kind != protocoltest.RestartSent
		}
		switch seed % 8 {
		case 3:
			s.Config.Dealing = InTurn
		case 5:
			s.Config.Version = 1
		}
		if seed%8 == 7 && !slices.ContainsFunc(s.Faults, func(f fault) bool { return slices.Contains(cheats[:4], f.Kind) }) {
			s.Config.Mode = Showdown
		}
		result, err := protocoltest.Run(t.Context(), s, randomProgram(seed, 16, -1))
		voided := s.Config.Mode == Showdown && errors.Is(err, ErrUnrecoverable) // by a seat that kept its keys at the very end
		if err != nil && !voided && !errors.Is(err, protocoltest.ErrUnused) {
			t.Error(err)
		}
		for _, f := range result.Audit.Out {
			if !faulty[f.Seat] {
				t.Errorf("an honest seat is blamed: %v", f)
			}
		}
		for _, known := range r.faces {
			wantDistinct(t, slices.Collect(maps.Values(known)), len(known))
		}
		if t.Failed() {
			t.Fatalf("with seed %d: %d seats, faults %v", seed, seats, s.Faults)
		}
	}
	for _, want := range []string{"deal", "pass", "peek", "arrange", "reshuffle", "end", "void", "seal", "sealed deal", "prepare", "a fault in unseal", "a fault in recover", "a fault in move", "peek by several", "pass by several", "look", "pick", "play at once", "dice", "count"} {
		if covered[want] == 0 {
			t.Errorf("no program reached %q: %v", want, covered)
		}
	}
}
