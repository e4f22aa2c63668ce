package game

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// A Definition is all that a program needs to offer a game. Only Name and Play are
// required, and [Define] sets both.
type Definition struct {
	// Name is the game's name on the command line and in a table's terms.
	Name string
	// Title is its name on a screen. The default is Name.
	Title string
	// Version must change with anything that makes an old log read differently.
	Version uint32
	// Players is how many seats a table may have.
	Players Players
	// Deck says what is printed on each card, in a few characters. The default is
	// the standard 52.
	Deck []view.Card
	// Options are what a host may choose. They become part of the table's terms.
	Options []Option

	// Play is the rules. It reads an option with [Option.At].
	Play protocol.Game[any]
	// Bot plays any seat, so it must be safe for concurrent use. The default makes
	// random legal moves.
	Bot protocol.Player
	// View returns a new narrator for one participant. The default is [view.Default].
	View func(protocol.Config) view.Narrator

	// WriteTerms and ReadTerms are for a game that keeps its rules in a form of its
	// own. WriteTerms adds the name, version and rules to base, given the value of
	// every option. ReadTerms checks terms that came from a peer, and words them.
	WriteTerms func(base protocol.Config, values Values) (protocol.Config, error)
	ReadTerms  func(protocol.Config) (summary string, err error)

	// WatchOnly says that the game's tables can be watched and audited, but are not
	// offered for play.
	WatchOnly bool
}

// Players is the range of a game's seats. By default it is from 2 to 10, and a
// table has 4, or as near to that as the range allows.
type Players struct{ Min, Max, Default int }

// Define returns the definition of a game with these rules and options.
func Define[R any](name string, play protocol.Game[R], options ...Option) Definition {
	return Definition{Name: name, Options: options, Play: func(ctx context.Context, t *protocol.Table) (any, error) {
		return play(ctx, t)
	}}
}

// AllOptions returns the option "players", followed by the game's own.
func (d Definition) AllOptions() []Option {
	least := cmp.Or(d.Players.Min, 2)
	most := cmp.Or(d.Players.Max, max(10, least, d.Players.Default))
	usual := cmp.Or(d.Players.Default, min(max(4, least), most))
	players := Option{Name: "players", Help: "Seats, yours included.", Min: int64(least), Max: int64(most), Default: int64(usual)}
	return append([]Option{players}, d.Options...)
}

// New returns a new match. The base has the terms that are not the game's, such as
// the group and the time limit. Given has the options that the user set, by name
// and as typed; the others take their defaults. An error names the flag to change.
func (d Definition) New(base protocol.Config, given map[string]string) (Match, error) {
	values, err := d.values(given)
	if err != nil {
		return Match{}, err
	}
	base.Seats = int(values["players"])
	delete(values, "players")
	write := d.WriteTerms
	if write == nil {
		write = d.writeOptions
	}
	config, err := write(base, values)
	if err != nil {
		return Match{}, err
	}
	return d.Match(config)
}

// Match returns the match that a table's terms describe, if they are sound.
func (d Definition) Match(config protocol.Config) (Match, error) {
	read := d.ReadTerms
	if read == nil {
		read = d.readOptions
	}
	rules, err := read(config)
	if err != nil {
		return Match{}, err
	}
	m := Match{Config: config, Rules: rules, Bot: d.Bot, definition: d}
	if m.Bot == nil {
		m.Bot = view.Bot(m.deck())
	}
	return m, nil
}

// A Match is a game with its terms settled.
type Match struct {
	// Config is the terms of its table.
	Config protocol.Config
	// Rules words the terms that are the game's, as in "stacks of 1000, blinds 5/10".
	Rules string
	// Bot can play any number of its seats at once.
	Bot protocol.Player

	definition Definition
}

// String names the game and words its rules.
func (m Match) String() string { return m.Config.Game + ", " + m.Rules }

// Definition returns the game of which this is a match.
func (m Match) Definition() Definition { return m.definition }

// Play is the [protocol.Game]. It tells the result as a last event, [view.Ended].
func (m Match) Play(ctx context.Context, t *protocol.Table) (any, error) {
	result, err := m.definition.Play(ctx, t)
	if err == nil {
		t.Tell(view.Ended{Result: result})
	} else if protocol.FromLog(err) {
		t.Tell(view.Ended{Result: "the game cannot go on: " + err.Error()})
	}
	return result, err
}

// Follow returns the observer and player of one participant, which give the
// display its views.
func (m Match) Follow(display view.Display) *view.Follower {
	var narrator view.Narrator = &view.Default{Title: m.definition.Title}
	if m.definition.View != nil {
		narrator = m.definition.View(m.Config)
	}
	return view.Follow(narrator, m.deck(), display)
}

// deck returns what is printed on the cards. With none, they are called by number.
func (m Match) deck() []view.Card {
	if m.definition.Deck == nil && m.Config.Cards == len(Standard()) {
		return view.CardsOf(Standard())
	}
	return m.definition.Deck
}

// ErrUnknown reports a table whose game is not in a [Registry].
var ErrUnknown = errors.New("whose rules this program does not have")

// A Registry is the games that a program offers.
type Registry []Definition

// Check says what is wrong with the definitions, if anything.
func (r Registry) Check() error {
	for i, d := range r {
		switch {
		case d.Name == "" || d.Play == nil:
			return fmt.Errorf("game %d needs a Name and a Play function: make it with game.Define", i+1)
		case slices.ContainsFunc(r[:i], func(other Definition) bool { return other.Name == d.Name }):
			return fmt.Errorf("two games are named %q", d.Name)
		case (d.WriteTerms == nil) != (d.ReadTerms == nil):
			return fmt.Errorf("%s needs both WriteTerms and ReadTerms, or neither", d.Name)
		}
		if err := checkOptions(d.AllOptions()); err != nil {
			return fmt.Errorf("%s: %w", d.Name, err)
		}
	}
	return nil
}

// Playable returns the games that are offered for play.
func (r Registry) Playable() Registry {
	return slices.DeleteFunc(slices.Clone(r), func(d Definition) bool { return d.WatchOnly })
}

// Lookup returns the game of that name.
func (r Registry) Lookup(name string) (Definition, bool) {
	i := slices.IndexFunc(r, func(d Definition) bool { return d.Name == name })
	if i < 0 {
		return Definition{}, false
	}
	return r[i], true
}

// Find returns the match that a table's terms describe.
func (r Registry) Find(config protocol.Config) (Match, error) {
	d, found := r.Lookup(config.Game)
	if !found {
		return Match{}, fmt.Errorf("the table plays %q, %w: use a program that offers that game", config.Game, ErrUnknown)
	}
	return d.Match(config)
}
