// Package store keeps a relay's tables in NATS JetStream, either embedded or on a
// server or cluster that several relays share. No other package speaks NATS.
//
// A table is one stream of records. What changes about a table without being part of
// its log, such as when it was last played at, is in notes, which have a stream of
// their own. Nothing needs a consumer, so a new leader loses nothing.
package store

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"example.com/mentalpoker/protocol/relay/internal/frame"
)

// Any other error leaves the outcome of a request unknown.
var (
	// ErrNoTable reports a table that is not there.
	ErrNoTable = errors.New("no such table")
	// ErrMissing reports a record or note that is not there.
	ErrMissing = errors.New("not stored")
	// ErrDamaged reports stored data that this package did not write.
	ErrDamaged = errors.New("it is damaged")
	// ErrConflict reports that a table's last record is not the one that the writer expected.
	ErrConflict = errors.New("the table has a newer record")
	// ErrFull reports a limit that the operator of the NATS server has set.
	ErrFull = errors.New("its store is full")
	// ErrDisk reports a disk that has failed a write.
	ErrDisk = errors.New("its disk has failed a write")
)

const (
	// A cluster that is choosing a leader may never answer, so a request waits only
	// briefly and is then made again. A disk that is busy is worth a longer wait.
	clusterTimeout, diskTimeout = 3 * time.Second, time.Minute
	// headerRoom is for a record's headers, and what a deposit has before its envelope.
	headerRoom = 1024
)

// A Store is safe for concurrent use.
type Store struct {
	conn     *nats.Conn
	streams  jetstream.JetStream
	timeout  time.Duration
	replicas int
	embedded *embedded // nil on a NATS server

	mu sync.Mutex
	// handles holds the streams that are in use, by name.
	handles map[string]jetstream.Stream
}

// NATS describes a NATS server or cluster with JetStream.
type NATS struct {
	// URL is one or more addresses, separated by commas, with any USER:PASSWORD@.
	URL string
	// Credentials is a .creds file.
	Credentials string
	// TLS, if set, requires TLS with these roots and client certificates.
	TLS *tls.Config
	// Replicas is how many copies of a new table are kept. The default is three in a
	// cluster that can keep that many, and otherwise one.
	Replicas int
}

// Connect returns a store on a NATS server or cluster.
func Connect(ctx context.Context, options NATS, warn func(string)) (*Store, error) {
	settings := []nats.Option{
		nats.Name("mentalpoker relay"), nats.Timeout(clusterTimeout), nats.IgnoreAuthErrorAbort(),
		nats.PingInterval(2 * time.Second), nats.MaxPingsOutstanding(3),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { warn("NATS: " + err.Error()) }),
	}
	if options.Credentials != "" {
		settings = append(settings, nats.UserCredentials(options.Credentials))
	}
	if options.TLS != nil {
		settings = append(settings, nats.Secure(options.TLS))
	}
	s := &Store{timeout: clusterTimeout, replicas: options.Replicas}
	if err := s.open(ctx, options.URL, settings...); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Store) open(ctx context.Context, addresses string, settings ...nats.Option) (err error) {
	// Nothing is held back over an outage: the relay reads on, and decides again.
	settings = append(settings, nats.MaxReconnects(-1), nats.ReconnectWait(200*time.Millisecond), nats.ReconnectBufSize(-1))
	s.conn, err = nats.Connect(addresses, settings...)
	if _, malformed := errors.AsType[*url.Error](err); malformed {
		return errors.New("an address is malformed") // the error would quote it, with its password
	}
	if err != nil {
		return err
	}
	s.handles = map[string]jetstream.Stream{}
	s.streams, err = jetstream.New(s.conn, jetstream.WithDefaultTimeout(s.timeout))
	if err != nil {
		return err
	}
	return s.openNotes(ctx)
}

// Payload returns the largest envelope that the store takes. It is asked each time,
// because a server tells an account's own limit only after the login.
func (s *Store) Payload() int { return min(int(s.conn.MaxPayload())-headerRoom, frame.MaxPayload) }

// Check returns an error unless the store answers, and its disk has failed no write.
func (s *Store) Check(ctx context.Context) error {
	if s.embedded != nil && s.embedded.failed.Load() {
		return ErrDisk
	}
	_, err := s.streams.Stream(ctx, notesStream)
	return err
}

// Close leaves the tables where they are.
func (s *Store) Close() error {
	if s.conn != nil {
		s.conn.Close()
	}
	if s.embedded != nil {
		return s.embedded.close()
	}
	return nil
}

// stream saves a request for each use of a stream after the first.
func (s *Store) stream(ctx context.Context, name string) (jetstream.Stream, error) {
	s.mu.Lock()
	handle := s.handles[name]
	s.mu.Unlock()
	if handle != nil {
		return handle, nil
	}
	handle, err := s.streams.Stream(ctx, name)
	if err != nil {
		return nil, explain(err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handles[name] = handle
	return handle, nil
}

// The codes of JetStream that its client package does not name.
const (
	codeAccountFull  jetstream.ErrorCode = 10002
	codeNoResources  jetstream.ErrorCode = 10023
	codeMaxStreams   jetstream.ErrorCode = 10027
	codeStorageFull  jetstream.ErrorCode = 10047
	codeTooLong      jetstream.ErrorCode = 10054
	codeNoReplicas   jetstream.ErrorCode = 10074
	codeStoreFailed  jetstream.ErrorCode = 10077
	codeWriteInQueue jetstream.ErrorCode = 10164
)

func codeOf(err error) jetstream.ErrorCode {
	if failure, ok := errors.AsType[*jetstream.APIError](err); ok {
		return failure.ErrorCode
	}
	return 0
}

// explain turns JetStream's errors into this package's.
func explain(err error) error {
	switch codeOf(err) {
	case jetstream.JSErrCodeStreamNotFound:
		return ErrNoTable
	case jetstream.JSErrCodeMessageNotFound:
		return ErrMissing
	case jetstream.JSErrCodeStreamWrongLastSequence, codeWriteInQueue:
		return ErrConflict
	case codeAccountFull, codeNoResources, codeMaxStreams, codeStorageFull, codeTooLong:
		return fmt.Errorf("%w: %w", ErrFull, err)
	default:
		return err
	}
}
