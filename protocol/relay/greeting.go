package relay

import (
	"bufio"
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
	Name      string `json:"server_name"`
	JetStream bool   `json:"jetstream"`
	Cluster   string `json:"cluster"`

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
			g, err := readGreeting(limited, u)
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

func readGreeting(ctx context.Context, u *url.URL) (greeting, error) {
	g := greeting{from: u}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", u.Host)
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return g, failed.Err
	} else if err != nil {
		return g, err
	}
	defer func() { _ = conn.Close() }() // nothing was written
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })()
	line, _ := bufio.NewReader(io.LimitReader(conn, 1<<16)).ReadString('\n') // a part of a line fails below
	info, ok := strings.CutPrefix(line, "INFO ")
	if !ok || json.Unmarshal([]byte(info), &g) != nil {
		return g, errors.New("what answers there is not a NATS server")
	}
	return g, nil
}
