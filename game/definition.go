package game

import (
	"cmp"
	"context"
	"errors"
	"fmt"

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
	// Open says that Play begins its hands with [protocol.Table.NextHand], so that players
	// can come and go. A hosted table of the game is then open, and it has the option "start".
	// Only a game with WriteTerms must pass that to [protocol.Break] itself.
	Open bool
	// StandIn moves for a player at an open table who is out of time, or leaving. It should
	// risk as little as the rules allow. The default is Bot.
	StandIn protocol.Player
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

// AllOptions returns the option "players", the game's own, and "start" if the game is open.
func (d Definition) AllOptions() []Option {
	least := cmp.Or(d.Players.Min, 2)
	most := cmp.Or(d.Players.Max, max(10, least, d.Players.Default))
	usual := cmp.Or(d.Players.Default, min(max(4, least), most))
	players := Option{Name: "players", Help: "Chairs, yours included.", Min: int64(least), Max: int64(most), Default: int64(usual)}
	options := append([]Option{players}, d.Options...)
	if d.Open {
		start := startOption()
		start.Max = players.Max
		options = append(options, start)
	}
	return options
}

// New returns a new match. The base has the terms that are not the game's, such as
// the group and the time limit. Given has the options that the user set, by name
// and as typed; the others take their defaults. An error names the flag to change.
func (d Definition) New(base protocol.Config, given map[string]string) (Match, error) {
	values, err := d.Values(given)
	if err != nil {
		return Match{}, err
	}
	if d.Open && !base.Open && values["start"] != 0 {
		return Match{}, errors.New("--start is for a hosted table, and here every seat is taken at once: leave it out")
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
	if config.Open && !d.Open {
		return Match{}, fmt.Errorf("%s cannot be played at an open table", d.Name)
	}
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
