package screen

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
)

// atFirstQuestion calls check while a gin table waits for the user, who then leaves.
func atFirstQuestion(t *testing.T, check func(*user)) {
	t.Helper()
	f, asked := ginFixture(t, 1), false
	f.user.next = func() string {
		check(f.user)
		asked = true
		return ""
	}
	if f.run(); !asked {
		t.Error("the user was never asked")
	}
}

func TestASmallTerminalTakesNoMoves(t *testing.T) {
	atFirstQuestion(t, func(u *user) {
		for _, size := range []tea.WindowSizeMsg{{Width: 60, Height: 24}, {Width: 80, Height: 18}, {Width: 1, Height: 1}, {}} {
			u.Update(size)
			if u.press("t"); u.answer == nil || !strings.Contains(strings.Join(strings.Fields(u.render()), ""), "Enlargeit") {
				t.Errorf("at %v:\n%s", size, u.render())
			}
		}
		u.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
		if u.Update(tea.KeyPressMsg{Code: 't', Text: "T"}); u.answer != nil {
			t.Error("the key was ignored at full size")
		}
	})
}

func TestLeavingIsConfirmed(t *testing.T) {
	atFirstQuestion(t, func(u *user) {
		if u.press("y") != nil || u.press("q") != nil || !strings.Contains(u.render(), "Leave the table?") {
			t.Errorf("after q:\n%s", u.render())
		}
		if u.press("t") != nil || u.leaving || u.answer == nil {
			t.Error("another key must only call off the leaving")
		}
		if u.press("q"); u.press("y") == nil {
			t.Error("y did not leave")
		}
	})
}

func TestSpaceHurriesUntilTheUserIsNeeded(t *testing.T) {
	f := holdemFixture(t, 6, poker.Standard(1000, 1), caller)
	f.user.Beat = time.Hour
	beats := 0
	f.Room.Seats[0].Observer = func(view protocol.View, event protocol.Event) {
		if f.user.observe(view, event); f.user.pause == beat {
			beats++
			// A timer from an earlier pause must not end this one.
			if f.user.Update(resumeMsg(make(chan struct{}))); f.user.paused == nil {
				t.Error("a stale timer resumed the table")
			}
			f.user.press("space")
		}
	}
	f.user.types("c f f")
	f.run()
	f.user.saw("Waiting for Bot 2…", "[Space] hurry", "Your turn.")
	if beats != 3 {
		t.Errorf("%d beats, want one before the first move and one after each", beats)
	}
}

// running returns a screen on a pretend terminal, and a function that closes it.
func running(t *testing.T, board Board) (*Screen, func() error) {
	s := New(board, Options{Cards: symbols}, tea.WithInput(nil), tea.WithOutput(io.Discard), tea.WithWindowSize(80, 24))
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- s.Run(ctx) }()
	return s, func() error {
		cancel()
		return <-done
	}
}

func TestAQuestionCanBeWithdrawn(t *testing.T) {
	f := ginFixture(t, 1)
	s, stop := running(t, Gin())
	f.Room.Seats[0].Observer = s.Observe
	f.Room.Seats[0].Player = protocol.PlayerFunc(func(ctx context.Context, view protocol.View, q protocol.Question) (protocol.Move, error) {
		timedOut, cancel := context.WithCancel(ctx)
		cancel()
		if _, err := s.Move(timedOut, view, q); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		if err := stop(); err != nil || s.model.answer != nil {
			t.Errorf("the question is still open, or %v", err)
		}
		return s.Move(ctx, view, q)
	})
	if report := f.run(); report.Verdict != protocol.VerdictComplete || s.Verdict() != "Bot 1 wins the match by forfeit." {
		t.Errorf("%s: %q", report.Verdict, s.Verdict())
	}
}

func TestTheWrongBoardLeavesWithAnError(t *testing.T) {
	f := ginFixture(t, 1)
	s, stop := running(t, Holdem(poker.Standard(1000, 1)))
	f.Room.Seats[0] = protocol.Seat{Player: s, Observer: s.Observe}
	if report := f.run(); !errors.Is(stop(), errUnknownQuestion) || len(report.Out) != 1 || report.Out[0].Cause != protocol.Left {
		t.Errorf("out: %v", report.Out)
	}
}

func TestAlertStaysUntilWithdrawn(t *testing.T) {
	atFirstQuestion(t, func(u *user) {
		for _, text := range []string{"Reconnecting", ""} {
			if u.Update(alertMsg(text)); strings.Contains(u.render(), "Reconnecting") != (text != "") {
				t.Errorf("after %q:\n%s", text, u.render())
			}
		}
	})
}

func TestNoPauseWhileBehind(t *testing.T) {
	f := holdemFixture(t, 6, poker.Standard(1000, 1), caller)
	f.user.Beat, f.user.Linger, f.user.Behind = time.Hour, time.Hour, func() bool { return true }
	f.Room.Seats[0].Observer = func(view protocol.View, event protocol.Event) {
		if f.user.observe(view, event); f.user.paused != nil {
			t.Errorf("it pauses at %v", event)
		}
	}
	f.user.types("c f f")
	f.run()
}
