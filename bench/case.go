package bench

import (
	"cmp"
	"errors"
	"fmt"

	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/catalog"
	"example.com/mentalpoker/protocol"
)

const (
	defaultPlayers = 6
	defaultDeck    = 52
)

// A Case is one table to measure. Zero fields are the reference deal (two cards a
// seat, and a board of five), ristretto255, Bayer–Groth, 6 players and 52 cards.
type Case struct {
	Game          *Game
	Group         group.Group
	Argument      proof.Argument
	Mode          protocol.Mode
	Players, Deck int
	// Dealing is by default together, but in turn in showdown mode, which has no other.
	Dealing protocol.Dealing
	// Dropout has the last seat leave before the flop, so that the others must recover
	// the cards that bear its lock. It needs the reference deal and proved mode.
	Dropout bool
}

func (c Case) proved() bool     { return c.Mode == protocol.Proved }
func (c Case) canDropOut() bool { return c.proved() && c.Game == nil }

func (c Case) config() (protocol.Config, error) {
	if c.Dropout && !c.canDropOut() {
		return protocol.Config{}, errors.New("a dropout can be measured only in the reference deal, in proved mode")
	}
	if c.proved() {
		c.Dealing = cmp.Or(c.Dealing, protocol.Together)
	}
	config := protocol.Config{
		Group: c.Group, Argument: c.Argument, Mode: c.Mode, Dealing: c.Dealing,
		Seats: cmp.Or(c.Players, defaultPlayers), Cards: cmp.Or(c.Deck, defaultDeck),
	}
	if c.Game == nil {
		return game.Deal{Cards: holeCards, Board: boardCards, Hands: 1}.Config(config)
	}
	if config.Game = c.Game.name; config.Game == "" || config.Game == game.DealName {
		return config, fmt.Errorf("a game needs a name, other than %q", game.DealName)
	}
	return config.Complete()
}

// A Sweep lists values to combine. No groups means all in the catalog, and any
// other empty list means the default.
type Sweep struct {
	Games          []*Game
	Groups         []group.Group
	Arguments      []proof.Argument
	Modes          []protocol.Mode
	Players, Decks []int
	// Dealings apply to proved mode. Showdown mode is measured once, in turn.
	Dealings []protocol.Dealing
	// Dropout measures each case that can have a dropout both without one and with one.
	Dropout bool
}

// Cases returns every combination, with the groups varying fastest.
func (s Sweep) Cases() []Case {
	if len(s.Groups) == 0 {
		s.Groups = catalog.All()
	}
	cases := vary([]Case{{}}, s.Games, func(c *Case, g *Game) { c.Game = g })
	cases = vary(cases, s.Modes, func(c *Case, mode protocol.Mode) { c.Mode = mode })
	cases = vary(cases, s.Players, func(c *Case, players int) { c.Players = players })
	cases = vary(cases, s.Decks, func(c *Case, deck int) { c.Deck = deck })
	cases = varyWhere(cases, Case.proved, s.Dealings, func(c *Case, d protocol.Dealing) { c.Dealing = d })
	if s.Dropout {
		cases = varyWhere(cases, Case.canDropOut, []bool{false, true}, func(c *Case, dropout bool) { c.Dropout = dropout })
	}
	cases = vary(cases, s.Arguments, func(c *Case, a proof.Argument) { c.Argument = a })
	return vary(cases, s.Groups, func(c *Case, g group.Group) { c.Group = g })
}

func vary[T any](cases []Case, values []T, set func(*Case, T)) (varied []Case) {
	if len(values) == 0 {
		return cases
	}
	for _, c := range cases {
		for _, value := range values {
			set(&c, value)
			varied = append(varied, c)
		}
	}
	return varied
}

// varyWhere is vary for the cases that the values apply to. It keeps the others as they are.
func varyWhere[T any](cases []Case, applies func(Case) bool, values []T, set func(*Case, T)) (varied []Case) {
	for _, c := range cases {
		if applies(c) {
			varied = append(varied, vary([]Case{c}, values, set)...)
		} else {
			varied = append(varied, c)
		}
	}
	return varied
}
