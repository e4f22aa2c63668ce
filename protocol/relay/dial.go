package relay

import (
	"context"
	"crypto/ed25519"
	"crypto/tls"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"
)

func dial(ctx context.Context, k keys, place ed25519.PrivateKey, options Options) (*link, error) {
	urls, err := ParseServers(options.Servers)
	if err != nil {
		return nil, err
	}
	greeting, err := greet(ctx, urls)
	if err != nil {
		return nil, err
	}
	l := &link{login: newLogin(k, place), table: k.table, address: publicNames([]*url.URL{greeting.from})[0]}
	if l.operator, err = greeting.operator(); err != nil {
		return nil, err
	}
	if options.TLS == nil && slices.ContainsFunc(urls, func(u *url.URL) bool { return u.Scheme == "tls" }) {
		options.TLS = &tls.Config{}
	}
	settings := []nats.Option{
		nats.Timeout(dialTimeout), nats.DontRandomize(), nats.MaxReconnects(-1), nats.IgnoreAuthErrorAbort(),
		nats.ReconnectWait(retryInterval), nats.ReconnectJitter(retryInterval, retryInterval),
		nats.PingInterval(2 * pollInterval), nats.MaxPingsOutstanding(3),
		// A message held back over an outage could arrive after its seat has timed out, and still be read.
		nats.ReconnectBufSize(-1),
		nats.ErrorHandler(l.overhear), nats.SetCustomDialer(transport{options.TLS}), nats.SkipHostLookup(),
		// A greeting is not authenticated, so it must not send us to other machines.
		nats.IgnoreDiscoveredServers(),
	}
	addresses := []string{greeting.from.String()}
	switch {
	case l.operator != Foreign:
		// Its other addresses may lead to some other machine from here.
		settings = append(settings, l.login.options(k.own, place)...)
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
