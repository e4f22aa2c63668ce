package relay

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"
)

const (
	startTimeout = time.Minute
	loggingIn    = 256
	// returnTime is long enough for clients that are waiting out an outage to be back.
	returnTime = 2 * time.Second
)

var (
	// ErrBusy reports a folder that another [Server] is using.
	ErrBusy = errors.New("another relay is using this folder")
	// ErrListen reports an address that a [Server] cannot listen on.
	ErrListen = errors.New("cannot listen")
)

// ServerOptions describe a [Server]. Only Dir is required.
type ServerOptions struct {
	// Dir holds the tables, which outlast a restart.
	Dir string
	// Listen is HOST:PORT, where port 0 is any free one. The default is 127.0.0.1:0.
	Listen string
	// TLS, if set, is required of every client.
	TLS *tls.Config
	// Hosted tells clients that the relay is run by the table's host.
	Hosted bool
	Limits Limits
	// Warn is told of trouble, such as a failing disk, from any goroutine.
	Warn func(message string)
}

// A Server is an embedded NATS server for tables and nothing else. Anyone who can
// reach it may create a table. Only holders of that table's invites can read it,
// only players can add to it, each within [Limits] of its own, and nobody can change
// or remove what it holds. An entry is on disk before it is acknowledged or delivered.
type Server struct {
	nats    *server.Server
	gate    *gate
	lock    *flock.Flock
	started time.Time
}

// Start returns once the server is accepting clients.
func Start(options ServerOptions) (*Server, error) {
	if options.Dir == "" {
		return nil, errors.New("a relay needs a folder for its tables: ServerOptions.Dir is required")
	}
	limits, err := options.Limits.complete()
	if err != nil {
		return nil, err
	}
	settings, err := options.settings(limits)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(options.Dir, 0o700); err != nil {
		return nil, err
	}
	if options.Warn == nil {
		options.Warn = func(string) {}
	}
	s := &Server{gate: newGate(limits, options.Warn), lock: flock.New(filepath.Join(options.Dir, "lock"))}
	if locked, err := s.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("%s: %w", options.Dir, ErrBusy)
	}
	settings.CustomClientAuthentication = s.gate
	if s.nats, err = server.NewServer(settings); err != nil {
		return nil, errors.Join(err, s.lock.Unlock())
	}
	if err := s.start(options.Warn); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (o ServerOptions) settings(limits Limits) (*server.Options, error) {
	host, portText, err := net.SplitHostPort(cmp.Or(o.Listen, "127.0.0.1:0"))
	port, badPort := strconv.ParseUint(portText, 10, 16)
	if err != nil || badPort != nil {
		return nil, fmt.Errorf("%w: %q is not HOST:PORT, such as 0.0.0.0:7352", ErrListen, o.Listen)
	}
	operator := Shared
	if o.Hosted {
		operator = Host
	}
	return &server.Options{
		ServerName: serverName(operator), Host: host, Port: cmp.Or(int(port), server.RANDOM_PORT), NoSigs: true,
		TLSConfig: o.TLS, TLSTimeout: dialTimeout.Seconds(), AlwaysEnableNonce: true, AuthTimeout: 2 * dialTimeout.Seconds(),
		// The gate counts those that have logged in, and can tell the rest why they may not.
		// Each session has a second connection, in this process.
		MaxConn: 2*(limits.Places+limits.Watchers+maxCallers) + loggingIn, MaxSubs: 4, MaxPayload: int32(limits.Payload),
		PingInterval: 10 * time.Second,
		// The limits on places bound the store.
		JetStream: true, StoreDir: o.Dir, SyncAlways: true, JetStreamMaxStore: math.MaxInt64 / 2, DisableJetStreamBanner: true,
	}, nil
}

func (s *Server) start(warn func(string)) error {
	log := &serverLog{warn: warn, unwritable: s.gate.unwritable, fatal: make(chan error, 1)}
	s.nats.SetLogger(log, false, false)
	s.nats.Start()
	for start := time.Now(); !s.nats.ReadyForConnections(50 * time.Millisecond); {
		select {
		case err := <-log.fatal:
			return err
		default:
		}
		if time.Since(start) > startTimeout {
			return errors.New("the relay did not start")
		}
	}
	s.started = time.Now()
	return s.gate.open(s.nats)
}

// Addr returns where the server listens.
func (s *Server) Addr() *net.TCPAddr { return s.nats.Addr().(*net.TCPAddr) }

// Usage counts what a [Server] has at one time.
type Usage struct{ Tables, Connections int }

// Usage returns the present counts.
func (s *Server) Usage() Usage {
	usage, _ := s.gate.usage()
	return usage
}

// Drain waits until that many places have called [Log.Done] and every client has
// gone, or until ctx ends. So a player who has just crashed can return for the end.
func (s *Server) Drain(ctx context.Context, places int) error {
	for {
		usage, done := s.gate.usage()
		if done >= places && usage.Connections == 0 && (!s.gate.restored || time.Since(s.started) > returnTime) {
			return nil
		}
		if err := sleep(ctx, 20*time.Millisecond); err != nil {
			return err
		}
	}
}

// Close stops the server. Its tables stay in its folder.
func (s *Server) Close() error {
	s.gate.close()
	s.nats.Shutdown()
	s.nats.WaitForShutdown()
	return s.lock.Unlock()
}
