package screen

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/draw"
	"example.com/mentalpoker/game/gin"
	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

func symbols(faces []int) string {
	var names []string
	for _, face := range faces {
		names = append(names, game.Card(face).Symbol())
	}
	return strings.Join(names, " ")
}

// A user sits at a model with no terminal, and keeps every frame.
type user struct {
	*model
	t      *testing.T
	frames []string
	// next returns a key for the open question, or nothing to leave.
	next func() string
}

func newUser(t *testing.T, board Board) *user {
	u := &user{model: newModel(board, Options{Cards: symbols, Linger: protocol.Forever}), t: t}
	u.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	return u
}

func (u *user) types(keys string) *user {
	script := strings.Fields(keys)
	u.next = func() (key string) {
		if len(script) > 0 {
			key, script = script[0], script[1:]
		}
		return key
	}
	return u
}

func (u *user) look() {
	frame := ansi.Strip(u.render())
	if lines := strings.Split(frame, "\n"); len(lines) > 24 || !u.fits() || slices.ContainsFunc(lines, func(l string) bool { return ansi.StringWidth(l) > 79 }) {
		u.t.Errorf("this does not fit:\n%s", frame)
	}
	u.frames = append(u.frames, frame)
}

func (u *user) observe(view protocol.View, event protocol.Event) {
	u.Update(eventMsg{view, event, make(chan struct{})})
	if _, isStep := event.(protocol.Step); !isStep {
		u.look()
	}
	if u.pause == linger {
		u.press("enter")
	}
}

func (u *user) Move(_ context.Context, view protocol.View, question protocol.Question) (protocol.Move, error) {
	answer := make(chan protocol.Move, 1)
	for u.Update(questionMsg{view, question, answer}); len(answer) == 0; {
		u.look()
		key := u.next()
		if key == "" {
			return nil, protocol.ErrLeave
		}
		u.press(key)
	}
	return <-answer, nil
}

// saw fails unless the texts were on the screen, in that order.
func (u *user) saw(texts ...string) {
	u.t.Helper()
	frames := u.frames
	for _, text := range texts {
		at := slices.IndexFunc(frames, func(frame string) bool { return strings.Contains(frame, text) })
		if at < 0 {
			u.t.Fatalf("never saw %q; the last frame is\n%s", text, u.frames[len(u.frames)-1])
		}
		frames = frames[at:]
	}
}

func (u *user) neverSaw(texts ...string) {
	u.t.Helper()
	for _, frame := range u.frames {
		if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(frame, text) }) {
			u.t.Fatalf("one of %q is in\n%s", texts, frame)
		}
	}
}

// A fixture is a game, with a seat's and a spectator's screens.
type fixture struct {
	protocoltest.Setup
	user, spectator *user
	play            protocol.Game[string]
}

func newFixture[R any](t *testing.T, board func() Board, bot protocol.Player, config protocol.Config, play protocol.Game[R]) *fixture {
	f := &fixture{user: newUser(t, board()), spectator: newUser(t, board())}
	f.Config, f.Seed, f.Auditor = config, t.Name(), f.spectator.observe
	f.Room.Seats = []protocol.Seat{{Name: "Player", Player: f.user, Observer: f.user.observe}}
	for seat := 1; seat < config.Seats; seat++ {
		f.Room.Seats = append(f.Room.Seats, protocol.Seat{Name: fmt.Sprint("Bot ", seat), Player: bot})
	}
	f.play = Introduced(func(ctx context.Context, t *protocol.Table) (string, error) {
		result, err := play(ctx, t)
		return fmt.Sprint(result), err
	})
	return f
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ginFixture(t *testing.T, hands int) *fixture {
	match := gin.Match{Target: gin.UsualTarget, Hands: hands}
	return newFixture(t, Gin, gin.Bot{}, must(match.Config(protocol.Config{Seats: gin.Seats})), match.Play)
}

func holdemFixture(t *testing.T, seats int, rules poker.Rules, bot protocol.Player) *fixture {
	config := must(holdem.Rules(rules).Config(protocol.Config{Seats: seats}))
	return newFixture(t, func() Board { return Holdem(rules) }, bot, config, holdem.Rules(rules).Play)
}

func drawFixture(t *testing.T, seats int, rules poker.Rules, bot protocol.Player) *fixture {
	config := must(draw.Rules(rules).Config(protocol.Config{Seats: seats}))
	return newFixture(t, func() Board { return Draw(rules) }, bot, config, draw.Rules(rules).Play)
}

func (f *fixture) stack(top string) *fixture {
	f.Stack = append(f.Stack, facesOf(must(game.ParseCards(top))...))
	return f
}

func (f *fixture) run() protocol.Report {
	f.user.t.Helper()
	result, err := protocoltest.Run(f.user.t.Context(), f.Setup, f.play)
	if err != nil {
		f.user.t.Fatal(err)
	}
	return result.Audit.Report
}

// caller never folds or raises, always shows, and exchanges all its cards.
var caller = protocol.PlayerFunc(func(_ context.Context, _ protocol.View, question protocol.Question) (protocol.Move, error) {
	switch q := question.(type) {
	case poker.Reveal:
		return q.Show(), nil
	case draw.Discard:
		return q.Move(0, 1, 2, 3, 4), nil
	}
	return poker.Action{Verb: poker.Call}.Move(), nil
})

// shover is the caller in the first hand, and then goes all-in whenever it may.
func shover(ctx context.Context, view protocol.View, question protocol.Question) (protocol.Move, error) {
	if q, ok := question.(poker.Turn); ok && q.CanRaise() && q.State.Hand > 1 {
		return poker.Action{Verb: poker.Raise, To: q.MaxRaise}.Move(), nil
	}
	return caller(ctx, view, question)
}
