package cards

import (
	"context"
	"slices"

	"example.com/mentalpoker/protocol/internal/locks"
	"example.com/mentalpoker/protocol/internal/seats"
)

// A tally is one count: how many of some cards have a face in a set.
//
// Copies of the hidden cards and the set's tokens are shuffled, each list by itself, and
// brought under the same locks. Equal ciphertexts then give the number, and the shuffles
// hide which cards and which faces those are.
type tally struct {
	d      *Dealer
	hidden []*Card
	// inSet is by face: 1 if that face is counted, and otherwise 0. Up is how many of the
	// face-up cards have such a face.
	inSet []int
	up    int
	// faces are those whose tokens are shuffled. If the set has most of the deck, it is
	// cheaper to count the faces outside it and subtract. Inverted says that this is done.
	faces    []int
	inverted bool
	// noMatch says that the count's prover has said that no copy will equal a token.
	noMatch bool

	copies, tokens []*locks.Ciphertext
}

// newTally prepares a count. Cards that are about to be face up have their faces in shown.
func (d *Dealer) newTally(cards []*Card, faces []int, shown map[*Card]int) (*tally, error) {
	if err := d.check(cards); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(cards, func(c *Card) bool { return c.deck != cards[0].deck }) {
		return nil, Refuse("cards of different decks cannot be counted together")
	}
	t := &tally{d: d}
	if len(cards) == 0 {
		return t, nil
	}
	t.inSet = make([]int, len(cards[0].deck.cards))
	for _, face := range faces {
		if face < 0 || face >= len(t.inSet) {
			return nil, Refuse("a deck of %d has no face %d", len(t.inSet), face)
		}
		t.inSet[face] = 1
	}
	t.faces = t.facesMarked(1)
	if others := t.facesMarked(0); len(others) < len(t.faces) {
		t.faces, t.inverted = others, true
	}
	for _, c := range cards {
		face, up := shown[c]
		if !up {
			face, up = c.Face()
		}
		if up {
			t.up += t.inSet[face]
		} else {
			t.hidden = append(t.hidden, c)
		}
	}
	return t, nil
}

func (t *tally) facesMarked(mark int) (faces []int) {
	for face := range t.inSet {
		if t.inSet[face] == mark {
			faces = append(faces, face)
		}
	}
	return faces
}

// obvious reports whether the number follows from what is public, with no message.
func (t *tally) obvious() bool { return len(t.hidden) == 0 || len(t.faces) == 0 }

func (t *tally) newTokens() (tokens []*locks.Ciphertext) {
	for _, face := range t.faces {
		tokens = append(tokens, new(t.d.suite.Token(face)))
	}
	return tokens
}

// result returns the number, once the shuffles and any ratios are accepted.
func (t *tally) result(ratios []*locks.Ratio) int {
	if t.obvious() {
		return t.withMatches(0)
	}
	return t.withMatches(t.d.suite.Matches(t.copies, t.tokens, ratios))
}

// settle records that the number is public. The cards then count as seen, so no recovery
// draws them again. Otherwise a seat that disliked the number could go out to change it.
func (t *tally) settle(n int) {
	if t.obvious() {
		return
	}
	for _, c := range t.hidden {
		c.seen = seats.All()
	}
	t.d.traceCount(t.hidden, t.facesMarked(1), n-t.up)
}

// shuffleAlone is the script of a seat that has the only lock on the cards. It knows the
// number anyway, so it can shuffle both lists to one lock.
func (t *tally) shuffleAlone(seat int, do func(*locks.Change) error) (err error) {
	if t.obvious() {
		return nil
	}
	if t.noMatch {
		return t.relockAlone(seat, do)
	}
	t.copies, err = t.d.equalCopies(seat, t.hidden, do)
	if err != nil {
		return err
	}
	if err := do(t.d.suite.Shuffle(seat, t.copies)); err != nil {
		return err
	}
	t.tokens = t.newTokens()
	return do(t.d.suite.ShuffleTo(seat, t.tokens, t.copies[0].LockOf(seat)))
}

// relockAlone is the cheaper script for a count such as "I hold no hearts". The shuffles only
// hide which copy equals which token, so if none does, relocks show no more.
func (t *tally) relockAlone(seat int, do func(*locks.Change) error) error {
	t.copies, t.tokens = copiesOf(t.hidden), t.newTokens()
	if err := do(t.d.suite.RelockAfresh(seat, t.copies)); err != nil {
		return err
	}
	return do(t.d.suite.Relock(seat, t.tokens, t.copies[0].LockOf(seat)))
}

// withMatches returns the number, if so many copies equal a token.
func (t *tally) withMatches(matches int) int {
	if t.inverted {
		return t.up + len(t.hidden) - matches
	}
	return t.up + matches
}

// Count returns how many of the cards have one of the faces.
func (d *Dealer) Count(ctx context.Context, cards []*Card, faces []int) (n int, err error) {
	if err := d.MayAwaitSeveral(); err != nil {
		return 0, err
	}
	t, err := d.newTally(cards, faces, nil)
	if err == nil {
		err = d.checkTrusted(cards)
	}
	if err != nil {
		return 0, err
	}
	if i := slices.IndexFunc(t.hidden, func(c *Card) bool { return c.miscounted }); i >= 0 {
		return 0, unrecoverable("%v was in a count that failed, and a second one could give a card away", t.hidden[i])
	}
	err = d.once(ctx, t.hidden, holdersOf(t.hidden), func() error {
		ratios, err := t.play(ctx)
		if err == nil {
			n = t.result(ratios)
			t.settle(n)
		}
		return err
	})
	return n, err
}

// play takes the steps of a count, and returns the ratios that were published.
func (t *tally) play(ctx context.Context) ([]*locks.Ratio, error) {
	if t.obvious() {
		return nil, nil
	}
	var lockers seats.Set
	for _, c := range t.hidden {
		lockers = lockers.Union(c.Locked)
	}
	// The count's own steps would break the seals too. But a seat does that as it makes its
	// step, and the others only if they accept it, so this keeps every copy in one state.
	breakSeals(t.hidden)
	if lockers.Count() == 1 {
		seat := lockers.List()[0]
		return nil, t.await(ctx, seat, func(do func(*locks.Change) error) error { return t.shuffleAlone(seat, do) })
	}
	ratios, err := t.playAmong(ctx, lockers.List())
	if t.d.referee.IsFault(err) {
		// Someone may know the number all the same. A second count, without the cards of
		// the seat that went out, would then tell what those were.
		for _, c := range t.hidden {
			c.miscounted = true
		}
	}
	return ratios, err
}

// playAmong is the count of cards that several seats have locked. Each gives the two lists
// different locks, since otherwise the last would see the number and could back out.
func (t *tally) playAmong(ctx context.Context, lockers []int) (ratios []*locks.Ratio, err error) {
	d := t.d
	t.tokens = t.newTokens()
	t.copies, err = d.makeLocksEqual(ctx, t.hidden)
	if err != nil {
		return nil, err
	}
	var tasks []Task
	for _, seat := range lockers {
		copies, tokens := t.copies, t.tokens
		err := t.await(ctx, seat, func(do func(*locks.Change) error) error {
			t.copies, t.tokens = cloneAll(copies), cloneAll(tokens)
			if err := do(d.suite.Shuffle(seat, t.copies)); err != nil {
				return err
			}
			return do(d.suite.Shuffle(seat, t.tokens))
		})
		if err != nil {
			return nil, err
		}
		ratio := d.suite.Ratio(t.tokens[0].LockOf(seat), t.copies[0].LockOf(seat))
		ratios = append(ratios, ratio)
		tasks = append(tasks, Task{Step: Step{Seat: seat, Action: Opening}, Make: ratio.Make, Accept: ratio.Accept, Size: ratio.Size()})
	}
	err = d.Await(ctx, tasks...)
	if d.terms.Together && d.referee.IsFault(err) {
		d.spoil(undelivered(t.hidden))
	}
	return ratios, err
}

func (t *tally) await(ctx context.Context, seat int, script locks.Script) error {
	series := &locks.Series{Script: script}
	return t.d.Await(ctx, Task{Step: Step{seat, Counting, len(t.hidden)}, Make: series.Make, Accept: series.Accept})
}

func cloneAll(cards []*locks.Ciphertext) []*locks.Ciphertext {
	clones := make([]*locks.Ciphertext, len(cards))
	for i, c := range cards {
		clones[i] = new(*c)
	}
	return clones
}
