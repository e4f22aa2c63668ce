package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"example.com/mentalpoker/protocol/relay/internal/frame"
)

// ErrBusy reports a folder that another relay is using.
var ErrBusy = errors.New("another relay is using this folder")

// An embedded NATS server has no port. Only this process can reach it.
type embedded struct {
	server *server.Server
	lock   *flock.Flock
	// streams is the folder in which each stream has one.
	streams string
	warn    func(string)
	fatal   chan error
	// failed says that any disk has.
	failed atomic.Bool

	mu    sync.Mutex
	disks map[string]disk
}

// A disk is a context that ends when a write to one stream fails. That lasts until a restart.
type disk struct {
	context.Context
	fail context.CancelFunc
}

// Embed returns a store in a folder, which syncs every write before it answers.
func Embed(ctx context.Context, dir string, warn func(string)) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	e := &embedded{
		lock: flock.New(filepath.Join(dir, "lock")), streams: filepath.Join(dir, "jetstream", server.DEFAULT_GLOBAL_ACCOUNT, "streams"),
		warn: warn, fatal: make(chan error, 1), disks: map[string]disk{},
	}
	locked, err := e.lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, fmt.Errorf("%s: %w", dir, ErrBusy)
	}
	s := &Store{embedded: e, timeout: diskTimeout, replicas: 1}
	err = e.start(dir)
	if err == nil {
		err = s.open(ctx, "", nats.InProcessServer(e.server), nats.Timeout(diskTimeout),
			// A record that is not heard live is fetched.
			nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (e *embedded) start(dir string) (err error) {
	e.server, err = server.NewServer(&server.Options{
		DontListen: true, NoSigs: true, MaxPayload: frame.MaxPayload + headerRoom, MaxPending: 1 << 30, WriteDeadline: diskTimeout,
		// The relay's own limits bound the store.
		JetStream: true, StoreDir: dir, SyncAlways: true, JetStreamMaxStore: math.MaxInt64 / 2, DisableJetStreamBanner: true,
	})
	if err != nil {
		return err
	}
	e.server.SetLogger(e, false, false)
	e.server.Start()
	for start := time.Now(); !e.server.ReadyForConnections(50 * time.Millisecond); {
		if len(e.fatal) > 0 {
			return <-e.fatal
		}
		if time.Since(start) > diskTimeout {
			return errors.New("JetStream did not start")
		}
	}
	return nil
}

func (e *embedded) close() error {
	if e.server != nil {
		e.server.Shutdown()
		e.server.WaitForShutdown()
	}
	return e.lock.Unlock()
}

func (e *embedded) streamFolders() (names []string, err error) {
	folders, err := os.ReadDir(e.streams)
	for _, folder := range folders {
		names = append(names, folder.Name())
	}
	return names, err
}

func (e *embedded) removeFolder(stream string) error {
	return os.RemoveAll(filepath.Join(e.streams, stream))
}

// writable returns the disk of a table or of the notes. On a NATS server, where e is
// nil, it never fails.
func (e *embedded) writable(name string) disk {
	if e == nil {
		return disk{Context: context.Background()}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	d, ok := e.disks[name]
	if !ok {
		d.Context, d.fail = context.WithCancel(context.Background())
		e.disks[name] = d
	}
	return d
}

// forget frees the disk of a table that is no longer in use, unless it has failed.
func (e *embedded) forget(table string) {
	if e != nil && e.writable(table).Err() == nil {
		e.mu.Lock()
		defer e.mu.Unlock()
		delete(e.disks, table)
	}
}

// The methods below make it the server's logger. That is the only way in which the
// server tells why it failed to start, and which stream it failed to write.

// writeFailure is JetStream's format for an account, a stream and an error of its disk.
const writeFailure = "JetStream stream '%s > %s' critical write error: %v"

func (e *embedded) Fatalf(format string, args ...any) {
	select {
	case e.fatal <- fmt.Errorf(format, args...):
	default:
	}
}

func (e *embedded) Errorf(format string, args ...any) {
	e.warn(fmt.Sprintf(format, args...))
	if format == writeFailure {
		e.failed.Store(true)
		e.writable(strings.TrimPrefix(fmt.Sprint(args[1]), streamPrefix)).fail()
	}
}

func (*embedded) Warnf(string, ...any)   {}
func (*embedded) Noticef(string, ...any) {}
func (*embedded) Debugf(string, ...any)  {}
func (*embedded) Tracef(string, ...any)  {}
