package session_test

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// A window is a person's display. It checks or calls while it plays, and is otherwise silent.
type window struct {
	mu      sync.Mutex
	views   []view.View
	plays   bool
	changed chan struct{}
}

func newWindow(plays bool) *window { return &window{plays: plays, changed: make(chan struct{}, 1)} }

func (w *window) Show(v view.View) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.views = append(w.views, v)
	select {
	case w.changed <- struct{}{}:
	default:
	}
}

func (w *window) Ask(ctx context.Context, v view.View) (view.Answer, error) {
	w.Show(v)
	if !w.plays {
		<-ctx.Done()
		return view.Answer{}, ctx.Err()
	}
	options := v.Question.Options
	i := slices.IndexFunc(options, func(o view.Option) bool { return o.Name != "fold" })
	return view.Answer{Choose: options[i].Name}, nil
}

// until returns the next view that fits.
func (w *window) until(t *testing.T, what string, fits func(view.View) bool) view.View {
	t.Helper()
	for deadline := time.After(time.Minute); ; {
		w.mu.Lock()
		views := w.views
		i := slices.IndexFunc(views, fits)
		w.views = views[i+1:]
		w.mu.Unlock()
		if i >= 0 {
			return views[i]
		}
		select {
		case <-w.changed:
		case <-deadline:
			t.Fatal("never saw ", what)
		}
	}
}

func offers(name string) func(view.View) bool {
	return func(v view.View) bool {
		return slices.ContainsFunc(v.Room.Posts, func(option view.PostOption) bool { return option.Name == name })
	}
}

func asked(v view.View) bool { return v.Question != nil }

func post(t *testing.T, r run, name string) {
	t.Helper()
	if err := r.Post(view.Post{Name: name}); err != nil {
		t.Fatalf("%s: %v", name, err)
	}
}

func TestALateGuestIsDealtInAndALaterOneFindsTheTableFull(t *testing.T) {
	arrive := startRelay(t)
	ann, bob, cy := newWindow(true), newWindow(false), newWindow(false)
	host, invite := arrive().host(poker("3", "99"), session.Seat{Name: "Ann", Display: ann})
	guest := arrive().join(invite, session.Seat{Name: "Bob", Display: bob})
	ann.until(t, "the start", offers("start"))
	bob.until(t, "a seat", offers("chat"))
	for name, want := range map[string]string{"start": "only the host", "back": "not sitting out", "rebuy": "yours is 1000", "dance": "you can post sit-out, chat"} {
		if err := guest.Post(view.Post{Name: name}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", name, err)
		}
	}
	post(t, host, "start")
	if v := bob.until(t, "a question", asked); v.Clock == nil || v.Clock.Length != 50_000 {
		t.Errorf("the clock is %v", v.Clock)
	}

	// Chat comes while the question stands.
	must(0, host.Post(view.Post{Name: "chat", Text: " K♠ <b> "}))
	bob.until(t, "the chat", func(v view.View) bool {
		last := v.Room.Chat[len(v.Room.Chat)-1]
		return v.Refresh && last.Name == "Ann" && view.Plain(last.Text) == "K\u2060♠ <b>"
	})

	late := arrive().join(invite, session.Seat{Name: "Cy", Display: cy})
	cy.until(t, "the first hand", func(v view.View) bool { return v.Hand == 1 })
	post(t, guest, "leave")
	if _, err := guest.wait(); !errors.Is(err, session.ErrLeft) || guest.Last().Verdict != "You bought 1000 chips, and have 995 (-5)." || guest.CanResume() {
		t.Fatalf("%v: %s", err, guest.Last().Verdict)
	}
	if hand := guest.Last().Earlier[0]; slices.Contains(hand.Table.Seats[1].Piles[0].Cards, view.Hidden) || hand.Table.Seats[0].Piles[0].Cards[0] != view.Hidden {
		t.Errorf("the earlier hand has %+v", hand.Table.Seats)
	}
	if v := cy.until(t, "a question", asked); v.Hand != 2 || v.Seat != 2 || !slices.Equal(v.Order, []int{0, 2}) || v.Seats[2].Counters[1].Value != 10 {
		t.Errorf("the latecomer is asked in %+v", v)
	}

	post(t, host, "pause")
	post(t, late, "leave")
	ann.until(t, "the pause", func(v view.View) bool { return v.Room.Phase == view.Paused })
	runs := []run{host}
	for range 2 {
		w := newWindow(false)
		runs = append(runs, arrive().join(invite, session.Seat{Display: w}))
		w.until(t, "a seat", offers("chat"))
	}
	if _, err := arrive().join(invite, session.Seat{}).wait(); !errors.Is(err, protocol.ErrFull) {
		t.Errorf("a fourth guest gets %v", err)
	}
	post(t, host, "end")
	finish(t, runs...)
	if ledger := host.Last().Ledger; len(ledger.Accounts) != 5 || ledger.Accounts[1].Net() != -5 {
		t.Errorf("%v", ledger)
	}
}

func TestAPlayerWhoStepsAwayIsSatOutAndNotTimedOut(t *testing.T) {
	arrive := startRelay(t)
	plan := poker("2", "99")
	plan.Base.TimeLimit = 3 * time.Second
	bob := newWindow(false)
	host, invite := arrive().host(plan, session.Seat{})
	guest := arrive().join(invite, session.Seat{Display: bob})
	v := bob.until(t, "the wait", func(v view.View) bool { return v.Room.Phase == view.Short })
	if v.Hand != 1 || v.Seats[1].Presence != view.SittingOut || !v.Seats[1].Host || v.Ledger.Accounts[1].Stack != 995 {
		t.Errorf("after the break began: %+v", v)
	}
	post(t, guest, "back")
	bob.until(t, "the next hand", func(v view.View) bool { return v.Hand == 2 })
	guest.Leave()
	finish(t, host) // A bot that is left alone does not wait.
}

func TestABotStopsWaitingForAPersonWhoHasGone(t *testing.T) {
	if os.Getenv("CI") != "true" {
		t.Skip("it waits out twenty time limits")
	}
	arrive := startRelay(t)
	plan := poker("2", "99")
	plan.Base.TimeLimit = time.Second
	bob := newWindow(false)
	host, invite := arrive().host(plan, session.Seat{})
	guest := arrive().join(invite, session.Seat{Display: bob})
	bob.until(t, "the wait", func(v view.View) bool { return v.Room.Phase == view.Short })
	guest.interrupt()
	if outcome, err := host.wait(); err != nil || len(outcome.Out) != 1 || outcome.Out[0].Action != protocol.Reporting {
		t.Errorf("%v, with %+v", err, outcome.Report)
	}
}
