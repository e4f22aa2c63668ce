// Package server is a relay: an HTTP server that orders and stores the encrypted logs
// of tables, for the clients of package relay.
//
// Only holders of a table's invites can read it. Only players can add to it, each within
// [Limits] of its own, and nobody can change or remove what it holds. An entry is stored
// before it is acknowledged or delivered. docs/relay.md is the operator's manual.
package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"time"

	"example.com/mentalpoker/protocol/relay/internal/frame"
	"example.com/mentalpoker/protocol/relay/server/internal/store"
)

var (
	// ErrBusy reports a folder that another [Server] is using.
	ErrBusy = store.ErrBusy
	// ErrListen reports an address that a [Server] cannot listen on.
	ErrListen = errors.New("cannot listen")
	// ErrNATS reports a NATS server that a [Server] cannot use.
	ErrNATS = errors.New("cannot use the NATS server")
)

// NATS describes a NATS server or cluster with JetStream. Its fields are URL (addresses
// separated by commas, with any USER:PASSWORD@), Credentials (a .creds file), TLS, and
// Replicas (by default three in a cluster).
type NATS = store.NATS

// Options describe a [Server]. Only one of Dir and NATS.URL is required.
type Options struct {
	// Dir holds the tables, which outlast a restart.
	Dir string
	// NATS holds them instead, and can be shared by several relays.
	NATS NATS

	// Listen is HOST:PORT, where port 0 is any free one. The default is 127.0.0.1:0.
	Listen string
	// TLS, if set, is required of every client.
	TLS *tls.Config
	// Proxies are reverse proxies that put a client's address at the end of
	// X-Forwarded-For. One on this machine need not be listed.
	Proxies []netip.Prefix
	// Page, if set, serves every path but the relay's own two.
	Page http.Handler

	// Hosted tells clients that the relay is run by the table's host.
	Hosted bool
	// Token, if set, is needed to make a table. Joining one needs only its invite.
	Token  string
	Limits Limits
	// Warn is told of trouble, such as a failing disk, from any goroutine.
	Warn func(message string)
}

// storage is what a relay needs of a [store.Store], which documents these methods.
type storage interface {
	Tables(ctx context.Context) ([]string, error)
	Create(ctx context.Context, table string, settings store.Settings) error
	Describe(ctx context.Context, table string) (store.Settings, uint64, error)
	Delete(ctx context.Context, table string) error

	Append(ctx context.Context, table string, after uint64, r store.Record) error
	Get(ctx context.Context, table string, number uint64) (store.Record, error)
	Follow(table string, hear func(store.Record)) (stop func(), err error)

	SaveNote(ctx context.Context, name string, data []byte) error
	Note(ctx context.Context, name string) ([]byte, time.Time, error)
	Notes(ctx context.Context, pattern string) ([]string, error)
	DeleteNotes(ctx context.Context, pattern string) error

	Payload() int
	Check(ctx context.Context) error
	Close() error
}

// A Server is a running relay.
type Server struct {
	options Options
	limits  Limits
	store   storage
	started time.Time
	// restored says that there were tables at the start.
	restored bool
	// listener and http are nil unless [Start] made the server.
	listener net.Listener
	http     *http.Server

	ctx     context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup
	close   func() error
	// creating is a turn, which is held while tables are counted and one is added.
	creating chan struct{}
	// farewells has a token for each connection that is open only for its client to read a refusal.
	farewells chan struct{}

	// mu guards these, and all that changes in their tables, connections and addresses.
	// It is never held while the store or the network works.
	mu        sync.Mutex
	tables    map[string]*table
	addresses map[netip.Prefix]*address
	// callers are in the order in which they came.
	callers []caller
	// warned holds the warnings that are given only once.
	warned map[string]bool
}

// New returns a relay that does not listen, for a program to serve as an [http.Handler].
func New(options Options) (*Server, error) {
	if options.Warn == nil {
		options.Warn = func(string) {}
	}
	limits, err := options.Limits.complete()
	if err != nil {
		return nil, err
	}
	var tables *store.Store
	switch {
	case options.NATS.URL != "":
		tables, err = store.Connect(context.Background(), options.NATS, options.Warn)
		if err != nil {
			err = fmt.Errorf("%w: %w", ErrNATS, err)
		}
	case options.Dir != "":
		tables, err = store.Embed(context.Background(), options.Dir, options.Warn)
	default:
		err = errors.New("a relay needs somewhere to keep its tables: Options.Dir or Options.NATS is required")
	}
	if err != nil {
		return nil, err
	}
	return newServer(options, limits, tables)
}

func newServer(options Options, limits Limits, tables storage) (*Server, error) {
	s := &Server{
		options: options, limits: limits, store: tables,
		creating: make(chan struct{}, 1), farewells: make(chan struct{}, maxFarewells),
		tables: map[string]*table{}, addresses: map[netip.Prefix]*address{}, warned: map[string]bool{},
	}
	s.ctx, s.stop = context.WithCancel(context.Background())
	s.close = sync.OnceValue(s.shutDown)
	if !s.shared() {
		if err := s.checkTables(); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	s.started = time.Now()
	s.workers.Go(s.sweepRegularly)
	return s, nil
}

// shared reports whether other relays may be using the same store.
func (s *Server) shared() bool { return s.options.NATS.URL != "" }

// Start returns a relay that is accepting clients.
func Start(options Options) (*Server, error) {
	address := cmp.Or(options.Listen, "127.0.0.1:0")
	_, port, _ := net.SplitHostPort(address) // a failure leaves no port
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, fmt.Errorf("%w: %q is not HOST:PORT, such as 0.0.0.0:7352", ErrListen, address)
	}
	s, err := New(options)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", address)
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		err = failed.Err
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%w on %s: %w", ErrListen, address, err), s.Close())
	}
	s.serve(listener)
	return s, nil
}

func (s *Server) serve(listener net.Listener) {
	s.listener = listener
	if s.options.TLS != nil {
		listener = tls.NewListener(listener, s.options.TLS)
	}
	s.http = &http.Server{
		Handler: s, ConnState: s.trackSocket, ReadTimeout: loginTime, IdleTimeout: loginTime, MaxHeaderBytes: 16 << 10,
		// Its log is of clients' faults, with which anyone could fill the operator's screen.
		ErrorLog: log.New(io.Discard, "", 0),
	}
	s.workers.Go(func() {
		if err := s.http.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			s.options.Warn("it has stopped listening: " + err.Error())
		}
	})
}

// ServeHTTP takes clients at /ws and reports on /healthz whether the store works. It
// looks only at the end of a path, so a proxy need not strip the beginning.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.HasSuffix(r.URL.Path, frame.Path) {
		s.serveSocket(w, r)
		return
	}
	s.mu.Lock()
	from := s.address(s.clientOf(r))
	s.mu.Unlock()
	if from.spend(r.Context(), writeCost) != nil {
		return // the client has gone
	}
	switch {
	case strings.HasSuffix(r.URL.Path, "/healthz"):
		s.serveHealth(w, r)
	case s.options.Page != nil:
		s.options.Page.ServeHTTP(metered{w, r.Context(), from}, r)
	default:
		http.Error(w, "This is a mentalpoker relay. Join a table here with its invite.", http.StatusNotFound)
	}
}

func (s *Server) serveHealth(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if s.store.Check(r.Context()) != nil {
		http.Error(w, "the store does not answer, or cannot be written", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

// Addr returns where a server that [Start] made listens.
func (s *Server) Addr() *net.TCPAddr { return s.listener.Addr().(*net.TCPAddr) }

// Usage counts what a [Server] has at one time.
type Usage struct{ Tables, Connections int }

// Usage returns the present counts. Tables is zero if the store does not answer.
func (s *Server) Usage() Usage {
	tables, _ := s.store.Tables(s.ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	usage := Usage{Tables: len(tables)}
	for _, t := range s.tables {
		usage.Connections += len(t.connections)
	}
	return usage
}

// Drain waits until that many players have said that they are done and every client has
// gone, or until ctx ends. So a player who has just crashed can return for the end.
func (s *Server) Drain(ctx context.Context, players int) error {
	// This is long enough for clients that are waiting out an outage to be back.
	const returnTime = 2 * time.Second
	for {
		if s.Usage().Connections == 0 && (!s.restored || time.Since(s.started) > returnTime) {
			if done, _ := s.store.Notes(ctx, doneNote("*", "*")); len(done) >= players {
				return nil
			}
		}
		if err := pause(ctx, 20*time.Millisecond); err != nil {
			return err
		}
	}
}

// Close stops the server. Its tables stay where they are stored.
func (s *Server) Close() error { return s.close() }

func (s *Server) shutDown() (err error) {
	s.mu.Lock()
	s.stop()
	s.mu.Unlock()
	if s.http != nil {
		err = s.http.Close()
	}
	s.workers.Wait()
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	s.unloadUnused(ctx)
	return errors.Join(err, s.store.Close())
}

// warnOnce keeps each message for ever, so clients must not be able to cause many different ones.
func (s *Server) warnOnce(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	s.mu.Lock()
	repeated := s.warned[message]
	s.warned[message] = true
	s.mu.Unlock()
	if !repeated {
		s.options.Warn(message)
	}
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// signal wakes whoever waits on a channel with room for one, now or next.
func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
