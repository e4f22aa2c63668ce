package terminal

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/draw"
	"example.com/mentalpoker/game/gin"
	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/protocoltest"
)

// A user sits at a model with no terminal, and keeps every frame. It is a display.
type user struct {
	*model
	t        *testing.T
	follower *view.Follower
	frames   []string
	// beats counts the pauses before other seats' turns.
	beats int
	// next returns a key for the open question, or nothing to leave.
	next func() string
}

func newUser(t *testing.T) *user {
	u := &user{model: newModel(newQueue(), paceFor(0)), t: t}
	u.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	return u
}

func (u *user) types(keys string) {
	script := strings.Fields(keys)
	u.next = func() (key string) {
		if len(script) > 0 {
			key, script = script[0], script[1:]
		}
		return key
	}
}

func (u *user) verdict() string { return u.follower.Last().Verdict }

func (u *user) look() {
	frame := ansi.Strip(u.render())
	lines := strings.Split(frame, "\n")
	if len(lines) > 24 || strings.HasPrefix(frame, "The table needs") || slices.ContainsFunc(lines, func(l string) bool { return ansi.StringWidth(l) > 79 }) {
		u.t.Errorf("this does not fit:\n%s", frame)
	}
	u.frames = append(u.frames, frame)
}

// Show looks at a view, and then ends its pause with the key for that.
func (u *user) Show(v view.View) {
	u.show(&item{view: v}, time.Now())
	u.look()
	switch u.pause {
	case view.Linger:
		u.press("enter")
	case view.Beat:
		u.beats++
		u.press("space")
	default:
	}
}

func (u *user) Ask(_ context.Context, v view.View) (view.Answer, error) {
	asked := &item{view: v, arrived: time.Now(), answer: make(chan view.Answer, 1)}
	u.show(asked, asked.arrived)
	for len(asked.answer) == 0 {
		u.look()
		key := u.next()
		if key == "" {
			u.form = nil
			return view.Answer{}, protocol.ErrLeave
		}
		u.press(key)
	}
	return <-asked.answer, nil
}

// saw fails unless the texts were on the screen, in that order.
func (u *user) saw(texts ...string) {
	u.t.Helper()
	frames := u.frames
	for _, text := range texts {
		at := slices.IndexFunc(frames, func(frame string) bool { return strings.Contains(frame, text) })
		if at < 0 {
			u.t.Fatalf("never saw %q after\n%s\nand the last frame is\n%s", text, frames[0], u.frames[len(u.frames)-1])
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

// A fixture is a match, with a seat's and a spectator's screens.
type fixture struct {
	protocoltest.Setup
	match           game.Match
	user, spectator *user
}

// newFixture takes the game's options as names and values in turn. A nil bot is the game's own.
func newFixture(t *testing.T, definition game.Definition, base protocol.Config, bot protocol.Player, options ...any) *fixture {
	given := map[string]string{}
	for i := 0; i < len(options); i += 2 {
		given[fmt.Sprint(options[i])] = fmt.Sprint(options[i+1])
	}
	f := &fixture{match: must(definition.New(base, given)), user: newUser(t), spectator: newUser(t)}
	if bot == nil {
		bot = f.match.Bot
	}
	f.user.follower, f.spectator.follower = f.match.Follow(f.user), f.match.Follow(f.spectator)
	f.Config, f.Seed, f.Auditor = f.match.Config, t.Name(), f.spectator.follower.Observe
	f.Room.Seats = []protocol.Seat{{Name: "Player", Player: f.user.follower, Observer: f.user.follower.Observe}}
	for seat := 1; seat < f.Config.Seats; seat++ {
		f.Room.Seats = append(f.Room.Seats, protocol.Seat{Name: fmt.Sprint("Bot ", seat), Player: bot})
	}
	return f
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ginFixture(t *testing.T, hands int) *fixture {
	return newFixture(t, gin.Definition(), protocol.Config{}, nil, "hands", hands)
}

func holdemFixture(t *testing.T, seats int, stack poker.Chips, hands int, bot protocol.Player) *fixture {
	return newFixture(t, holdem.Definition(), protocol.Config{}, bot, "players", seats, "stack", stack, "hands", hands)
}

func drawFixture(t *testing.T, seats, hands int, bot protocol.Player) *fixture {
	return newFixture(t, draw.Definition(), protocol.Config{}, bot, "players", seats, "hands", hands)
}

func (f *fixture) stack(top string) *fixture {
	var faces []int
	for _, card := range must(game.ParseCards(top)) {
		faces = append(faces, int(card))
	}
	f.Stack = append(f.Stack, faces)
	return f
}

func (f *fixture) run() protocol.Report {
	f.user.t.Helper()
	result, err := protocoltest.Run(f.user.t.Context(), f.Setup, f.match.Play)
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
func shover(ctx context.Context, sees protocol.View, question protocol.Question) (protocol.Move, error) {
	if q, ok := question.(poker.Turn); ok && q.CanRaise() && q.State.Hand > 1 {
		return poker.Action{Verb: poker.Raise, To: q.MaxRaise}.Move(), nil
	}
	return caller(ctx, sees, question)
}
