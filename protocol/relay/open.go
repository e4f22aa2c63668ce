package relay

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/protocol"
)

const (
	// openTimeout outlasts an election in a cluster.
	openTimeout = 15 * time.Second
	// These are all the limits that a stream can keep for itself, with no gate.
	foreignMaxBytes, foreignMaxAge = 256 << 20, 30 * 24 * time.Hour
)

// Options are how to reach a relay. All are optional.
type Options struct {
	// Dir is a folder in which one player keeps the key to its place, and a copy of
	// the log. A seat that has a [protocol.Store] needs it too: without that key, it
	// cannot write to a [Server] when it resumes.
	Dir string
	// Servers replaces the invite's addresses. It is as for [ParseServers].
	Servers string
	// Credentials is a NATS .creds file, for a foreign server.
	Credentials string
	// TLS, if set, requires TLS with these roots and client certificates. A tls://
	// address alone requires it with the system's roots.
	TLS *tls.Config
	// Replicas is how many copies of a new table a foreign server keeps. The default
	// is three in a cluster.
	Replicas int

	// Known is as for [protocol.Find]. A joiner needs it to check its room at the table.
	Known protocol.Known
	// MaxMessage is for a game whose messages can be more than twice the largest
	// operation on one deck, and over 16 KiB. Every player must give the same.
	MaxMessage int

	// OnLink is told when the relay stops answering, or cannot store this player's
	// entries, as on a full disk, and when it is back. It is called from within [Log.Next].
	OnLink func(up bool)
	// OnLow is told once, from within [Log.Append], when this player has less than a
	// quarter of [Limits.PlaceBytes] left. With none left it will be timed out.
	OnLow func(bytesLeft int64)
	// GiveUp is how long an outage may last before [Log.Next] returns
	// ErrUnreachable. The default is ten minutes.
	GiveUp time.Duration
}

// Create makes the invite's table on its relay, unless it is there already, and
// returns its log. It refuses terms for which the relay has too little room.
func Create(ctx context.Context, invite Invite, config protocol.Config, options Options) (*Log, error) {
	config, err := config.Complete()
	if err != nil {
		return nil, err
	}
	if !invite.CanPlay() {
		return nil, ErrWatchOnly
	}
	options.Known = protocol.Known{Groups: []group.Group{config.Group}, Arguments: []proof.Argument{config.Argument}}
	return open(ctx, invite, options, func(l *link) error { return l.create(ctx, config, options) })
}

// Open returns the log of a table that is on its relay, from the first entry.
func Open(ctx context.Context, invite Invite, options Options) (*Log, error) {
	return open(ctx, invite, options, func(*link) error { return nil })
}

func (l *link) create(ctx context.Context, config protocol.Config, options Options) error {
	if err := l.carries(config, options.MaxMessage); err != nil {
		return err
	}
	if l.operator == Foreign {
		stream := l.table.config()
		stream.MaxBytes, stream.MaxAge, stream.Replicas = foreignMaxBytes, foreignMaxAge, options.Replicas
		if l.conn.ConnectedClusterName() != "" {
			stream.Replicas = cmp.Or(stream.Replicas, 3)
		}
		_, err := l.request(ctx, opCreate, marshal(stream))
		return err
	}
	r, err := l.request(ctx, opAllowance, nil)
	if err != nil {
		return err
	}
	r.Allowance.Layout = cmp.Or(r.Allowance.Layout, layoutFor(config, options.MaxMessage))
	if err = r.Allowance.suits(config, options.MaxMessage); err == nil {
		_, err = l.request(ctx, opCreate, marshal(r.Allowance.Layout))
	}
	return err
}

func open(ctx context.Context, invite Invite, options Options, prepare func(*link) error) (*Log, error) {
	options.Servers = cmp.Or(options.Servers, invite.Servers())
	l := &Log{keys: invite.keys(), canPlay: invite.CanPlay(), options: options}
	place, err := loadPlaceKey(l.path(".place"))
	if err != nil {
		return nil, fmt.Errorf("keeping the key to this seat's place: %w", err)
	}
	if l.link, err = dial(ctx, l.keys, place, options); err != nil {
		return nil, err
	}
	l.onLink, l.giveUp = options.OnLink, cmp.Or(options.GiveUp, 10*time.Minute)
	for _, step := range []func(context.Context) error{func(context.Context) error { return prepare(l.link) }, l.learnAllowance, l.findCopy} {
		if err == nil {
			err = persist(ctx, func() error { return step(ctx) })
		}
	}
	if err == nil {
		err = l.start(ctx, l.copy.length())
	}
	if err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

// path returns "" if this log keeps no files.
func (l *Log) path(extension string) string {
	if l.options.Dir == "" || !l.canPlay {
		return ""
	}
	return filepath.Join(l.options.Dir, string(l.keys.table)+extension)
}

func (l *Log) learnAllowance(ctx context.Context) error {
	if l.link.operator == Foreign || !l.canPlay {
		return nil
	}
	r, err := l.link.request(ctx, opAllowance, nil)
	if err == nil && !r.Allowance.Layout.valid() {
		return ErrNoTable
	}
	// One who has a place may have a stake, and must be let back whatever the limits are now.
	l.link.allowance, l.unvetted = r.Allowance, r.Written == 0
	return err
}

// findCopy keeps a stored copy only if the relay still has its last entry.
func (l *Log) findCopy(ctx context.Context) error {
	path := l.path(".log")
	if path != "" && l.copy == nil {
		l.copy = openCopy(path)
	}
	if l.copy.length() == 0 {
		return nil
	}
	last, err := l.link.get(ctx, l.copy.length())
	if err != nil && !errors.Is(err, errNoEntry) {
		return err
	}
	if !last.Time.Equal(l.copy.latest) {
		l.copy.drop()
		l.copy = openCopy(path)
	}
	return nil
}

// persist repeats a request that gets no answer.
func persist(ctx context.Context, request func() error) error {
	for start := time.Now(); ; {
		err := request()
		if !errors.Is(err, ErrUnreachable) || time.Since(start) > openTimeout {
			return err
		}
		if err := sleep(ctx, retryInterval); err != nil {
			return err
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
