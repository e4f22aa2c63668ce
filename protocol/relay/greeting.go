package relay

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"strings"
	"time"
)

// An Operator says who runs a relay, by the server's own account.
type Operator string

// The operators.
const (
	// Host is a [Server] in the process of the table's host.
	Host Operator = "host"
	// Shared is a [Server] that runs by itself.
	Shared Operator = "shared"
	// Foreign is any other NATS server.
	Foreign Operator = "foreign"
)

const (
	namePrefix  = "mentalpoker-relay-"
	dialTimeout = 4 * time.Second
)

func serverName(operator Operator) string {
	return fmt.Sprintf("%sv%d-%s", namePrefix, Version, operator)
}

// A greeting is the line with which a NATS server opens a connection.
type greeting struct {
	Name        string `json:"server_name"`
	JetStream   bool   `json:"jetstream"`
	Cluster     string `json:"cluster"`
	TLSRequired bool   `json:"tls_required"`

	line []byte
	from *url.URL
}

func (g greeting) operator() (Operator, error) {
	for _, operator := range []Operator{Host, Shared} {
		if g.Name == serverName(operator) {
			return operator, nil
		}
	}
	var version int
	if _, err := fmt.Sscanf(g.Name, namePrefix+"v%d", &version); err == nil {
		return "", fmt.Errorf("%w: the relay has version %d, and this program knows version %d", ErrVersion, version, Version)
	}
	return Foreign, nil
}

// greet returns the greeting of the first server to answer. It takes a connection
// of its own, because how to log in depends on what the server is.
func greet(ctx context.Context, urls []*url.URL) (greeting, error) {
	limited, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	type answer struct {
		greeting
		err error
	}
	answers := make(chan answer, len(urls))
	for _, u := range urls {
		go func() {
			conn, g, err := call(limited, u.Host)
			if g.from = u; err == nil {
				_ = conn.Close() // nothing was written
			}
			answers <- answer{g, err}
		}()
	}
	var last answer
	for range urls {
		if last = <-answers; last.err == nil {
			return last.greeting, nil
		}
	}
	if ctx.Err() != nil {
		return greeting{}, ctx.Err()
	}
	if limited.Err() != nil {
		last.err = errors.New("no answer")
	}
	return greeting{}, fmt.Errorf("%w at %s: %w", ErrUnreachable, strings.Join(publicNames(urls), ", "), last.err)
}

// call connects to a server, which says no more after its greeting until it is answered.
func call(ctx context.Context, address string) (_ net.Conn, g greeting, _ error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return nil, g, failed.Err
	} else if err != nil {
		return nil, g, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })()
	g.line, err = bufio.NewReader(io.LimitReader(conn, maxLine)).ReadBytes('\n')
	if info, ok := bytes.CutPrefix(g.line, []byte("INFO ")); err != nil || !ok || json.Unmarshal(info, &g) != nil {
		_ = conn.Close() // nothing was written
		return nil, g, errors.New("what answers there is not a NATS server")
	}
	return conn, g, nil
}
