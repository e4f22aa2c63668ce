package relay

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"example.com/mentalpoker/protocol"
)

const (
	// openTimeout outlasts an election in a cluster.
	openTimeout = 15 * time.Second
	// foreignMaxAge is all the expiry that a stream can do for itself.
	foreignMaxAge = 30 * 24 * time.Hour
)

// Options are how to reach a relay. All are optional.
type Options struct {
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
	// OnLink is told when the relay stops answering, and when it is back. It is
	// called from within [Log.Next].
	OnLink func(up bool)
	// GiveUp is how long an outage may last before [Log.Next] returns
	// ErrUnreachable. The default is ten minutes.
	GiveUp time.Duration
}

// Create makes the invite's table on its relay, unless it is there already, and
// returns its log. It refuses terms whose messages would not fit the relay.
func Create(ctx context.Context, invite Invite, config protocol.Config, options Options) (*Log, error) {
	config, err := config.Complete()
	if err != nil {
		return nil, err
	}
	if !invite.CanPlay() {
		return nil, ErrWatchOnly
	}
	return open(ctx, invite, options, func(ctx context.Context, l *link) error {
		if err := l.fits(largestMessage(config)); err != nil {
			return fmt.Errorf("a deck of %d on %s is too large: %w", config.Cards, config.Group.Info().Name, err)
		}
		replicas := 1
		if l.conn.ConnectedClusterName() != "" {
			replicas = 3
		}
		body, err := json.Marshal(l.table.config(DefaultLimits().TableBytes, foreignMaxAge, cmp.Or(options.Replicas, replicas)))
		if err == nil {
			_, err = l.request(ctx, opCreate, body)
		}
		return err
	})
}

// Open returns the log of a table that is on its relay, from the first entry.
func Open(ctx context.Context, invite Invite, options Options) (*Log, error) {
	return open(ctx, invite, options, func(context.Context, *link) error { return nil })
}

func open(ctx context.Context, invite Invite, options Options, prepare func(context.Context, *link) error) (*Log, error) {
	k := invite.keys()
	link, err := dial(ctx, k, cmp.Or(options.Servers, invite.Servers()), options)
	if err != nil {
		return nil, err
	}
	l, err := newLog(link, k, invite.CanPlay(), options)
	if err == nil {
		err = persist(ctx, func() error { return prepare(ctx, link) })
	}
	if err == nil {
		err = persist(ctx, func() error { return l.probe(ctx) })
	}
	if err != nil {
		link.conn.Close()
		return nil, err
	}
	l.history = l.last
	return l, nil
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

func dial(ctx context.Context, k keys, servers string, options Options) (*link, error) {
	urls, err := ParseServers(servers)
	if err != nil {
		return nil, err
	}
	greeting, err := greet(ctx, urls)
	if err != nil {
		return nil, err
	}
	l := &link{table: k.table, address: publicNames([]*url.URL{greeting.from})[0]}
	if l.operator, err = greeting.operator(); err != nil {
		return nil, err
	}
	settings := []nats.Option{
		nats.Timeout(dialTimeout), nats.DontRandomize(), nats.MaxReconnects(-1), nats.IgnoreAuthErrorAbort(),
		nats.ReconnectWait(retryInterval), nats.ReconnectJitter(retryInterval, retryInterval),
		nats.PingInterval(2 * pollInterval), nats.MaxPingsOutstanding(3),
		// A message held back over an outage could arrive after its seat has timed out, and still be read.
		nats.ReconnectBufSize(-1),
		nats.ErrorHandler(l.overhear),
	}
	if options.TLS != nil {
		settings = append(settings, nats.Secure(options.TLS.Clone()))
	}
	addresses := []string{greeting.from.String()}
	switch {
	case l.operator != Foreign:
		// Its other addresses may lead to some other machine from here.
		login := newLogin(k)
		l.gate, settings = login.gate(), append(settings, login.options(k.own)...)
	case !greeting.JetStream && greeting.Cluster == "":
		return nil, fmt.Errorf("%w: the NATS server at %s runs without JetStream", ErrDenied, l.address)
	default:
		for _, u := range urls {
			addresses = append(addresses, u.String())
		}
		if options.Credentials != "" {
			settings = append(settings, nats.UserCredentials(options.Credentials))
		}
	}
	if l.conn, err = nats.Connect(strings.Join(unique(addresses), ","), settings...); err != nil {
		return nil, l.refusal(err)
	}
	return l, nil
}

func unique(list []string) (kept []string) {
	for _, item := range list {
		if !slices.Contains(kept, item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// refusal explains a failure to connect to a server that did greet us.
func (l *link) refusal(err error) error {
	denied := errors.Is(err, nats.ErrAuthorization)
	switch {
	case denied && l.operator != Foreign, // where the login itself cannot be wrong
		strings.Contains(strings.ToLower(err.Error()), nats.MAX_CONNECTIONS_ERR):
		return fmt.Errorf("%w: it takes no more connections, for this table or at all", ErrLimit)
	case denied:
		return fmt.Errorf("%w: the NATS server at %s needs other credentials", ErrDenied, l.address)
	}
	return fmt.Errorf("%w at %s: %s", ErrUnreachable, l.address, printable(err.Error()))
}
