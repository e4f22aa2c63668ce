package protocol

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/cipher/proof"
)

// evidence is what showdown mode keeps of a hand, to check once keys are revealed.
type evidence struct {
	claims   []claim
	locks    map[int][]*lock // by seat, in the order made
	revealed seatSet

	// suspicion is a sign of cheating that brings the showdown forward. It
	// convicts nobody: an earlier cheat can cause it in an honest seat's message.
	suspicion string
	complaint *Step
	// unreadable says that this seat was given a card that is no token.
	unreadable bool
}

// A claim is another's statement that came with no proof.
type claim struct {
	proof.Statement
	step     Step
	from, to *lock
	shuffles bool
}

func (t *Table) keepEvidence(step Step, m *move, statements []proof.Statement, own bool) {
	h := &t.hand
	if m.fresh {
		if h.locks == nil {
			h.locks = map[int][]*lock{}
		}
		h.locks[m.seat] = append(h.locks[m.seat], m.to)
	}
	for i, s := range statements {
		if !own {
			h.claims = append(h.claims, claim{s, step, m.parts[i].from, m.to, m.shuffles})
		}
		if out := slices.Sorted(slices.Values(t.encodings(s.Out))); len(slices.Compact(out)) < s.Out.Len() {
			h.suspicion = fmt.Sprintf("ciphertexts repeat at step %d", step.Number)
		}
	}
}

func (t *Table) suspectRepeatedFaces() {
	for _, d := range t.decks {
		up := make([]bool, len(d.cards))
		for _, c := range d.cards {
			if c.up && up[c.known] {
				t.hand.suspicion = fmt.Sprintf("face %d is up twice", c.known)
			} else if c.up {
				up[c.known] = true
			}
		}
	}
}

func (t *Table) mayComplain(step Step) bool {
	return t.config.Mode == Showdown && step.Action != Confirming && step.Action != Revealing
}

// investigate ends the hand at once if there is a sign of cheating.
func (t *Table) investigate(ctx context.Context) error {
	suspicion := t.hand.suspicion
	if suspicion == "" {
		return nil
	}
	t.hand.suspicion = ""
	// In proved mode only a broken group or argument leads here. Keys stay secret.
	if t.config.Mode == Showdown {
		if err := t.showdown(ctx); t.err != nil {
			return err
		}
	}
	return fmt.Errorf("%w: %s", ErrUnrecoverable, suspicion)
}

// showdown ends the hand: every seat reveals its keys, and every step is checked.
// Checking only the final deck would miss a card substituted in a strip.
func (t *Table) showdown(ctx context.Context) error {
	h := &t.hand
	withheld := false
	for seat := range t.config.Seats {
		if len(h.locks[seat]) > 0 && (t.Out(seat) != nil || t.turn(ctx, t.reveal(seat)) != nil) {
			withheld = true
			t.unchecked = t.unchecked || t.err == nil && t.chain.out[seat].Cause == Left
		}
	}
	if t.err != nil {
		return t.err
	}
	var verdict error
	for _, c := range h.claims {
		if err := t.checkClaim(c); err != nil {
			t.expel(&Fault{c.step, Cheated, err})
			verdict = fmt.Errorf("%w: the showdown found a false step", ErrUnrecoverable)
		}
	}
	if withheld && verdict == nil && !t.readableCardsAreDistinct() {
		verdict = fmt.Errorf("%w: a card is false, and the keys that would show why are withheld", ErrUnrecoverable)
	}
	if h.complaint != nil && verdict == nil && !withheld {
		t.expel(&Fault{*h.complaint, Cheated, errors.New("it complained of a card, but every step verifies")})
	}
	t.dropDecks(nil)
	h.open, h.evidence = false, evidence{}
	return verdict
}

// readableCardsAreDistinct checks what can be checked of a seat that kept its keys:
// that the cards which the others' keys open are different tokens.
func (t *Table) readableCardsAreDistinct() bool {
	for _, d := range t.decks {
		found := make([]bool, len(d.cards))
		for _, c := range d.cards {
			if !c.locked.within(t.hand.revealed) {
				continue
			}
			x := t.exponent(nil, nil)
			for _, seat := range c.locked.list() {
				x = x.Mul(t.exponent(c.lockOf(seat), nil))
			}
			face := t.tokens().VarTimeFind(t.ciphertexts([]*sealed{&c.sealed}).Exp(x))[0]
			if face < 0 || face >= len(found) || found[face] {
				return false
			}
			found[face] = true
		}
	}
	return true
}

// reveal is the turn in which a seat gives the key of each lock that it made in this hand.
func (t *Table) reveal(seat int) turn {
	g, locks := t.config.Group, t.hand.locks[seat]
	size := g.Field().Size()
	return turn{
		step: Step{Seat: seat, Action: Revealing},
		make: func(context.Context) (body []byte, _ error) {
			for _, l := range locks {
				body = append(body, l.key.Exponent()...)
			}
			return body, nil
		},
		accept: func(body []byte) (err error) {
			if err := wantLength(body, len(locks)*size); err != nil {
				return err
			}
			keys := make([]cipher.Key, len(locks))
			for i, l := range locks {
				if keys[i], err = cipher.KeyFromExponent(g, body[i*size:(i+1)*size]); err != nil {
					return err
				}
				if !g.Generator().Exp(keys[i].Scalar()).Equal(l.y) {
					return fmt.Errorf("key %d does not match its lock", i)
				}
			}
			for i, l := range locks {
				l.key = &keys[i]
			}
			t.hand.revealed.add(seat)
			return nil
		},
	}
}

func (t *Table) checkClaim(c claim) error {
	if !t.hand.revealed.has(c.step.Seat) {
		return nil
	}
	want, got := t.encodings(c.In.Exp(t.exponent(c.from, c.to))), t.encodings(c.Out)
	if c.shuffles {
		slices.Sort(want)
		slices.Sort(got)
	}
	if !slices.Equal(want, got) {
		return errors.New("its revealed key does not explain the cards that it sent")
	}
	return nil
}
