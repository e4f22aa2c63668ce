// Package bench measures groups, shuffle arguments and games, built in or a user's
// own, by playing real tables through package protocol.
//
// List the cases, most easily with a [Sweep], pass them to [Run], and give the
// result to package report. docs/bench.md describes the methods.
package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/catalog"
	"example.com/mentalpoker/internal/cputime"
	"example.com/mentalpoker/protocol"
)

const (
	defaultPlayers = 6
	defaultDeck    = 52
	defaultRuns    = 21
	defaultBudget  = 50 * time.Second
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
}

func (c Case) config() (protocol.Config, error) {
	if c.Mode != protocol.Showdown {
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

func (c Case) proved() bool { return c.Mode == protocol.Proved }

// A Plan says what to measure, and for how long. Only Cases is required.
type Plan struct {
	Cases []Case
	// Streets gives the reference deal a flop, turn and river. Otherwise its board
	// comes in the same messages as the private cards, as in [game.Deal].
	Streets bool
	// Network, if not nil, adds the times of each phase on that modelled network.
	Network *Network
	// Runs is the most times that anything is measured. The default is 21.
	Runs int
	// Budget is the elapsed time to aim for, by default 50 s. Slow cases get fewer
	// runs to meet it, but everything gets one, however long that takes, and at least
	// a fifth of the budget then goes on repeats.
	Budget time.Duration
	// Progress, if not nil, is told the fraction done and the work in hand. It is
	// called often, never concurrently, and while no clock is running.
	Progress func(fraction float64, doing string)
}

// Check returns what [Run] would refuse in the plan, and measures nothing.
func (p Plan) Check() error {
	_, err := p.subjects()
	return err
}

func (p Plan) subjects() (subjects []*subject, err error) {
	switch {
	case len(p.Cases) == 0:
		return nil, errors.New("there is nothing to measure")
	case p.Runs < 0 || p.Budget < 0:
		return nil, errors.New("neither the number of runs nor the budget can be negative")
	case p.Network != nil && (p.Network.Latency < 0 || p.Network.Bandwidth < 0):
		return nil, errors.New("neither latency nor bandwidth can be negative")
	}
	seen := map[string]bool{}
	for _, c := range p.Cases {
		config, err := c.config()
		if err != nil {
			return nil, err
		}
		s := &subject{config: config, script: referenceDeal(streetsOf(p.Streets)), network: p.Network}
		if c.Game != nil {
			s.script = c.Game.script
		}
		if seen[s.String()] {
			return nil, fmt.Errorf("%s is listed twice", s)
		}
		seen[s.String()], subjects = true, append(subjects, s)
	}
	return subjects, nil
}

// Run measures the plan. If ctx ends or a case fails, it returns the error
// together with a report of all that it had measured by then.
//
// It limits the whole process to one core meanwhile, and reads the process's CPU
// time and allocations, so nothing else in the program should be running.
func Run(ctx context.Context, plan Plan) (Report, error) {
	subjects, err := plan.subjects()
	if err != nil {
		return Report{}, err
	}
	defer cputime.UseCores(1)()
	s := scheduler{runs: cmp.Or(plan.Runs, defaultRuns), budget: cmp.Or(plan.Budget, defaultBudget), progress: plan.Progress}
	for _, subject := range subjects {
		s.tasks = append(s.tasks, subject.tasks()...)
	}
	err = s.run(ctx)

	report := Report{Machine: thisMachine(), Streets: plan.Streets, Network: plan.Network, Partial: err != nil}
	for _, subject := range subjects {
		if subject.begun() {
			report.Results = append(report.Results, subject.result())
		}
	}
	return report, err
}
