package terminal

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// atFirstQuestion calls check while a gin table waits for the user, who then leaves.
func atFirstQuestion(t *testing.T, check func(*user)) {
	t.Helper()
	f, asked := ginFixture(t, 1), false
	f.user.next = func() string {
		if !asked {
			asked = true
			check(f.user)
		}
		return ""
	}
	f.run()
	if !asked {
		t.Error("the user was never asked")
	}
}

func TestASmallTerminalTakesNoMoves(t *testing.T) {
	atFirstQuestion(t, func(u *user) {
		for _, size := range []tea.WindowSizeMsg{{Width: 60, Height: 24}, {Width: 80, Height: 18}, {Width: 1, Height: 1}, {}} {
			u.Update(size)
			u.press("t")
			if u.form == nil || !strings.Contains(strings.Join(strings.Fields(u.render()), ""), "Enlargeit") {
				t.Errorf("at %v:\n%s", size, u.render())
			}
		}
		u.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
		u.Update(tea.KeyPressMsg{Code: 't', Text: "T"})
		if u.form != nil {
			t.Error("the key was ignored at full size")
		}
	})
}

func TestLeavingIsConfirmed(t *testing.T) {
	atFirstQuestion(t, func(u *user) {
		if u.press("y") != nil || u.press("q") != nil || !strings.Contains(u.render(), "Leave the table?") {
			t.Errorf("after q:\n%s", u.render())
		}
		if u.press("t") != nil || u.leaving || u.form == nil {
			t.Error("another key must only call off the leaving")
		}
		u.press("q")
		if u.press("y") == nil {
			t.Error("y did not leave")
		}
	})
}

func TestAlertStaysUntilWithdrawn(t *testing.T) {
	atFirstQuestion(t, func(u *user) {
		for _, text := range []string{"Reconnecting", ""} {
			u.queue.setAlert(text)
			if strings.Contains(u.render(), "Reconnecting") != (text != "") {
				t.Errorf("after %q:\n%s", text, u.render())
			}
		}
	})
}

func TestHalfTheTimeIsWarnedOf(t *testing.T) {
	atFirstQuestion(t, func(u *user) {
		u.pace = paceFor(time.Hour)
		if strings.Contains(u.render(), "Half of your time") || u.advance(time.Now()) == nil {
			t.Error("the warning came at once, or has no timer")
		}
		u.askedAt = u.askedAt.Add(-time.Hour / 2)
		if !strings.Contains(u.render(), "Half of your time") {
			t.Errorf("no warning in\n%s", u.render())
		}
	})
}

func TestSpaceHurriesUntilTheUserIsNeeded(t *testing.T) {
	f := holdemFixture(t, 6, 1000, 1, caller)
	f.user.types("c f f")
	f.run()
	f.user.saw("Waiting for Bot 2…", "[Space] hurry", "Your turn.")
	if f.user.beats != 3 {
		t.Errorf("%d beats, want one before the first move and one after each", f.user.beats)
	}
}

func TestSuitsAreLettersWithoutColour(t *testing.T) {
	f := holdemFixture(t, 2, 1000, 1, caller).stack(holdemDeal)
	f.user.letters = true
	f.user.types("c c c c s")
	f.run()
	f.user.saw("│As││Ah│", "The flop is Ks 9d 4h.")
	f.user.neverSaw("♠", "♥", "♦", "♣")
}

// paced returns a model at a table with that time limit, and views that all arrive
// at the start. Each view's Hand is its number.
func paced(limit time.Duration, pauses ...view.Pause) (m *model, start time.Time) {
	m, start = newModel(newQueue(), paceFor(limit)), time.Now()
	m.width, m.height = 80, 24
	for i, pause := range pauses {
		m.queue.push(&item{view: view.View{Hand: i, Pause: pause}, arrived: start})
	}
	m.advance(start)
	return m, start
}

func TestPausesLastTheirTime(t *testing.T) {
	m, start := paced(0, view.Beat, view.NoPause, view.Linger, view.Beat)
	for _, step := range []struct {
		after time.Duration
		want  int
	}{{599 * time.Millisecond, 0}, {600 * time.Millisecond, 2}, {24 * time.Hour, 2}} {
		m.advance(start.Add(step.after))
		if m.shown.view.Hand != step.want {
			t.Errorf("after %v it shows view %d, not %d", step.after, m.shown.view.Hand, step.want)
		}
	}
	m.Update(tea.KeyPressMsg{Code: tea.KeyEnter})
	if m.shown.view.Hand != 3 {
		t.Error("Enter did not continue")
	}
}

func TestPausesTakeAtMostAFifthOfTheTimeLimit(t *testing.T) {
	pauses := make([]view.Pause, 50)
	for i := range pauses {
		pauses[i] = view.Linger
	}
	m, start := paced(time.Minute, pauses...)
	for second := range 12 {
		m.advance(start.Add(time.Duration(second) * time.Second))
	}
	if m.shown.view.Hand != 2 {
		t.Errorf("after 11 s it shows view %d, not the third", m.shown.view.Hand)
	}
	m.advance(start.Add(12 * time.Second))
	if m.shown.view.Hand != len(pauses)-1 {
		t.Errorf("after 12 s it shows view %d, not the last", m.shown.view.Hand)
	}
}

func TestNoPauseWhileBehind(t *testing.T) {
	s := New(Options{TimeLimit: time.Hour})
	m := newModel(s.queue, paceFor(time.Hour))
	s.Show(view.View{Pause: view.Linger})
	m.advance(time.Now())
	for hand := range 10 {
		s.Show(view.View{Hand: hand, Behind: true})
	}
	m.advance(time.Now())
	if m.shown.view.Hand != 9 || m.pause != view.NoPause {
		t.Errorf("it shows view %d, with the pause %q", m.shown.view.Hand, m.pause)
	}
}

func TestAScreenThatNobodyWatchesHoldsNothingUp(t *testing.T) {
	s := New(Options{})
	for hand := range 3 * mostQueued {
		s.Show(view.View{Hand: hand, Pause: view.Linger})
	}
	if items := s.queue.items; len(items) > mostQueued || items[len(items)-1].view.Hand != 3*mostQueued-1 {
		t.Errorf("%d views are queued, or the latest is not among them", len(items))
	}
}

// running returns a screen on a pretend terminal, its keyboard, and what Run returns.
func running(ctx context.Context, t *testing.T) (*Screen, io.Writer, <-chan error) {
	keys, keyboard := io.Pipe()
	t.Cleanup(func() { _ = keyboard.Close() })
	s := New(Options{Terminal: []tea.ProgramOption{tea.WithInput(keys), tea.WithOutput(io.Discard), tea.WithWindowSize(80, 24)}})
	done := make(chan error, 1)
	go func() { done <- s.Run(ctx) }()
	return s, keyboard, done
}

func TestRunShowsEverythingBeforeItEnds(t *testing.T) {
	s, keyboard, done := running(t.Context(), t)
	s.Show(view.View{Pause: view.Linger})
	s.End()
	waiting, stop := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer stop()
	s.Wait(waiting)
	if waiting.Err() == nil || len(done) > 0 {
		t.Fatal("the screen did not stay on the end of the hand")
	}
	must(io.WriteString(keyboard, "\r"))
	s.Wait(t.Context())
	if err := <-done; err != nil {
		t.Error(err)
	}
}

func TestCtrlCInterrupts(t *testing.T) {
	_, keyboard, done := running(t.Context(), t)
	must(io.WriteString(keyboard, "\x03"))
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestAQuestionCanBeWithdrawn(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	s, _, done := running(ctx, t)
	f := ginFixture(t, 1)
	// The screen gets only the questions, so that no pause comes before them.
	follower := f.match.Follow(questionsOnly{s})
	f.Room.Seats[0].Observer = follower.Observe
	f.Room.Seats[0].Player = protocol.PlayerFunc(func(ctx context.Context, sees protocol.View, q protocol.Question) (protocol.Move, error) {
		timedOut, cancel := context.WithTimeout(ctx, 20*time.Millisecond)
		defer cancel()
		if _, err := follower.Move(timedOut, sees, q); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		s.Wait(ctx) // it returns only once the question is off the screen
		stop()
		if err := <-done; err != nil {
			t.Error(err)
		}
		return follower.Move(ctx, sees, q)
	})
	report := f.run()
	if last := follower.Last(); report.Verdict != protocol.VerdictComplete || last.Verdict != "Bot 1 wins the match by forfeit." || !last.Out {
		t.Errorf("%s: %+v", report.Verdict, last.Progress)
	}
}

type questionsOnly struct{ *Screen }

func (questionsOnly) Show(view.View) {}
