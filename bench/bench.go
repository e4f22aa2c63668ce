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
	"slices"
	"time"

	"example.com/mentalpoker/internal/cputime"
)

const (
	defaultRuns   = 21
	defaultBudget = 50 * time.Second
)

// A Plan says what to measure, and for how long. Only Cases is required.
type Plan struct {
	Cases []Case
	// Streets gives the reference deal a flop, turn and river. Otherwise its board
	// comes in the same messages as the private cards, as in game.Deal. A case with a
	// dropout implies it.
	Streets bool
	// Network, if not nil, adds the times of each phase on that modelled network.
	Network *Network
	// Networks are any further ones. The same runs are replayed on each.
	Networks []Network
	// Relay, if not nil, also times each case over a real relay, on each network.
	// Package loopback has one.
	Relay Relay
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

func (p Plan) networks() []Network {
	if p.Network == nil {
		return p.Networks
	}
	return append([]Network{*p.Network}, p.Networks...)
}

func (p Plan) streets() bool {
	return p.Streets || slices.ContainsFunc(p.Cases, func(c Case) bool { return c.Dropout })
}

func (p Plan) subjects() (subjects []*subject, err error) {
	networks, streets := p.networks(), streetsOf(p.streets())
	switch {
	case len(p.Cases) == 0:
		return nil, errors.New("there is nothing to measure")
	case p.Runs < 0 || p.Budget < 0:
		return nil, errors.New("neither the number of runs nor the budget can be negative")
	case p.Relay != nil && len(networks) == 0:
		return nil, errors.New("a relay needs a network to be measured on")
	}
	if err := checkNetworks(networks); err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, c := range p.Cases {
		config, err := c.config()
		if err != nil {
			return nil, err
		}
		s := &subject{config: config, dropout: c.Dropout, script: referenceDeal(streets, c.Dropout), relay: p.Relay}
		for _, n := range networks {
			s.networks = append(s.networks, &networkRuns{network: n})
		}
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

	report := Report{Machine: thisMachine(), Streets: plan.streets(), Networks: plan.networks(), Partial: err != nil}
	if len(report.Networks) > 0 {
		report.Network = &report.Networks[0]
	}
	for _, subject := range subjects {
		if subject.begun() {
			report.Results = append(report.Results, subject.result())
		}
	}
	return report, err
}
