package protocol

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/catalog"
	"example.com/mentalpoker/internal/scout"
	"example.com/mentalpoker/protocol/internal/chain"
	"example.com/mentalpoker/protocol/internal/wire"
)

var (
	// ErrFull reports a table whose seats were all taken by others.
	ErrFull = chain.ErrFull
	// ErrOccupied reports that the log given to [Host] holds another host's table.
	ErrOccupied = errors.New("the log already holds another table")
	// ErrTerms reports a table whose terms a joiner has not agreed to.
	ErrTerms = errors.New("the table has other terms")
)

// A Lobby is a table that has not begun. Pass it to [Play] or [Watch], once.
type Lobby struct {
	config Config
	// named is the terms as this participant gave them, or nil if it just found them.
	named *Config

	link  *link
	chain *chain.Participant
	used  bool
}

func newLobby(log Log) *Lobby {
	l := &Lobby{link: &link{log: log}}
	l.chain = chain.NewParticipant(l.link)
	if scouted, ok := log.(scout.Log); ok {
		l.chain.Role = scouted.Role()
	}
	return l
}

// Config returns the table's terms, with defaults filled in.
func (l *Lobby) Config() Config { return l.config }

// OnSeat calls f for each seat that is taken already, and from then on, while
// [Play] or [Watch] runs, as each of the others is.
func (l *Lobby) OnSeat(f func(seat int, name string)) {
	l.chain.OnSeat = f
	for seat, member := range l.chain.Roster() {
		f(seat, member.Name)
	}
}

// OnChat has f called with each line of chat as it is read. The game never sees chat,
// and f may be called while this seat's [Player] is deciding, on another goroutine.
func (l *Lobby) OnChat(f func(seat int, text string)) { l.chain.OnChat = f }

// OnSilence has f called when a spectator, or a seat that is out, has heard nothing for
// the table's time limit. If that goes on, the run ends with ErrStalled.
func (l *Lobby) OnSilence(f func(time.Duration)) { l.chain.OnSilence = f }

// adopt makes these the table's terms, and returns the chain's part of them.
func (l *Lobby) adopt(config Config) chain.Terms {
	l.config = config
	l.link.idleWait = max(config.TimeLimit/2, time.Second)
	return chain.Terms{Version: config.Version, Seats: config.Seats, Open: config.Open, Limit: config.TimeLimit}
}

// Host prepares a new table, which [Play] will open from seat 0.
func Host(log Log, config Config) (*Lobby, error) {
	named, err := config.Complete()
	if err != nil {
		return nil, err
	}
	l := newLobby(log)
	l.named = &named

	config, usual := named, InTurn
	if l.link.holds() {
		usual = Together
	}
	config.Version, config.Dealing = cmp.Or(config.Version, wire.Version), cmp.Or(config.Dealing, usual)
	l.chain.Terms = l.adopt(config)
	return l, nil
}

// ownTerms returns what a host signs to create its table.
func (l *Lobby) ownTerms(host wire.Member) []byte {
	return l.config.terms(l.chain.Signer().SecretBytes(wire.Head{}, "table id"), host).Encode()
}

// adoptOwn is given the terms that a host finds in its log. They must be its own, but
// may be from a run of an earlier version, whose rules the table then keeps.
func (l *Lobby) adoptOwn(terms wire.Terms) (chain.Terms, error) {
	config, err := knownIn(l.config).resolve(terms)
	if err != nil || config.differsFrom(*l.named) != nil || !terms.Host.Key.Equal(l.chain.Signer().Public()) {
		return chain.Terms{}, ErrOccupied
	}
	return l.adopt(config), nil
}

// Join waits for the table that [Host] opens with the same terms, for [Play] or
// [Watch]. If the log's table differs in any of them, it returns ErrTerms.
func Join(ctx context.Context, log Log, config Config) (*Lobby, error) {
	named, err := config.Complete()
	if err != nil {
		return nil, err
	}
	lobby, err := Find(ctx, log, knownIn(named))
	if unknown, ok := errors.AsType[unknownError](err); ok {
		return nil, fmt.Errorf("%w: %w", ErrTerms, unknown.error)
	} else if err != nil {
		return nil, err
	}
	if err := lobby.config.differsFrom(named); err != nil {
		return nil, err
	}
	lobby.named = &named
	return lobby, nil
}

// Known lists what a table may use besides the built-in groups and argument.
type Known struct {
	Groups    []group.Group
	Arguments []proof.Argument
}

func knownIn(config Config) Known {
	return Known{[]group.Group{config.Group}, []proof.Argument{config.Argument}}
}

// An unknownError is a group or an argument that is neither built in nor [Known].
type unknownError struct{ error }

func (e unknownError) Error() string {
	return e.error.Error() + "; a program can list it in protocol.Known"
}

func (e unknownError) Unwrap() error { return e.error }

// Find is [Join] on whatever terms the host chose. The caller must read them from
// [Lobby.Config], decide whether they are acceptable, and run the game that they name.
func Find(ctx context.Context, log Log, known Known) (*Lobby, error) {
	l := newLobby(log)
	err := l.chain.FindTerms(ctx, func(terms wire.Terms) (chain.Terms, error) {
		config, err := known.resolve(terms)
		if err != nil {
			return chain.Terms{}, fmt.Errorf("cannot follow this table: %w", err)
		}
		return l.adopt(config), nil
	})
	if err != nil {
		return nil, err
	}
	return l, nil
}

func (k Known) resolve(terms wire.Terms) (Config, error) {
	config := Config{
		Version: int(terms.Version), Mode: Mode(terms.Mode), Dealing: Dealing(terms.Dealing), Open: terms.Open == 1,
		Seats: int(terms.Seats), Cards: int(terms.Cards), TimeLimit: time.Duration(terms.TimeLimit),
		Game: terms.Game, GameVersion: terms.GameVersion, Rules: slices.Clone(terms.Rules),
	}
	if config.Version == 1 {
		config.Dealing = InTurn
	}
	if config.Dealing == 0 {
		return config, errors.New("its terms do not say how it deals")
	}
	var err error
	config.Group, err = k.group(terms.Group)
	if err != nil {
		return config, err
	}
	if fingerprint(config.Group) != terms.GroupPrint {
		return config, fmt.Errorf("the host has another group of the name %q", terms.Group)
	}
	config.Argument, err = k.argument(terms.Argument)
	if err != nil {
		return config, err
	}
	return config, config.check()
}

func (k Known) group(name string) (group.Group, error) {
	for _, g := range k.Groups {
		if g.Info().Name == name {
			return g, nil
		}
	}
	g, err := catalog.Lookup(name)
	if err != nil {
		return nil, unknownError{err}
	}
	return g, nil
}

func (k Known) argument(name string) (proof.Argument, error) {
	for _, argument := range append(slices.Clip(k.Arguments), proof.BayerGroth{}) {
		if argument.Name() == name {
			return argument, nil
		}
	}
	return nil, unknownError{fmt.Errorf("unknown shuffle argument %q", name)}
}
