package protocol_test

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/internal/wire"
	"example.com/mentalpoker/protocol/protocoltest"
)

// In the log of holdem at three seats, entries 0 to 2 take the seats, and each
// further round of three is one of these.
const (
	confirms = 3 * (iota + 1)
	shuffles
	deals
	flops
	answers
	turns
	closes
)

// forge signs a message in a seat's name, on the head that entry i of the log is on.
func forge(log recording, i int, kind wire.Kind, seat int, body []byte) Entry {
	return Entry{Time: log[i].Time, Data: wire.Sign(signingKey(seat), kind, seat, message(log[i]).Head, body)}
}

func TestWhatTheAwaitedSeatSignsConvictsIt(t *testing.T) {
	_, log := run(t, version1(3, 12), holdem)
	body := func(i int) []byte { return slices.Clone(message(log[i]).Body) }
	for _, c := range []struct {
		at   int
		kind wire.Kind
		body []byte
		want string
	}{
		{confirms, wire.Move, make([]byte, 31), "31 bytes, not 32"},
		{shuffles, wire.Move, nil, "invalid encoding"},
		{shuffles, wire.Move, append(make([]byte, 32), body(shuffles)[32:]...), "is the identity"},
		{shuffles, wire.Move, append(bytes.Repeat([]byte{0xff}, 32), body(shuffles)[32:]...), "is not in ristretto255"},
		{shuffles + 1, wire.Move, body(shuffles), "do not hold"},
		{deals, wire.Move, body(deals)[:4*32], "0 bytes of proof"},
		{deals, wire.Complaint, nil, "is no move"},
		{deals, wire.Leave, []byte{0}, "is no move"},
		{deals, wire.Prepare, nil, "is no move"}, // version 1 knows no such kinds
		{deals, wire.Post, nil, "is no move"},
		{deals, 99, body(deals), "is no move"},
		{answers, wire.Move, []byte{0, 1, 0, 0, 0, 1}, "choose one of 1 options"},
		{answers, wire.Move, nil, "numbers of 32 bits"},
		{answers, wire.Move, []byte{0, 1, 0, 0, 0}, "numbers of 32 bits"},
		{answers, wire.Move, append([]byte{0x20, 1}, make([]byte, 4*8193)...), "numbers of 32 bits"},
		{answers, wire.Move, append(body(answers), 0), "1 bytes of proof"},
	} {
		seat := c.at % 3
		outcome, _ := audit(append(slices.Clone(log[:c.at]), forge(log, c.at, c.kind, seat, c.body)), holdem)
		if wantReport(t, outcome.Report, VerdictCheated, fmt.Sprintf("[%d cheated]", seat)); len(outcome.Out) == 1 {
			if f := outcome.Out[0]; f.Number != c.at || !strings.Contains(f.Error(), c.want) {
				t.Errorf("got %v, want %q at step %d", f, c.want, c.at)
			}
		}
	}
}

func TestAnythingElseIsSkipped(t *testing.T) {
	clean, log := run(t, version1(3, 12), holdem)
	member := func(key []byte, name string) []byte { return wire.Member{Key: key, Name: name}.Encode() }
	stranger := ed25519.NewKeyFromSeed(make([]byte, 32))
	byStranger := func(i int, kind wire.Kind, seat int, body []byte) Entry {
		return Entry{Data: wire.Sign(stranger, kind, seat, message(log[i]).Head, body)}
	}
	strangers := member(stranger[32:], "")
	// Under the identity as a key, R = identity and S = 0 signs anything.
	anyone := func(key string) Entry {
		e := byStranger(1, wire.Join, 1, member(must(hex.DecodeString(key)), ""))
		copy(e.Data[len(e.Data)-64:], append([]byte{1}, make([]byte, 63)...))
		return e
	}
	terms := must(wire.ParseTerms(message(log[0]).Body))
	terms.Seats = 2
	for name, c := range map[string]struct {
		at    int
		entry Entry
	}{
		"junk first":                   {0, Entry{Data: []byte("hello")}},
		"terms that are not signed":    {0, byStranger(0, wire.Create, 0, terms.Encode())},
		"terms from another seat":      {0, Entry{Data: wire.Sign(signingKey(0), wire.Create, 1, wire.Head{}, terms.Encode())}},
		"terms on a head":              {0, forge(log, 1, wire.Create, 0, terms.Encode())},
		"terms in a join":              {0, forge(log, 0, wire.Join, 0, terms.Encode())},
		"terms cut short":              {0, forge(log, 0, wire.Create, 0, terms.Encode()[:90])},
		"a join that is not signed":    {1, forge(log, 1, wire.Join, 1, strangers)},
		"a join for a later seat":      {1, byStranger(1, wire.Join, 2, strangers)},
		"a join on another head":       {1, byStranger(2, wire.Join, 1, strangers)},
		"a join of another kind":       {1, byStranger(1, wire.Move, 1, strangers)},
		"a join cut short":             {1, byStranger(1, wire.Join, 1, strangers[:31])},
		"a second seat for one key":    {1, Entry{Data: wire.Sign(signingKey(0), wire.Join, 1, message(log[1]).Head, member(signingKey(0)[32:], ""))}},
		"a key of small order":         {1, anyone("01" + strings.Repeat("00", 31))},
		"a key that is not canonical":  {1, anyone("ee" + strings.Repeat("ff", 30) + "7f")},
		"a name with an escape":        {1, byStranger(1, wire.Join, 1, member(stranger[32:], "\x1b[2J"))},
		"a name that is not UTF-8":     {1, byStranger(1, wire.Join, 1, member(stranger[32:], "\xff"))},
		"a name that is too long":      {1, byStranger(1, wire.Join, 1, member(stranger[32:], strings.Repeat("x", 65)))},
		"an empty entry":               {deals, Entry{}},
		"a move that is not signed":    {deals, byStranger(deals, wire.Move, 0, nil)},
		"a move on an old head":        {deals, forge(log, shuffles, wire.Move, 0, nil)},
		"a move out of turn":           {deals, forge(log, deals, wire.Move, 1, nil)},
		"leaving out of turn":          {deals, forge(log, deals, wire.Leave, 1, nil)},
		"a tick by the awaited seat":   {deals, forge(log, deals, wire.Tick, 0, nil)},
		"a close by the awaited seat":  {deals, forge(log, deals, wire.Close, 0, nil)},
		"an early claim":               {deals, forge(log, deals, wire.Claim, 1, nil)},
		"a close by a seat that isn't": {closes, byStranger(closes, wire.Close, 200, nil)},
	} {
		outcome, err := audit(slices.Insert(slices.Clone(log), c.at, c.entry), holdem)
		if err != nil || outcome.Verdict != VerdictComplete || outcome.Head != clean.Audit.Head {
			t.Errorf("%s: %s with %v, %v", name, outcome.Verdict, outcome.Out, err)
		}
	}
	for name, last := range map[string]Entry{
		"not signed":     byStranger(closes, wire.Close, 2, nil),
		"on an old head": forge(log, turns, wire.Close, 2, nil),
		"with a body":    forge(log, closes, wire.Close, 2, []byte{0}),
		"only a tick":    forge(log, closes, wire.Tick, 2, nil),
	} {
		if outcome := must(audit(append(slices.Clone(log[:closes+2]), last), holdem)); outcome.Verdict != VerdictTruncated || !slices.Equal(outcome.Unsigned, []int{2}) {
			t.Errorf("a closing signature that is %s: %s, lacking %v", name, outcome.Verdict, outcome.Unsigned)
		}
	}
}

func TestOnlyLoggedTimeCountsTowardsATimeout(t *testing.T) {
	_, log := run(t, version1(3, 12), holdem)
	const fifth = 12 * time.Second
	tick, claim := forge(log, deals, wire.Tick, 1, nil), forge(log, deals, wire.Claim, 2, nil)
	after := func(last Entry, gaps ...time.Duration) recording {
		edited, now := slices.Clone(log[:deals]), log[deals].Time
		for _, gap := range gaps {
			now = now.Add(gap)
			edited = append(edited, Entry{Time: now, Data: tick.Data})
		}
		edited[len(edited)-1].Data = last.Data
		return edited
	}
	full := slices.Repeat([]time.Duration{fifth}, 5)
	slowBefore := after(claim, fifth, fifth, fifth, fifth)
	for i := range slowBefore[:deals-1] {
		slowBefore[i].Time = slowBefore[i].Time.Add(-time.Duration(deals-i) * fifth)
	}
	for name, c := range map[string]struct {
		log  recording
		want string
	}{
		"the whole limit":        {after(claim, full...), "[0 timed-out]"},
		"a nanosecond less":      {after(claim, fifth, fifth, fifth, fifth, fifth-1), "[]"},
		"an outage of a day":     {after(claim, time.Second, 24*time.Hour), "[]"},
		"a clock set back":       {after(claim, fifth, fifth, -time.Hour, fifth, fifth, fifth), "[0 timed-out]"},
		"time in earlier turns":  {slowBefore, "[]"},
		"a claim against itself": {after(forge(log, deals, wire.Claim, 0, nil), full...), "[]"},
		"a claim with a body":    {after(forge(log, deals, wire.Claim, 1, []byte{0}), full...), "[]"},
		"a claim on an old head": {after(forge(log, shuffles, wire.Claim, 1, nil), full...), "[]"},
		"a claim by no seat":     {after(forge(log, deals, wire.Claim, 3, nil), full...), "[]"},
	} {
		if outcome, _ := audit(c.log, holdem); outs(outcome.Report) != c.want {
			t.Errorf("%s: got %v, want %s", name, outcome.Out, c.want)
		}
	}

	// Seat 0 is out by the time of the deal, and cannot take another seat with it.
	_, log = run(t, version1(3, 12, fault{Seat: 0, Kind: protocoltest.Garble, After: 2}), holdem)
	if outcome, _ := audit(after(forge(log, deals, wire.Claim, 0, nil), full...), holdem); outs(outcome.Report) != "[0 cheated]" {
		t.Errorf("a claim by a seat that is out: %v", outcome.Out)
	}
}

func TestInVersion1NobodyIsTimedOutAfterTheGame(t *testing.T) {
	_, log := run(t, version1(3, 12), holdem)
	late := slices.Clone(log[:closes+2]) // so seat 1 has signed, and seat 2 has not
	for i := range 10 {
		claim := forge(log, closes, wire.Claim, 1, nil)
		late = append(late, Entry{Time: claim.Time.Add(time.Duration(i) * time.Minute), Data: claim.Data})
	}
	outcome := must(audit(append(late, log[closes:]...), holdem))
	if wantReport(t, outcome.Report, VerdictComplete, "[]"); outcome.Head != message(log[closes]).Head {
		t.Error("the close moved the head")
	}
}

func TestNoEditFramesAnHonestSeat(t *testing.T) {
	onBothVersions(t, func(t *testing.T, newTable tableKind) {
		game := match(2)
		clean, log := run(t, newTable(3, 4), game)
		// The same keys on a fork of this table, and other keys at another table.
		_, fork := run(t, newTable(3, 4, fault{Seat: 2, Kind: protocoltest.Vanish, After: 3}), game)
		elsewhere := newTable(3, 4)
		elsewhere.Seed = "elsewhere"
		_, other := run(t, elsewhere, game)
		spare, random := slices.Concat(log, fork, other), rand.New(rand.NewPCG(3, 4))
		for round := range scaled(60, 5000) {
			edited := slices.Clone(log)
			for range 1 + random.IntN(3) {
				i, j := random.IntN(len(edited)), random.IntN(len(edited))
				switch random.IntN(6) {
				case 0:
					edited = slices.Delete(edited, i, i+1)
				case 1:
					edited[i], edited[j] = edited[j], edited[i]
				case 2:
					from := random.IntN(len(spare))
					edited = slices.Insert(edited, i, spare[from:min(len(spare), from+1+random.IntN(9))]...)
				case 3:
					edited[i].Mark = Mark(random.IntN(3))
				case 4: // any message that a seat ever signed, shown as a deposit
					if releases := indicesOf(edited, func(e Entry) bool { return len(depositsOf(e)) == 3 }); len(releases) > 0 {
						i = releases[i%len(releases)]
						edited[i] = withDeposit(edited[i], j%3, spare[random.IntN(len(spare))].Data)
					}
				default:
					edited[i].Data = slices.Clone(edited[i].Data)
					edited[i].Data[random.IntN(len(edited[i].Data))] ^= 1 << random.IntN(8)
				}
			}
			outcome, _ := audit(edited, game)
			if outcome.Verdict == VerdictCheated || outcome.Verdict == VerdictComplete && outcome.Head != clean.Audit.Head {
				t.Fatalf("round %d: %s with %v", round, outcome.Verdict, outcome.Out)
			}
		}
		for cut := len(log) - 1; cut > 0; cut -= scaled(3, 1) {
			outcome, err := audit(log[:cut], game)
			if wantReport(t, outcome.Report, VerdictTruncated, "[]"); errors.Is(err, ErrTruncated) != (cut < len(log)-3) {
				t.Errorf("cut at %d: %v", cut, err)
			}
		}
	})
}

func TestARelayThatDropsRepeatsAndReplays(t *testing.T) {
	onBothVersions(t, func(t *testing.T, newTable tableKind) {
		clean, _ := run(t, newTable(4, 16, fault{Seat: 1, Kind: protocoltest.Vanish, After: 4}), holdem)
		s, history := newTable(4, 16, fault{Seat: 1, Kind: protocoltest.Vanish, After: 4}), [][]byte{}
		s.Relay = func(_ int, data []byte) [][]byte {
			first := !slices.ContainsFunc(history, func(old []byte) bool { return bytes.Equal(old, data) })
			history = append(history, data)
			if first && data[0] != byte(wire.Tick) {
				return nil
			}
			return [][]byte{[]byte("junk"), data, data, history[len(history)/2]}
		}
		result, _ := run(t, s, holdem)
		if wantReport(t, result.Audit.Report, VerdictTimeouts, "[1 timed-out]"); len(faces(result)) != len(faces(clean)) {
			t.Errorf("dealt %v", faces(result))
		}
	})
}

// A second process with a seat's key must not make the first disagree with the rest.
func TestASeatVerifiesAMoveInItsNameThatItDidNotMake(t *testing.T) {
	_, log := run(t, version1(3, 12), holdem)
	for _, at := range []int{shuffles, answers} {
		s, body := version1(3, 12), slices.Clone(message(log[at]).Body)
		body[len(body)-1] ^= 1
		s.Relay = func(_ int, data []byte) [][]byte {
			if bytes.Equal(data, log[at].Data) {
				data = forge(log, at, wire.Move, 0, body).Data
			}
			return [][]byte{data}
		}
		result, _ := run(t, s, holdem)
		wantReport(t, result.Seats[0].Report, VerdictCheated, "[0 cheated]")
	}
}

func TestASeatWithNoPlayerSaysSo(t *testing.T) {
	if _, err := Local(t.Context(), Config{Seats: 2}, Room{}, holdem); err == nil || !strings.Contains(err.Error(), "has no Player") {
		t.Errorf("got %v", err)
	}
}

func TestAFailedTableSignsNothingMore(t *testing.T) {
	var log recording
	broken := fmt.Errorf("the screen broke: %w", ErrUnrecoverable)
	room := Room{Record: log.Record, Seats: []Seat{{Player: PlayerFunc(func(context.Context, View, Question) (Move, error) { return nil, broken })}}}
	_, err := Local(t.Context(), Config{Seats: 2}, room, func(ctx context.Context, t *Table) (Pile, error) {
		_, _ = t.Ask(ctx, 0, doing{})
		pile, _ := t.Shuffle(ctx, 2)
		return pile, nil
	})
	if err == nil || errors.Is(err, ErrUnrecoverable) || len(log) != 4 {
		t.Errorf("got %v after %d entries", err, len(log))
	}
}

// FuzzMove has the awaited seat sign any body at any step.
func FuzzMove(f *testing.F) {
	logs := map[bool]recording{}
	_, logs[false] = run(f, version1(3, 10), holdem)
	_, logs[true] = run(f, showdown(), holdem)
	for mode, log := range logs {
		for i := confirms; i < len(log); i += 3 {
			f.Add(mode, uint8(i), uint8(wire.Move), message(log[i]).Body)
		}
	}
	f.Fuzz(func(t *testing.T, mode bool, at, kind uint8, body []byte) {
		log := logs[mode]
		i := int(at) % len(log)
		outcome, _ := audit(slices.Insert(slices.Clone(log), i, forge(log, i, wire.Kind(kind), i%3, body)), holdem)
		for _, fault := range outcome.Out {
			if fault.Seat != i%3 {
				t.Errorf("an honest seat is blamed: %v", fault)
			}
		}
	})
}
