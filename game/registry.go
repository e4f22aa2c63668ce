package game

import (
	"errors"
	"fmt"
	"slices"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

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
		}
		if err := d.check(); err != nil {
			return fmt.Errorf("%s: %w", d.Name, err)
		}
	}
	return nil
}

func (d Definition) check() error {
	players := d.AllOptions()[0]
	switch {
	case (d.WriteTerms == nil) != (d.ReadTerms == nil):
		return errors.New("it needs both WriteTerms and ReadTerms, or neither")
	case players.Min < 2 || players.Max > protocol.MaxSeats:
		return fmt.Errorf("a table has from 2 to %d seats", protocol.MaxSeats)
	case !players.allows(players.Default):
		return errors.New("its default number of players is outside its range")
	case slices.Contains(d.Deck, "") || slices.Contains(d.Deck, view.Hidden):
		return fmt.Errorf("its deck cannot have a card named %q, or one with no name", view.Hidden)
	}
	return checkOptions(d.AllOptions())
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
