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
)

// A Lobby is a table that has not begun. Pass it to [Play] or [Watch], once.
type Lobby struct {
	config Config
	chain  *chain
	used   bool
}

// Config returns the table's terms, with defaults filled in. A joiner should
// check them, the mode above all, before it takes a seat.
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
	return &Lobby{config: config, chain: &chain{log: log, limit: config.TimeLimit, seat: Spectator}}, nil
}

// Known lists what a table may use besides the built-in groups and argument.
type Known struct {
	Groups    []group.Group
	Arguments []proof.Argument
}

// Known returns the group and argument of complete terms, for [Find].
func (c Config) Known() Known {
	return Known{[]group.Group{c.Group}, []proof.Argument{c.Argument}}
}

// Find waits for a log's first message, and returns the table that it opens.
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
		return config, err
	}
	if fingerprint(config.Group) != terms.GroupPrint {
		return config, fmt.Errorf("the host has another group of the name %q", terms.Group)
	}
	arguments := append(slices.Clip(k.Arguments), proof.BayerGroth{})
	i := slices.IndexFunc(arguments, func(a proof.Argument) bool { return a.Name() == terms.Argument })
	if i < 0 {
		return config, fmt.Errorf("unknown shuffle argument %q", terms.Argument)
	}
	config.Argument = arguments[i]
	return config, config.check()
}

// admit gives the next seat to the sender of a verified Create or Join.
func (c *chain) admit(m *wire.Message, member wire.Member) error {
	if c.roster = append(c.roster, member); c.onSeat != nil {
		c.onSeat(m.Seat, member.Name)
	}
	return c.advance(m)
}

// gather reads the log until every seat is taken, and takes one if this
// participant has a signer. Whoever loses the race for a seat tries the next.
func (l *Lobby) gather(ctx context.Context, seat Seat) error {
	c := l.chain
	for offeredAt := -1; ; {
		if c.me != nil && c.seat == Spectator {
			c.seat = c.seatOf(c.me.public())
		}
		if c.height == l.config.Seats {
			if c.me != nil && c.seat == Spectator {
				return ErrFull
			}
			return nil
		}
		wants := c.me != nil && c.seat == Spectator && !c.me.behind(c.height) && (c.height == 0 || c.height >= seat.After)
		wait := c.patience()
		if wants && offeredAt != c.height {
			wait = 0
		}
		m, err := c.read(ctx, wait)
		quiet := errors.Is(err, ErrQuiet)
		if quiet {
			err = nil
		} else if err == nil {
			err = l.consider(&m)
		}
		if err == nil && wants && (quiet || offeredAt == c.height && c.overdue()) {
			offeredAt, err = c.height, l.offer(ctx, seat.Name)
		}
		if err != nil {
			return err
		}
	}
}

// seatOf returns Spectator for a key that has no seat.
func (c *chain) seatOf(key []byte) int {
	return slices.IndexFunc(c.roster, func(m wire.Member) bool { return slices.Equal(m.Key, key) })
}

func (l *Lobby) offer(ctx context.Context, name string) error {
	c := l.chain
	member := wire.Member{Key: c.me.public(), Name: name}
	if c.height > 0 {
		return c.sayOnce(ctx, wire.Join, c.height, member.Encode())
	}
	return c.sayOnce(ctx, wire.Create, 0, l.ownTerms(member).Encode())
}

func (l *Lobby) ownTerms(host wire.Member) wire.Terms {
	return l.config.terms(l.chain.me.secretBytes(wire.Head{}, "table id", 0), host)
}

// consider admits the sender of m if it is due the next seat.
func (l *Lobby) consider(m *wire.Message) error {
	c := l.chain
	if c.height == 0 { // only a host begins without the first message
		terms, err := parseCreate(m, c.own())
		if errors.Is(err, wire.ErrNotTerms) {
			return nil
		}
		if err != nil || !slices.Equal(m.Body, l.ownTerms(wire.Member{Key: c.me.public(), Name: terms.Host.Name}).Encode()) {
			return ErrOccupied
		}
		return c.admit(m, terms.Host)
	}
	if m.Kind != wire.Join || m.Head != c.head || m.Seat != c.height {
		return nil
	}
	if member, err := wire.ParseMember(m.Body); err == nil && c.seatOf(member.Key) < 0 && m.Verify(member.Key, c.own()) {
		return c.admit(m, member)
	}
	return nil
}
