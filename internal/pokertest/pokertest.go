// Package pokertest plays poker matches in tests, with scripted or random players,
// and checks what must hold of every hand.
package pokertest

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// A Match is a variant with its rules.
type Match interface {
	Config(protocol.Config) (protocol.Config, error)
	Play(context.Context, *protocol.Table) (poker.Standings, error)
}

// Of returns the match of a variant under some rules.
func Of(variant poker.Variant, rules poker.Rules) Match { return variantMatch{variant, rules} }

type variantMatch struct {
	variant poker.Variant
	rules   poker.Rules
}

func (m variantMatch) Config(base protocol.Config) (protocol.Config, error) {
	return m.variant.Config(m.rules, base)
}

func (m variantMatch) Play(ctx context.Context, t *protocol.Table) (poker.Standings, error) {
	return m.variant.Play(ctx, t, m.rules)
}

// Scale returns how much of a long test to run: all of it when CI is "true", except with
// -short, and otherwise a little.
func Scale[N any](quick, full N) N {
	if os.Getenv("CI") == "true" && !testing.Short() {
		return full
	}
	return quick
}

// A Record is what the auditor of a match saw.
type Record struct {
	protocol.Outcome[poker.Standings]
	Steps   []protocol.Step
	Updates []poker.Update
	Results []poker.Result
	// Events has all of them, and the faults, in order.
	Events []protocol.Event
	// Seats are the players' own outcomes.
	Seats []protocol.Outcome[poker.Standings]
}

func (r *Record) observe(_ protocol.View, event protocol.Event) {
	switch r.Events = append(r.Events, event); event := event.(type) {
	case protocol.Step:
		r.Steps = append(r.Steps, event)
	case poker.Update:
		r.Updates = append(r.Updates, event)
	case poker.Result:
		r.Results = append(r.Results, event)
	}
}

// Story returns the updates and results, a line each, without those that only say
// that a seat is awaited or has cards.
func (r *Record) Story() string {
	var b strings.Builder
	for _, event := range r.Events {
		u, isUpdate := event.(poker.Update)
		if _, isResult := event.(poker.Result); isResult || isUpdate && u.Kind != poker.Awaiting && u.Kind != poker.Dealt {
			b.WriteString(event.String() + "\n")
		}
	}
	return b.String()
}

// WantStory fails unless the story is this, with " | " between its lines and any spacing.
func (r *Record) WantStory(tb testing.TB, want string) {
	tb.Helper()
	if got := strings.ReplaceAll(strings.TrimSpace(r.Story()), "\n", " | "); got != strings.Join(strings.Fields(want), " ") {
		tb.Errorf("the story is:\n%s", got)
	}
}

// Count returns how many steps of a kind were accepted.
func (r *Record) Count(action protocol.Action) (n int) {
	for _, step := range r.Steps {
		if step.Action == action {
			n++
		}
	}
	return n
}

// Play runs a match with a seat for each player. It fails the test unless all
// participants agree, chips are conserved at every event, no card is dealt twice, and
// every fault strikes.
func Play(tb testing.TB, match Match, setup protocoltest.Setup, players ...protocol.Player) *Record {
	tb.Helper()
	r, unused := Try(tb, match, setup, players...)
	Must(tb, unused)
	return r
}

// Try is [Play] for faults that may find no chance. It returns [protocoltest.ErrUnused] or nil.
func Try(tb testing.TB, match Match, setup protocoltest.Setup, players ...protocol.Player) (*Record, error) {
	tb.Helper()
	var r Record
	var err error
	setup.Config.Seats, setup.Auditor = len(players), r.observe
	setup.Config, err = match.Config(setup.Config)
	Must(tb, err)
	if setup.Seed == "" {
		setup.Seed = tb.Name()
	}
	for _, player := range players {
		setup.Room.Seats = append(setup.Room.Seats, protocol.Seat{Player: player})
	}
	result, err := protocoltest.Run(tb.Context(), setup, match.Play)
	if !errors.Is(err, protocoltest.ErrUnused) {
		Must(tb, err)
	}
	r.Outcome, r.Seats = result.Audit, result.Seats
	r.checkChips(tb)
	r.checkCards(tb)
	return &r, err
}

func (r *Record) checkChips(tb testing.TB) {
	tb.Helper()
	total := sum(r.Result.Stacks)
	check := func(event protocol.Event, state poker.State) {
		var bySeat, byPlace poker.Chips
		for _, seat := range state.Seats {
			if bySeat, byPlace = bySeat+seat.Stack+seat.Staked, byPlace+seat.Stack+seat.Bet; seat.Stack < 0 {
				tb.Fatalf("%v: a stack of %d", event, seat.Stack)
			}
		}
		for _, pot := range state.Pots {
			byPlace += pot.Amount
		}
		if bySeat != total || byPlace != total && len(state.Pots) > 0 {
			tb.Fatalf("%v: %d chips by seat and %d by place, but %d at the end", event, bySeat, byPlace, total)
		}
	}
	for _, u := range r.Updates {
		check(u, u.State)
	}
	for _, result := range r.Results {
		check(result, result.State)
	}
}

func (r *Record) checkCards(tb testing.TB) {
	tb.Helper()
	for _, result := range r.Results {
		cards := slices.Clone(result.Board)
		for seat, s := range result.State.Seats {
			// A recovery may deal again the cards of a seat that has left the hand.
			if r.Seats[seat].Verdict != "" && s.Status == poker.Live && result.Void == "" {
				cards = append(cards, result.State.Own(r.Seats[seat].View)...)
			}
		}
		if poker.SetOf(cards...).Len() != len(cards) {
			tb.Fatalf("%v: a card repeats among %v", result, cards)
		}
	}
}

// Must ends the test if there is an error.
func Must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Cards parses cards.
func Cards(tb testing.TB, text string) []game.Card {
	tb.Helper()
	cards, err := game.ParseCards(text)
	Must(tb, err)
	return cards
}

// Deck returns an entry of [protocoltest.Setup.Stack] that deals these hands, which
// are listed from the button's left, and then the rest.
func Deck(tb testing.TB, rest string, hands ...string) (faces []int) {
	tb.Helper()
	for i := range Cards(tb, hands[0]) {
		for _, hand := range hands {
			faces = append(faces, int(Cards(tb, hand)[i]))
		}
	}
	for _, c := range Cards(tb, rest) {
		faces = append(faces, int(c))
	}
	return faces
}
