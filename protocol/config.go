package protocol

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/ristretto255"
	"example.com/mentalpoker/internal/domain"
	"example.com/mentalpoker/protocol/internal/cards"
	"example.com/mentalpoker/protocol/internal/seats"
	"example.com/mentalpoker/protocol/internal/wire"
)

// The limits of a table.
const (
	MaxSeats = seats.Max
	// MaxCards bounds a deck, and the cards that one operation names.
	MaxCards = cards.Max

	minTimeLimit, maxTimeLimit = 100 * time.Millisecond, 30 * 24 * time.Hour
	minOrderBits               = 160
)

// A Mode says when cheating is found.
type Mode uint8

const (
	// Proved checks a zero-knowledge proof of every step as it is made. Keys and
	// unshown cards stay secret.
	Proved Mode = iota
	// Showdown is the classic scheme, for comparison and research. It reveals
	// every key, and so every card, after each hand, and cannot recover from a dropout.
	Showdown
)

// String returns "proved" or "showdown".
func (m Mode) String() string {
	if m == Showdown {
		return "showdown"
	}
	return "proved"
}

// A Dealing says how the seats take their locks off a card. The zero Dealing is
// Together wherever the log and the mode allow, and otherwise InTurn.
type Dealing uint8

const (
	// Together has all seats do so at one moment, so that none can see a card and then
	// go out to have it drawn again. It needs proved mode, and a log that is a [Holder].
	Together Dealing = iota + 1
	// InTurn is the classic scheme. The last seat sees each card first, and at the
	// price of its seat and its stake can have one drawn again.
	InTurn
)

// String returns "together" or "in-turn", or "default" for the zero Dealing.
func (d Dealing) String() string {
	switch d {
	case Together:
		return "together"
	case InTurn:
		return "in-turn"
	}
	return "default"
}

// Config is the terms of a table, which its first message fixes and every seat
// signs. Only Seats is required.
type Config struct {
	// Seats is from 2 to MaxSeats.
	Seats int
	// Open lets players come and go between hands, for a game that calls [Table.NextHand].
	// Seats is then the number of chairs. The game begins with the host alone, and each
	// newcomer gets a seat number that was never used before.
	Open bool
	// Cards is the size of the largest deck, from 2 to MaxCards. The default is 52.
	Cards int
	// Group defaults to ristretto255.
	Group group.Group
	// Argument proves shuffles. The default is [proof.BayerGroth].
	Argument proof.Argument
	Mode     Mode
	// Dealing is best left zero. It is filled in once the table has a log.
	Dealing Dealing
	// Version is that of the protocol. Leave it zero: a new table then has the latest,
	// and a stored one is followed by the rules of its own. Version 1 deals in turn.
	Version int
	// TimeLimit is how long a seat may be awaited, from 100 ms to 30 days. The
	// default is a minute.
	TimeLimit time.Duration

	// Game, GameVersion and up to 65,535 bytes of Rules tell joiners and auditors
	// which function to run. They must cover all that it depends on: a copy that
	// runs other rules takes honest seats for cheats.
	Game        string
	GameVersion uint32
	Rules       []byte
}

// Complete returns the terms with their defaults filled in, or what is wrong with them.
func (c Config) Complete() (Config, error) {
	c.Cards, c.TimeLimit = cmp.Or(c.Cards, 52), cmp.Or(c.TimeLimit, time.Minute)
	if c.Group == nil {
		c.Group = ristretto255.New()
	}
	if c.Argument == nil {
		c.Argument = proof.BayerGroth{}
	}
	if c.Mode == Showdown || c.Version == 1 {
		c.Dealing = cmp.Or(c.Dealing, InTurn)
	}
	return c, c.check()
}

func (c Config) check() error {
	switch {
	case c.Seats < 2 || c.Seats > MaxSeats:
		return fmt.Errorf("a table has from 2 to %d seats, not %d", MaxSeats, c.Seats)
	case c.Cards < 2 || c.Cards > MaxCards:
		return fmt.Errorf("a deck has from 2 to %d cards, not %d", MaxCards, c.Cards)
	case c.Mode > Showdown:
		return fmt.Errorf("there is no mode %d", c.Mode)
	case c.Version < 0 || c.Version > wire.Version:
		return fmt.Errorf("there is no protocol version %d", c.Version)
	case c.Dealing > InTurn:
		return fmt.Errorf("there is no way of dealing %d", c.Dealing)
	case c.Dealing == Together && (c.Mode == Showdown || c.Version == 1):
		return errors.New("showdown mode and protocol version 1 can deal only in turn")
	case c.Open && c.Version == 1:
		return errors.New("protocol version 1 has no open tables")
	case c.TimeLimit < minTimeLimit || c.TimeLimit > maxTimeLimit:
		return fmt.Errorf("the time limit is from 100 ms to 30 days, not %v", c.TimeLimit)
	case len(c.Rules) > math.MaxUint16:
		return fmt.Errorf("the rules have %d bytes; the limit is %d", len(c.Rules), math.MaxUint16)
	case c.Group.Field().Order().BitLen() < minOrderBits:
		return fmt.Errorf("the group's order has under %d bits, too few for sound proofs", minOrderBits)
	}
	return errors.Join(wire.CheckLabel(c.Group.Info().Name), wire.CheckLabel(c.Argument.Name()), wire.CheckLabel(c.Game))
}

// differsFrom names the first of these complete terms that is not as wanted. A
// version or a dealing that is left zero matches any.
func (c Config) differsFrom(wanted Config) error {
	return cmp.Or(
		sameTerm("game", strconv.Quote(c.Game), strconv.Quote(wanted.Game)),
		sameTerm("game's version", c.GameVersion, wanted.GameVersion),
		sameTerm("mode", c.Mode, wanted.Mode),
		sameTerm("dealing", c.Dealing, cmp.Or(wanted.Dealing, c.Dealing)),
		sameTerm("protocol version", c.Version, cmp.Or(wanted.Version, c.Version)),
		sameTerm("number of seats", c.Seats, wanted.Seats),
		sameTerm("being open to newcomers", c.Open, wanted.Open),
		sameTerm("largest deck", c.Cards, wanted.Cards),
		sameTerm("group", c.Group.Info().Name, wanted.Group.Info().Name),
		sameTerm("shuffle argument", c.Argument.Name(), wanted.Argument.Name()),
		sameTerm("time limit", c.TimeLimit, wanted.TimeLimit),
		sameTerm("hash of the rules", fmt.Sprintf("%x", sha256.Sum256(c.Rules)), fmt.Sprintf("%x", sha256.Sum256(wanted.Rules))),
	)
}

func sameTerm[T comparable](term string, found, wanted T) error {
	if found != wanted {
		return fmt.Errorf("%w: its %s is %v, not %v", ErrTerms, term, found, wanted)
	}
	return nil
}

func (c Config) terms(id [32]byte, host wire.Member) wire.Terms {
	var open uint8
	if c.Open {
		open = 1
	}
	return wire.Terms{
		Open: open, ID: id, Group: c.Group.Info().Name, GroupPrint: fingerprint(c.Group), Argument: c.Argument.Name(),
		Version: uint16(c.Version), Dealing: uint8(c.Dealing),
		Mode: uint8(c.Mode), Seats: uint16(c.Seats), Cards: uint16(c.Cards), TimeLimit: uint64(c.TimeLimit),
		Game: c.Game, GameVersion: c.GameVersion, Rules: c.Rules, Host: host,
	}
}

// fingerprint tells apart two groups of one name, whose users would otherwise
// take each other for cheats.
func fingerprint(g group.Group) [32]byte {
	token := cipher.NewTokens(g, 1).Deck().Elements()
	return domain.Sum(domain.Group, g.Field().Order().Bytes(), g.Generator().Append(nil), token.Append(nil))
}
