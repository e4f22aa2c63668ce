package protocol

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/catalog"
	"example.com/mentalpoker/protocol/internal/wire"
)

var (
	// ErrFull reports a table whose seats were all taken by others.
	ErrFull = errors.New("the table is full")
	// ErrOccupied reports that the log given to [Host] holds another host's table.
	ErrOccupied = errors.New("the log already holds another table")
	// ErrTerms reports a table whose terms a joiner has not agreed to.
	ErrTerms = errors.New("the table has other terms")
)

// A Lobby is a table that has not begun. Pass it to [Play] or [Watch], once.
type Lobby struct {
	config Config
	chain  *chain
	// agreed says that this participant named the terms, and did not just find them.
	agreed bool
	used   bool
}

// Config returns the table's terms, with defaults filled in.
func (l *Lobby) Config() Config { return l.config }

// OnSeat calls f for each seat that is taken already, and from then on, while
// [Play] or [Watch] runs, as each of the others is.
func (l *Lobby) OnSeat(f func(seat int, name string)) {
	l.chain.onSeat = f
	for seat, member := range l.chain.roster {
		f(seat, member.Name)
	}
}

// Host prepares a new table, which [Play] will open from seat 0.
func Host(log Log, config Config) (*Lobby, error) {
	config, err := config.Complete()
	if err != nil {
		return nil, err
	}
	return &Lobby{config: config, chain: &chain{log: log, limit: config.TimeLimit, seat: Spectator}, agreed: true}, nil
}

// Join waits for the table that [Host] opens with the same terms, for [Play] or
// [Watch]. If the log's table differs in any of them, it returns ErrTerms.
func Join(ctx context.Context, log Log, config Config) (*Lobby, error) {
	config, err := config.Complete()
	if err != nil {
		return nil, err
	}
	lobby, err := Find(ctx, log, Known{[]group.Group{config.Group}, []proof.Argument{config.Argument}})
	if unknown, ok := errors.AsType[unknownError](err); ok {
		return nil, fmt.Errorf("%w: %w", ErrTerms, unknown.error)
	} else if err != nil {
		return nil, err
	}
	if err := lobby.config.differsFrom(config); err != nil {
		return nil, err
	}
	lobby.agreed = true
	return lobby, nil
}

// Known lists what a table may use besides the built-in groups and argument.
type Known struct {
	Groups    []group.Group
	Arguments []proof.Argument
}

// An unknownError is a group or an argument that is neither built in nor [Known].
type unknownError struct{ error }

func (e unknownError) Error() string {
	return e.error.Error() + "; a program can list it in protocol.Known"
}

func (e unknownError) Unwrap() error { return e.error }

// Find is [Join] on whatever terms the host chose. The caller must read them from
// [Lobby.Config], and run the game that they name.
func Find(ctx context.Context, log Log, known Known) (*Lobby, error) {
	c := &chain{log: log, seat: Spectator}
	for {
		m, err := c.read(ctx, time.Second)
		if err != nil && !errors.Is(err, ErrQuiet) {
			return nil, err
		}
		terms, err := parseCreate(&m, nil)
		if errors.Is(err, wire.ErrNotTerms) {
			continue
		} else if err != nil {
			return nil, err
		}
		config, err := known.resolve(terms)
		if err != nil {
			return nil, fmt.Errorf("cannot follow this table: %w", err)
		}
		c.limit = config.TimeLimit
		return &Lobby{config: config, chain: c}, c.admit(&m, terms.Host)
	}
}

func parseCreate(m *wire.Message, own []byte) (wire.Terms, error) {
	if m.Kind != wire.Create || m.Seat != 0 || m.Head != (wire.Head{}) {
		return wire.Terms{}, wire.ErrNotTerms
	}
	terms, err := wire.ParseTerms(m.Body)
	if err == nil && !m.Verify(terms.Host.Key, own) {
		err = wire.ErrNotTerms
	}
	return terms, err
}

func (k Known) resolve(terms wire.Terms) (config Config, err error) {
	config = Config{
		Seats: int(terms.Seats), Cards: int(terms.Cards), Mode: Mode(terms.Mode), TimeLimit: time.Duration(terms.TimeLimit),
		Game: terms.Game, GameVersion: terms.GameVersion, Rules: slices.Clone(terms.Rules),
	}
	if i := slices.IndexFunc(k.Groups, func(g group.Group) bool { return g.Info().Name == terms.Group }); i >= 0 {
		config.Group = k.Groups[i]
	} else if config.Group, err = catalog.Lookup(terms.Group); err != nil {
		return config, unknownError{err}
	}
	if fingerprint(config.Group) != terms.GroupPrint {
		return config, fmt.Errorf("the host has another group of the name %q", terms.Group)
	}
	arguments := append(slices.Clip(k.Arguments), proof.BayerGroth{})
	i := slices.IndexFunc(arguments, func(a proof.Argument) bool { return a.Name() == terms.Argument })
	if i < 0 {
		return config, unknownError{fmt.Errorf("unknown shuffle argument %q", terms.Argument)}
	}
	config.Argument = arguments[i]
	return config, config.check()
}
