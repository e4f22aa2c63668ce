package relay

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay/internal/frame"
)

// Options are how to reach a relay. All are optional.
type Options struct {
	// Dir is a folder in which one player keeps the key by which the relay knows its
	// seat, and a copy of the log. A seat that has a [protocol.Store] needs it too:
	// without that key, it cannot write when it resumes.
	Dir string
	// Storage takes the place of Dir.
	Storage Storage

	// Servers replaces the invite's addresses. It is as for [ParseServers].
	Servers string
	// Token lets [Create] make a table on a relay that asks for one.
	Token string
	// TLS, if set, requires TLS with these roots and client certificates. A tls://
	// address alone requires it with the system's roots. A browser uses its own.
	TLS *tls.Config
	// Dial replaces the network, except in a browser.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Now replaces the clock by which the log sees that this process was suspended.
	Now func() time.Time

	// Known is as for [protocol.Find]. A joiner needs it to check its room at the table.
	Known protocol.Known
	// MaxMessage is for a game whose messages can be more than twice the largest
	// operation on one deck, and over 16 KiB. Every player must give the same.
	MaxMessage int

	// OnLink is told when the relay stops answering, or cannot store this player's
	// entries, as on a full disk, and when it is back. It is called from within [Open],
	// [Create] and [Log.Next].
	OnLink func(up bool)
	// OnLow is told once, from within [Log.Append] or [Log.Deposit], when this player has
	// less than a quarter of its quota left. See also [Log.NearlyFull].
	OnLow func(bytesLeft int64)
	// GiveUp is how long an outage may last before [Log.Next] returns ErrUnreachable.
	// The default is ten minutes.
	GiveUp time.Duration
}

// Create makes the invite's table on its relay, unless it is there already, and returns
// its log. It refuses terms for which the relay has too little room. It adds the
// relay's key to the invite, and to every copy of it in this process.
func Create(ctx context.Context, invite Invite, config protocol.Config, options Options) (*Log, error) {
	config, err := config.Complete()
	if err != nil {
		return nil, err
	}
	if !invite.CanPlay() {
		return nil, ErrWatchOnly
	}
	options.Known = protocol.Known{Groups: []group.Group{config.Group}, Arguments: []proof.Argument{config.Argument}}
	return open(ctx, invite, &config, options)
}

// Open returns the log of a table that is on its relay, from the first entry. If the
// relay does not answer, a newcomer gets ErrUnreachable within seconds. A player whose
// storage shows that it is in the middle of a match waits, as for a lost connection.
func Open(ctx context.Context, invite Invite, options Options) (*Log, error) {
	return open(ctx, invite, nil, options)
}

func open(ctx context.Context, invite Invite, create *protocol.Config, options Options) (*Log, error) {
	options.GiveUp = cmp.Or(options.GiveUp, 10*time.Minute)
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Storage == nil && options.Dir != "" {
		options.Storage = Folder(options.Dir)
	}
	if !invite.CanPlay() {
		options.Storage = nil
	}
	addresses, err := ParseServers(cmp.Or(options.Servers, invite.Servers()))
	if err != nil {
		return nil, err
	}
	// If one address asks for TLS, none may do without it.
	if options.TLS == nil && strings.Contains(strings.Join(addresses, ","), "tls://") {
		options.TLS = &tls.Config{}
	}
	l := &Log{keys: invite.keys(), canPlay: invite.CanPlay(), options: options}
	stored, err := l.loadSeatKey()
	if err != nil {
		return nil, err
	}
	l.dialer = newDialer(invite, l.seatKey.Seed[:], addresses, create, options)
	first, err := l.connect(ctx, stored && !l.seatKey.Done)
	if err != nil {
		return nil, err
	}
	// The key is stored before it can take a place, and only once the relay has answered,
	// so that trying a dead address does not make a newcomer count as returning.
	if options.Storage != nil && !stored {
		if err := options.Storage.Save(l.keyName(), l.seatKey.encode()); err != nil {
			first.close()
			return nil, fmt.Errorf("keeping this seat's key to the relay: %w", err)
		}
	}
	if options.Storage != nil {
		l.copy = openCopy(options.Storage, l.copyName())
	}
	if create != nil && invite.version > 1 {
		invite.pin.Store(new(pinOf(first.welcome.Key)))
	}
	// One who has a place may have a stake, and must be let back whatever the limits are now.
	l.unchecked = l.canPlay && !first.welcome.HasPlace
	l.first, l.link = first, startLink(l.dialer, first, options.Now)
	return l, nil
}

// The names are those of version 1, so that its folders open.
func (l *Log) keyName() string  { return l.keys.table + ".place" }
func (l *Log) copyName() string { return l.keys.table + ".log" }

// loadSeatKey reports whether the key was stored. Otherwise it makes one.
func (l *Log) loadSeatKey() (found bool, err error) {
	var stored []byte
	if l.options.Storage != nil {
		stored, err = l.options.Storage.Load(l.keyName())
	}
	if err != nil {
		return false, fmt.Errorf("reading this seat's key to the relay: %w", err)
	}
	if stored == nil {
		rand.Read(l.seatKey.Seed[:])
		return false, nil
	}
	key, ok := parseSeatKey(stored)
	if !ok {
		name := l.keyName()
		if folder, onDisk := l.options.Storage.(Folder); onDisk {
			name = folder.path(name)
		}
		return false, fmt.Errorf("%s: %w", name, ErrKeyFile)
	}
	l.seatKey = key
	return true, nil
}

// connect makes the first connection.
func (l *Log) connect(ctx context.Context, returning bool) (*connection, error) {
	// This outlasts an election in the cluster of a relay that does answer.
	const electionTime = 15 * time.Second
	start := time.Now()
	for attempt := 0; ; attempt++ {
		c, err := l.dialer.connect(ctx)
		if err == nil {
			l.tell(true)
			return c, nil
		}
		var patience time.Duration
		if returning {
			patience = l.options.GiveUp
		} else if l.dialer.answered {
			patience = min(electionTime, l.options.GiveUp)
		}
		if !errors.Is(err, ErrUnreachable) || time.Since(start) >= patience {
			return nil, err
		}
		l.tell(false)
		if err := pause(ctx, retryDelay(attempt)); err != nil {
			return nil, err
		}
	}
}

func newDialer(invite Invite, seed []byte, addresses []string, create *protocol.Config, options Options) *dialer {
	d := &dialer{
		keys: invite.keys(), seat: ed25519.NewKeyFromSeed(seed), pin: *invite.pin.Load(),
		addresses: addresses, create: create, options: options, favourite: -1,
	}
	var run [8]byte
	rand.Read(run[:])
	d.request = frame.Request{
		Version: uint8(invite.version), Run: binary.BigEndian.Uint64(run[:]),
		Player: [32]byte(d.keys.player), Watcher: [32]byte(d.keys.watcher), Seat: [32]byte(d.seat.Public().(ed25519.PublicKey)),
	}
	return d
}
