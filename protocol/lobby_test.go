package protocol_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/circl"
	"example.com/mentalpoker/group/modp"
	. "example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/internal/wire"
)

// disguised is one group under another's name, or with a toy order.
type disguised struct {
	group.Group
	name  string
	field *group.Field
}

func (d disguised) Field() *group.Field { return d.field }

func (d disguised) Info() group.Info {
	info := d.Group.Info()
	info.Name = d.name
	return info
}

type namedArgument struct {
	proof.BayerGroth
	name string
}

func (a namedArgument) Name() string { return a.name }

func TestBadTermsAreRefused(t *testing.T) {
	g := circl.P256()
	for want, config := range map[string]Config{
		"seats, not 1":          {Seats: 1},
		"seats, not 257":        {Seats: 257},
		"cards, not 1":          {Seats: 2, Cards: 1},
		"cards, not 8193":       {Seats: 2, Cards: 8193},
		"no protocol version 3": {Seats: 2, Version: 3},
		"can deal only in turn": {Seats: 2, Version: 1, Dealing: Together},
		"no mode 2":             {Seats: 2, Mode: 2},
		"not 1ms":               {Seats: 2, TimeLimit: time.Millisecond},
		"not 1000h":             {Seats: 2, TimeLimit: 1000 * time.Hour},
		"65536 bytes":           {Seats: 2, Rules: make([]byte, 1<<16)},
		`"a\nb" is not`:         {Seats: 2, Game: "a\nb"},
		`"\a" is not`:           {Seats: 2, Argument: namedArgument{name: "\a"}},
		`"\b" is not`:           {Seats: 2, Group: disguised{g, "\b", g.Field()}},
		"too few for sound":     {Seats: 2, Group: disguised{g, "toy", group.NewField(big.NewInt(11))}},
	} {
		if _, err := Host(nil, config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFindSaysWhyItCannotFollow(t *testing.T) {
	_, log := run(t, version1(2, 9), holdem)
	for want, edit := range map[string]func(*wire.Terms){
		"unknown group":            func(t *wire.Terms) { t.Group = "toy" },
		"unknown shuffle argument": func(t *wire.Terms) { t.Argument = "neff" },
		"another group of the":     func(t *wire.Terms) { t.Group = "circl-p256" },
		"seats, not 300":           func(t *wire.Terms) { t.Seats = 300 },
		"not 0s":                   func(t *wire.Terms) { t.TimeLimit = 0 },
		"how it deals":             func(t *wire.Terms) { t.Version = 2 },
		"no way of dealing 3":      func(t *wire.Terms) { t.Version, t.Dealing = 2, 3 },
		"only in turn":             func(t *wire.Terms) { t.Version, t.Dealing, t.Mode = 2, uint8(Together), uint8(Showdown) },
		"protocol version 3":       nil,
	} {
		terms, body := must(wire.ParseTerms(message(log[0]).Body)), slices.Clone(message(log[0]).Body)
		if body[len("mentalpoker")+1] = 3; edit != nil {
			edit(&terms)
			body = terms.Encode()
		}
		if _, err := audit(recording{forge(log, 0, wire.Create, 0, body)}, holdem); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestALobbyKeepsToItsOwnTable(t *testing.T) {
	_, log := run(t, table(2, 9), holdem)
	_, err := Play(t.Context(), must(Host(&scripted{entries: log}, Config{Seats: 2, Cards: 9})), Seat{}, holdem)
	wantError(t, "hosting on a used log", err, ErrOccupied)

	kept := &store{}
	_, err = Play(t.Context(), must(Host(&scripted{}, Config{Seats: 2})), Seat{Store: kept}, holdem)
	wantError(t, "hosting alone", err, ErrTruncated)
	_, err = resume(t, log[:1], kept)
	wantError(t, "joining with a host's state", err, ErrRewound)

	lobby := must(Find(t.Context(), log.Replay(), Known{}))
	if _, err = Play(t.Context(), lobby, Seat{Name: "\x1b"}, holdem); err == nil {
		t.Error("a name with an escape was taken")
	}
	var seated []int
	lobby.OnSeat(func(seat int, _ string) { seated = append(seated, seat) })
	if must(Watch(t.Context(), lobby, nil, holdem)); !slices.Equal(seated, []int{0, 1}) {
		t.Errorf("told of seats %v", seated)
	}
	_, err = Watch(t.Context(), lobby, nil, holdem)
	wantError(t, "a second run", err, ErrRefused)
}

// A live log runs on the clock, which synctest makes virtual.
type live struct {
	sync.Mutex
	entries []Entry
}

type liveReader struct {
	*live
	next int
}

func (l *live) Append(_ context.Context, data []byte) error {
	l.Lock()
	defer l.Unlock()
	l.entries = append(l.entries, Entry{Time: time.Now(), Data: data})
	return nil
}

func (r *liveReader) Next(ctx context.Context, wait time.Duration) (Entry, error) {
	for start := time.Now(); ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		r.Lock()
		entries := r.entries
		r.Unlock()
		if r.next < len(entries) {
			r.next++
			return entries[r.next-1], nil
		}
		if time.Since(start) >= wait {
			return Entry{}, ErrQuiet
		}
	}
	return Entry{}, ctx.Err()
}

func TestRacingForSeatsAndThinkingTooLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log, config := &live{}, Config{Seats: 3, Cards: 12}
		outcomes, errs := make([]Outcome[street], 5), make([]error, 5)
		var thought time.Duration
		player := PlayerFunc(func(ctx context.Context, view View, _ Question) (Move, error) {
			if start := time.Now(); view.Seat() == 1 {
				<-ctx.Done()
				thought = time.Since(start)
				return nil, ctx.Err()
			}
			time.Sleep(50 * time.Second)
			return Move{0}, nil
		})
		var wg sync.WaitGroup
		for i := range outcomes {
			wg.Go(func() {
				lobby := must(Host(&liveReader{live: log}, config))
				if i > 0 {
					lobby = must(Find(t.Context(), &liveReader{live: log}, Known{}))
				}
				outcomes[i], errs[i] = Play(t.Context(), lobby, Seat{Name: fmt.Sprint("player ", i), Player: player}, holdem)
			})
		}
		wg.Wait()
		var seats []int
		for i, o := range outcomes {
			if !errors.Is(errs[i], ErrFull) {
				check(errs[i])
				if wantReport(t, o.Report, VerdictTimeouts, "[1 timed-out]"); o.Names[o.View.Seat()] != fmt.Sprint("player ", i) {
					t.Errorf("player %d is not at its seat: %v", i, o.Names)
				}
				seats = append(seats, o.View.Seat())
			}
		}
		if wantDistinct(t, seats, 3); thought < 59*time.Second || thought > 73*time.Second {
			t.Errorf("the player was cancelled after %v", thought)
		}
	})
}

func TestCancellingEndsALocalTable(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Local(ctx, Config{Seats: 3}, Room{Seats: []Seat{{Observer: func(View, Event) { cancel() }}}}, holdem)
	wantError(t, "cancelling", err, context.Canceled)

	full := errors.New("no space left")
	_, err = Local(t.Context(), Config{Seats: 3}, Room{Record: func(Entry) error { return full }}, holdem)
	wantError(t, "recording", err, full)
}

// lossy drops a seat's first messages of one kind.
type lossy struct {
	Log
	kind  wire.Kind
	drops int
}

func (l *lossy) Append(ctx context.Context, data []byte) error {
	if data[0] == byte(l.kind) && l.drops > 0 {
		l.drops--
		return nil
	}
	return l.Log.Append(ctx, data)
}

func TestLostMessagesOnALogThatIsNeverQuietForLong(t *testing.T) {
	for _, c := range []struct {
		host, guest lossy
		want        Verdict
		out         string
	}{
		{lossy{}, lossy{kind: wire.Join, drops: 1}, VerdictComplete, "[]"},
		{lossy{}, lossy{kind: wire.Move, drops: 1}, VerdictComplete, "[]"},
		{lossy{}, lossy{kind: wire.Close, drops: 1}, VerdictComplete, "[]"},
		{lossy{}, lossy{kind: wire.Close, drops: 1000}, VerdictTimeouts, "[1 timed-out]"},
		{lossy{kind: wire.Claim, drops: 1}, lossy{kind: wire.Move, drops: 1000}, VerdictTimeouts, "[1 timed-out]"},
	} {
		synctest.Test(t, func(t *testing.T) {
			log, start := &live{}, time.Now()
			c.host.Log, c.guest.Log = &liveReader{live: log}, &liveReader{live: log}
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
			defer cancel()
			go func() {
				for ; ctx.Err() == nil; time.Sleep(time.Second) {
					check(log.Append(ctx, []byte("junk")))
				}
			}()
			go func() {
				_, _ = Play(ctx, must(Find(ctx, &c.guest, Known{})), Seat{}, dealing(2))
			}()
			outcome := must(Play(ctx, must(Host(&c.host, Config{Seats: 2, Cards: 2})), Seat{}, dealing(2)))
			if wantReport(t, outcome.Report, c.want, c.out); (time.Since(start) < time.Minute) != (c.want == VerdictComplete) {
				t.Errorf("%s after %v", outcome.Verdict, time.Since(start))
			}
			cancel()
			time.Sleep(2 * time.Second)
		})
	}
}

func TestJoinRefusesOtherTerms(t *testing.T) {
	s := version1(2, 9)
	_, log := run(t, s, holdem)
	for term, change := range map[string]func(*Config){
		`game is "", not "snap"`:                   func(c *Config) { c.Game = "snap" },
		"version is 0, not 2":                      func(c *Config) { c.GameVersion = 2 },
		"mode is proved, not showdown":             func(c *Config) { c.Mode = Showdown },
		"dealing is in-turn, not together":         func(c *Config) { c.Version, c.Dealing = 0, Together },
		"protocol version is 1, not 2":             func(c *Config) { c.Version = 2 },
		"seats is 2, not 3":                        func(c *Config) { c.Seats = 3 },
		"deck is 9, not 52":                        func(c *Config) { c.Cards = 0 },
		"group is ristretto255, not modp2048":      func(c *Config) { c.Group = modp.New2048() },
		"argument is bayer-groth, not other":       func(c *Config) { c.Argument = namedArgument{name: "other"} },
		"time limit is 1m0s, not 1h0m0s":           func(c *Config) { c.TimeLimit = time.Hour },
		"hash of the rules is e3b0c44298fc1c149af": func(c *Config) { c.Rules = []byte{1} },
	} {
		config := s.Config
		change(&config)
		if _, err := Join(t.Context(), log.Replay(), config); !errors.Is(err, ErrTerms) || !strings.Contains(err.Error(), term) {
			t.Errorf("got %v, want %q", err, term)
		}
	}
	if _, err := Join(t.Context(), log.Replay(), Config{}); err == nil || errors.Is(err, ErrTerms) {
		t.Errorf("joining on impossible terms: %v", err)
	}
}

func TestShowdownModeNeedsConsent(t *testing.T) {
	s := table(2, 9)
	s.Config.Mode = Showdown
	_, log := run(t, s, holdem)
	sit := func(lobby *Lobby, allow bool) error {
		_, err := Play(t.Context(), lobby, Seat{AllowShowdown: allow}, holdem)
		return err
	}
	wantError(t, "found", sit(must(Find(t.Context(), log.Replay(), Known{})), false), ErrTerms)
	wantError(t, "allowed", sit(must(Find(t.Context(), log.Replay(), Known{})), true), ErrFull)
	wantError(t, "named", sit(must(Join(t.Context(), log.Replay(), s.Config)), false), ErrFull)
}

func TestFindUsesAKnownGroup(t *testing.T) {
	s, g := table(2, 9), circl.Ristretto255()
	s.Config.Group = disguised{g, "mine", g.Field()}
	_, log := run(t, s, holdem)
	if _, err := Find(t.Context(), log.Replay(), Known{}); err == nil || !strings.Contains(err.Error(), "list it in protocol.Known") {
		t.Errorf("with the group unlisted: %v", err)
	}
	if _, err := Join(t.Context(), log.Replay(), table(2, 9).Config); !errors.Is(err, ErrTerms) || strings.Contains(err.Error(), "Known") {
		t.Errorf("joining with another group: %v", err)
	}
	lobby := must(Find(t.Context(), log.Replay(), Known{Groups: []group.Group{s.Config.Group}}))
	wantReport(t, must(Watch(t.Context(), lobby, nil, holdem)).Report, VerdictComplete, "[]")
}
