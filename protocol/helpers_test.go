package protocol_test

import (
	"context"
	"crypto/ed25519"
	"errors"
	"flag"
	"fmt"
	"slices"
	"testing"

	"example.com/mentalpoker/internal/domain"
	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/internal/wire"
	"example.com/mentalpoker/protocol/protocoltest"
)

type (
	setup     = protocoltest.Setup
	fault     = protocoltest.Fault
	recording = protocoltest.Recording
)

var long = flag.Bool("long", false, "try more cases and larger tables, which takes minutes")

// scaled returns the first number, or with -long the second.
func scaled(usual, more int) int {
	if *long {
		return more
	}
	return usual
}

// bail carries an error out of a script.
type bail struct{ error }

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(bail{err})
	}
}

// script makes a game of straight-line code that uses must and check.
func script[R any](play func(context.Context, *Table) R) Game[R] {
	return func(ctx context.Context, t *Table) (result R, err error) {
		defer func() {
			switch p := recover().(type) {
			case nil:
			case bail:
				err = p.error
			default:
				panic(p)
			}
		}()
		return play(ctx, t), nil
	}
}

// run plays with the seed "test" unless another is given, and records the log.
func run[R any](t testing.TB, s setup, game Game[R]) (protocoltest.Result[R], recording) {
	t.Helper()
	var log recording
	if s.Room.Record = log.Record; s.Seed == "" {
		s.Seed = "test"
	}
	result, err := protocoltest.Run(t.Context(), s, game)
	if err != nil {
		t.Fatal(err)
	}
	return result, log
}

func audit[R any](log recording, game Game[R]) (Outcome[R], error) {
	lobby, err := Find(context.Background(), log.Replay(), Known{})
	if err != nil {
		return Outcome[R]{}, err
	}
	return Watch(context.Background(), lobby, nil, game)
}

// table is a table with the default terms.
func table(seats, cards int, faults ...fault) setup {
	return setup{Config: Config{Seats: seats, Cards: cards}, Room: everyoneAnswers(seats, 0), Faults: faults}
}

// version1 is a table as the first version stored them. It deals in turn, and each of
// its entries is one step, which makes it the easiest to edit.
func version1(seats, cards int, faults ...fault) setup {
	s := table(seats, cards, faults...)
	s.Config.Version = 1
	return s
}

// A tableKind is [table] or [version1].
type tableKind func(seats, cards int, faults ...fault) setup

// onBothVersions runs a test that does not count messages on today's tables and on stored ones.
func onBothVersions(t *testing.T, test func(*testing.T, tableKind)) {
	t.Run("default", func(t *testing.T) { test(t, table) })
	t.Run("version 1", func(t *testing.T) { test(t, version1) })
}

func everyoneAnswers(seats int, move ...int) Room {
	answer := PlayerFunc(func(context.Context, View, Question) (Move, error) { return move, nil })
	return Room{Seats: slices.Repeat([]Seat{{Player: answer}}, seats)}
}

// doing is a question whose every answer has this effect.
type doing Effect

func (d doing) Check(Move) (Effect, error) { return Effect(d), nil }

// outs describes a report's faults, as in "[1 cheated 2 timed-out]".
func outs(r Report) string {
	var all []string
	for _, f := range r.Out {
		all = append(all, fmt.Sprint(f.Seat, " ", f.Cause))
	}
	return fmt.Sprint(all)
}

func wantReport(t testing.TB, r Report, verdict Verdict, out string) {
	t.Helper()
	if r.Verdict != verdict || outs(r) != out {
		t.Errorf("got %s with %v, want %s with %s", r.Verdict, r.Out, verdict, out)
	}
}

func wantDistinct(t testing.TB, faces []int, n int) {
	t.Helper()
	sorted := slices.Compact(slices.Sorted(slices.Values(faces)))
	if len(faces) != n || len(sorted) != n || n > 0 && sorted[0] < 0 {
		t.Errorf("got %v, want %d distinct faces", faces, n)
	}
}

// seedOf is the secret that protocoltest gives a seat under the seed "test".
func seedOf(seat int) [32]byte {
	return domain.Sum("protocoltest", []byte("test"), domain.Number(seat))
}

func signingKey(seat int) ed25519.PrivateKey {
	seed, key := seedOf(seat), make([]byte, 32)
	must(domain.Stream(domain.Secret, seed[:], make([]byte, 32), []byte("signing key"), domain.Number(0)).Read(key))
	return ed25519.NewKeyFromSeed(key)
}

func message(entry Entry) wire.Message { return parse(entry.Data) }

// A street is the result of holdem: the hands, and what was opened.
type street struct {
	Hands []Pile
	Board []int
}

// holdem is a hand with a deal, a question to each seat, and two openings.
var holdem = script(func(ctx context.Context, t *Table) (s street) {
	stock := must(t.Shuffle(ctx, t.Config().Cards))
	s.Hands = must(t.Deal(ctx, stock.Take(2*len(t.InHand())), RoundRobin))
	s.Board = must(t.Open(ctx, stock.Take(3)))
	for _, seat := range t.InHand() {
		if _, err := t.Ask(ctx, seat, Choice{Options: []string{"check"}}); !IsFault(err) {
			check(err)
		}
	}
	s.Board = append(s.Board, must(t.Open(ctx, stock.Take(1)))...)
	return s
})

// faces returns the board and the hand of each seat that is not out, as its holder sees it.
func faces(result protocoltest.Result[street]) []int {
	all := slices.Clone(result.Audit.Result.Board)
	for seat, outcome := range result.Seats {
		if outcome.Head != [32]byte{} && !slices.ContainsFunc(outcome.Out, func(f *Fault) bool { return f.Seat == seat }) {
			all = append(all, outcome.View.Faces(outcome.Result.Hands[seat])...)
		}
	}
	return all
}

func wantError(t testing.TB, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
