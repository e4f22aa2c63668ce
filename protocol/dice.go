package protocol

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/mentalpoker/protocol/internal/cards"
	"example.com/mentalpoker/protocol/internal/commitment"
	"example.com/mentalpoker/protocol/internal/dice"
	"example.com/mentalpoker/protocol/internal/locks"
)

// A Die is a handle to one hidden die of one participant's [Table]. It dies when it is
// mucked or its hand ends. Handles may be compared, and be map keys.
type Die struct{ die *dice.Die }

// Value returns the die's number, from 1 to its sides, if it has been shown. Private
// values are in a [View].
func (d Die) Value() (value int, shown bool) {
	if d.die == nil || !d.die.Shown() {
		return Unknown, false
	}
	return d.die.Known(), true
}

// Sides returns how many sides the die has.
func (d Die) Sides() int { return d.die.Sides }

// String gives the handle's number in its hand, which is the same for every participant.
func (d Die) String() string {
	if d.die == nil {
		return "no die"
	}
	return fmt.Sprintf("die #%d", d.die.Number)
}

// Format prints String under every verb, and so never a private value.
func (d Die) Format(f fmt.State, _ rune) { fmt.Fprint(f, d.String()) }

// MarshalText returns String. A handle cannot be read back.
func (d Die) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// cups are the hidden dice of the hand that is under way.
type cups struct {
	live []Die
	// rolled counts the dice, with those that were mucked.
	rolled int
}

// add numbers some new dice, and returns their handles.
func (c *cups) add(rolled []*dice.Die) (handles []Die) {
	for _, die := range rolled {
		c.rolled++
		die.Number = c.rolled
		handles = append(handles, Die{die})
	}
	c.live = append(c.live, handles...)
	return handles
}

func (c *cups) checkLive(handles []Die) error {
	unnamed := setOf(c.live)
	for _, d := range handles {
		if !unnamed[d] {
			return cards.Refuse("%v is dead, named twice or of another table", d)
		}
		unnamed[d] = false
	}
	return nil
}

func setOf(handles []Die) map[Die]bool {
	set := make(map[Die]bool, len(handles))
	for _, d := range handles {
		set[d] = true
	}
	return set
}

// Rolled is the [Event] that [Table.Roll] has rolled dice for all to see.
type Rolled struct {
	Values []int
	Sides  int
}

// String lists the values.
func (r Rolled) String() string {
	words := make([]string, len(r.Values))
	for i, value := range r.Values {
		words[i] = strconv.Itoa(value)
	}
	return "the roll is " + strings.Join(words, " ")
}

// Roll rolls n dice for all to see, and returns their values, each from 1 to sides. They
// are uniform as long as one seat in the hand is honest. It takes two round trips for any
// number of dice, and never returns a [*Fault].
//
// At a table that deals in turn, the last seat sees the dice first, and at the price of
// its seat can have them rolled again.
func (t *Table) Roll(ctx context.Context, n, sides int) ([]int, error) {
	if err := checkDice([]int{n}, sides); err != nil {
		return nil, err
	}
	_, seed, err := roll(ctx, t, nil, sides)
	if err != nil {
		return nil, err
	}
	values := seed.Public(n, sides)
	t.Tell(Rolled{slices.Clone(values), sides})
	return values, nil
}

// RollHidden is [Table.Roll] for dice that only their owners see, each in its [View]. The
// counts and the result are by seat. A seat that is outside the hand when the roll ends
// gets no dice.
func (t *Table) RollHidden(ctx context.Context, counts []int, sides int) ([][]Die, error) {
	if len(counts) > t.Seats() {
		return nil, cards.Refuse("there is no seat %d", len(counts)-1)
	}
	if err := checkDice(counts, sides); err != nil {
		return nil, err
	}
	parts, _, err := roll(ctx, t, counts, sides)
	if err != nil {
		return nil, err
	}
	bySeat := make([][]Die, t.Seats())
	for _, part := range parts {
		bySeat[part.Seat] = t.cups.add(part.Dice)
	}
	return bySeat, nil
}

func checkDice(counts []int, sides int) error {
	if sides < 1 || sides > math.MaxInt32 {
		return cards.Refuse("a die has from 1 to %d sides, not %d", math.MaxInt32, sides)
	}
	room := MaxCards
	for _, n := range counts {
		if n < 0 || n > room {
			return cards.Refuse("one roll has from 0 to %d dice in all", MaxCards)
		}
		room -= n
	}
	return nil
}

// roll plays a round of commitments and one that opens them. If the second fails, someone
// may know its seed, so both are played again with fresh values.
func roll(ctx context.Context, t *Table, counts []int, sides int) ([]*dice.Part, dice.Seed, error) {
	for {
		parts, err := commitToRoll(ctx, t, counts, sides)
		if err != nil {
			return nil, dice.Seed{}, err
		}
		if len(parts) == 0 {
			continue // every seat went out, as the next try will say
		}
		tasks := make([]cards.Task, len(parts))
		for i, part := range parts {
			tasks[i] = cards.Task{
				Step:   cards.Step{Seat: part.Seat, Action: cards.Opening},
				Make:   func(locks.Position) []byte { return part.Open() },
				Accept: func(_ locks.Position, body []byte) error { return part.AcceptOpen(body) },
				Size:   commitment.Size,
			}
		}
		err = t.dealer.Await(ctx, tasks...)
		if err == nil {
			return parts, dice.Finish(parts), nil
		} else if !IsFault(err) {
			return nil, dice.Seed{}, err
		}
	}
}

// commitToRoll returns the parts of the seats in the hand that have committed.
func commitToRoll(ctx context.Context, t *Table, counts []int, sides int) (parts []*dice.Part, err error) {
	if err := t.dealer.MayAwaitSeveral(); err != nil {
		return nil, err
	}
	var tasks []cards.Task
	for _, seat := range t.InHand() {
		n := 0
		if seat < len(counts) {
			n = counts[seat]
		}
		part := dice.NewPart(seat, n, sides)
		parts = append(parts, part)
		tasks = append(tasks, cards.Task{
			Step:   cards.Step{Seat: seat, Action: cards.Committing},
			Make:   func(at locks.Position) []byte { return part.Commit(at.Head, at.Secret) },
			Accept: func(at locks.Position, body []byte) error { return part.AcceptCommit(at.Head, at.Secret, body) },
			Plain:  true,
		})
	}
	err = t.dealer.AwaitEach(ctx, tasks)
	return slices.DeleteFunc(parts, func(part *dice.Part) bool { return t.Out(part.Seat) != nil }), err
}

// ShowDice has their owners show hidden dice, all at one moment, and returns the values.
//
// If an owner is out or goes out, the other dice are shown all the same. ShowDice then
// returns that seat's [*Fault] along with the values, of which that seat's are Unknown.
func (t *Table) ShowDice(ctx context.Context, handles []Die) ([]int, error) {
	if err := cmp.Or(t.referee.failure, t.cups.checkLive(handles)); err != nil {
		return nil, err
	}
	hidden := make([][]*dice.Die, t.Seats())
	for _, d := range handles {
		if !d.die.Shown() {
			hidden[d.die.Owner] = append(hidden[d.die.Owner], d.die)
		}
	}
	var tasks []cards.Task
	for seat, own := range hidden {
		if len(own) == 0 || t.Out(seat) != nil {
			continue
		}
		if !t.dealer.InHand.Has(seat) {
			return nil, cards.Refuse("seat %d is not in this hand", seat)
		}
		tasks = append(tasks, cards.Task{
			Step:   cards.Step{Seat: seat, Action: cards.Opening},
			Make:   func(locks.Position) []byte { return dice.Show(own) },
			Accept: func(_ locks.Position, body []byte) error { return dice.AcceptShow(own, body) },
			Size:   len(own) * commitment.Size,
		})
	}
	if len(tasks)*longestBody(tasks) > openingLimit {
		return nil, cards.Refuse("these dice do not fit in one round; show those of the seat that has most by themselves")
	}
	if err := t.dealer.AwaitEach(ctx, tasks); err != nil {
		return nil, err
	}

	var fault error
	values := make([]int, len(handles))
	for i, d := range handles {
		values[i], _ = d.Value()
		if fault == nil && values[i] == Unknown {
			fault = t.Out(d.die.Owner)
		}
	}
	return values, fault
}

// MuckDice kills the handles, with no message. A die that was never shown stays secret for good.
func (t *Table) MuckDice(handles ...Die) error {
	if err := cmp.Or(t.referee.failure, t.cups.checkLive(handles)); err != nil {
		return err
	}
	mucked := setOf(handles)
	t.cups.live = slices.DeleteFunc(t.cups.live, func(d Die) bool { return mucked[d] })
	return nil
}

// Die returns the value behind a handle if the die is this seat's own or has been shown,
// and otherwise Unknown. It works on dead handles too.
func (v View) Die(d Die) int {
	if d.die == nil || v.table == nil || !d.die.Shown() && d.die.Owner != v.Seat() {
		return Unknown
	}
	return d.die.Known()
}

// Dice lists the live hidden dice by seat, with those that have been shown.
func (v View) Dice() [][]Die {
	bySeat := make([][]Die, v.table.Seats())
	for _, d := range v.table.cups.live {
		bySeat[d.die.Owner] = append(bySeat[d.die.Owner], d)
	}
	return bySeat
}
