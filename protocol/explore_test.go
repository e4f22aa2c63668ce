package protocol_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/internal/wire"
)

// tiny has a round of each kind: all at once, in turn, for a side chain, held, and closing.
var tiny = script(func(ctx context.Context, t *Table) []int {
	check(t.Prepare(2, t.InHand()))
	if _, err := t.Ask(ctx, 2, doing{}); !IsFault(err) {
		check(err)
	}
	stock := must(t.Shuffle(ctx, 2))
	t.Tell(Note(fmt.Sprintf("%x", Ciphertext(stock[0]))))
	return must(t.Open(ctx, stock[:1]))
})

// An explorer plays a relay that may log anything that the seats have sent, in any order,
// any number of times or never, with any marks. It follows each log that leaves a reader
// somewhere new, so the logs have no bound on their length.
type explorer struct {
	t *testing.T
	// mostOut bounds the search: a log is not followed once more seats than this are out.
	mostOut int

	reached map[string]bool
	// states has all that readers were told on their way to each head.
	states map[wire.Head]string
	// answers has what each seat signed on each head, and offers what the relay may log there.
	answers map[string]string
	offers  map[string][]Entry
	logs    int
}

func (e *explorer) follow(log recording) {
	e.logs++
	lobby, state := must(Find(e.t.Context(), log.Replay(), Known{})), ""
	outcome, err := Watch(e.t.Context(), lobby, func(_ View, event Event) { state += event.String() + "\n" }, tiny)
	if outcome.Verdict == VerdictCheated {
		e.t.Fatalf("an honest seat is convicted:\n%s", state)
	}
	if other, ok := e.states[outcome.Head]; ok && other != state {
		e.t.Fatalf("one head has two states:\n%s\n%s", other, state)
	}
	e.states[outcome.Head] = state

	position := fmt.Sprint(outcome.Head, Progress(lobby))
	stopped := errors.Is(err, ErrTruncated) || len(outcome.Unsigned) > 0 && outcome.Verdict == VerdictTruncated
	if e.reached[position] || !stopped || len(outcome.Out) > e.mostOut {
		return
	}
	e.reached[position] = true
	for _, entry := range e.offersAfter(log, outcome.Head, position) {
		e.follow(followedBy(log, entry))
	}
	for seat := range 3 {
		e.follow(claimed(log, seat, outcome.Head))
	}
	e.follow(followedBy(log, log...))
}

// A depositing log keeps what a seat deposits apart from what it appends.
type depositing struct {
	*scripted
	deposits []hold.Deposit
}

func (l *depositing) Deposit(_ context.Context, d hold.Deposit) error {
	l.deposits = append(l.deposits, d)
	return nil
}

// offersAfter has each seat read the log, and returns the entries that what they send
// could become, with any that were on offer before on this head.
func (e *explorer) offersAfter(log recording, head wire.Head, position string) []Entry {
	where := fmt.Sprint(head)
	offer := func(entry Entry) {
		if !slices.ContainsFunc(e.offers[where], func(old Entry) bool { return string(old.Data) == string(entry.Data) }) {
			e.offers[where] = append(e.offers[where], entry)
		}
	}
	// Within a round of several, the seats have nothing more to send than at its start.
	if len(e.offers[where]) >= 3 && !slices.ContainsFunc(e.offers[where], ofKind(wire.Prepare)) {
		return e.offers[where]
	}
	var escrow hold.Escrow
	for seat := range 3 {
		l := &depositing{scripted: &scripted{entries: log, quiet: 1}}
		_, _ = Play(e.t.Context(), must(Find(e.t.Context(), l, Known{})), Seat{Store: seeded(seat), Player: reversing}, tiny)
		for _, data := range l.sent {
			if m := parse(data); m.Kind != wire.Tick && m.Kind != wire.Claim {
				e.noteAnswer(m, position)
				offer(Entry{Data: data})
			}
		}
		for _, d := range l.deposits[:min(len(l.deposits), 1)] {
			e.noteAnswer(parse(d.Data), position)
			receipt, release, err := escrow.Take(d)
			check(err)
			offer(Entry{Data: receipt, Mark: hold.MarkReceipt})
			if release == nil {
				continue
			}
			whole := Entry{Data: release, Mark: hold.MarkRelease}
			offer(whole)
			offer(Entry{Data: d.Data})
			for i := range depositsOf(whole) {
				offer(withDeposit(whole, i, nil))
			}
		}
	}
	return e.offers[where]
}

func (e *explorer) noteAnswer(m wire.Message, position string) {
	key := fmt.Sprint(m.Seat, m.Head)
	if other, ok := e.answers[key]; ok && other != string(m.Bytes) {
		e.t.Fatalf("seat %d signed two moves on one head, at %s", m.Seat, position)
	}
	e.answers[key] = string(m.Bytes)
}

func TestEveryOrderLossAndRepeatOfEntries(t *testing.T) {
	_, _, log := playTapped(t, Config{Seats: 3, Cards: 2}, tiny, func(int, *tapped, *Seat) {})
	e := &explorer{
		t: t, mostOut: scaled(0, 2),
		reached: map[string]bool{}, states: map[wire.Head]string{}, answers: map[string]string{}, offers: map[string][]Entry{},
	}
	e.follow(log[:3])
	t.Logf("%d logs, %d positions, %d heads", e.logs, len(e.reached), len(e.states))
	if _, ok := e.states[must(audit(log, tiny)).Head]; !ok || len(e.states) < 100 {
		t.Errorf("the search reached only %d heads", len(e.states))
	}
}
