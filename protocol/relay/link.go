package relay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"example.com/mentalpoker/protocol"
)

const (
	// A request waits briefly at first, so that a new leader is soon found, and then
	// longer each time, so that a slow line gets through.
	minPatience, maxPatience = 2 * time.Second, 16 * time.Second
	// headerRoom is for the headers that JetStream adds when it repeats an entry.
	headerRoom = 512
)

var (
	errNoEntry   = errors.New("no such entry")
	errNotStored = errors.New("it cannot store an entry")
)

// A link makes requests about one table. It is safe for concurrent use.
type link struct {
	conn     *nats.Conn
	login    login
	table    tableID
	address  string
	operator Operator
	// allowance is zero on a foreign server, and for a watcher.
	allowance allowance

	patience atomic.Int64 // beyond minPatience
	denial   atomic.Pointer[error]
}

// overhear keeps the reason of a denied request, which otherwise looks like a timeout.
func (l *link) overhear(_ *nats.Conn, _ *nats.Subscription, err error) {
	if errors.Is(err, nats.ErrPermissionViolation) {
		denial := fmt.Errorf("%w: %s", ErrDenied, printable(err.Error()))
		l.denial.Store(&denial)
	}
}

func (l *link) subject(op operation) string {
	switch {
	case l.operator != Foreign:
		return l.login.gate() + string(op)
	case op == opCreate:
		return l.table.create()
	case op == opAdd:
		return l.table.add(l.login.placeID())
	}
	return l.table.get()
}

// request returns ErrUnreachable if its outcome is unknown, or it may work later.
func (l *link) request(ctx context.Context, op operation, body []byte) (r reply, err error) {
	patience := minPatience + time.Duration(l.patience.Load())
	limited, cancel := context.WithTimeout(ctx, patience+l.allowance.writeTime(len(body)))
	defer cancel()
	start := time.Now()
	answer, err := l.conn.RequestWithContext(limited, l.subject(op), body)
	switch {
	case err == nil:
		l.patience.Store(int64(min(2*time.Since(start), maxPatience-minPatience)))
	case ctx.Err() != nil:
		return r, ctx.Err()
	case l.denial.Load() != nil:
		return r, *l.denial.Load()
	case limited.Err() != nil:
		l.patience.Store(int64(min(patience*3/2, maxPatience) - minPatience))
		return r, fmt.Errorf("%w at %s: no answer", ErrUnreachable, l.address)
	default:
		return r, fmt.Errorf("%w at %s: %w", ErrUnreachable, l.address, err)
	}
	if json.Unmarshal(answer.Data, &r) != nil {
		return r, fmt.Errorf("%w at %s: its answer is not JetStream's", ErrUnreachable, l.address)
	}
	return r, l.explain(r.Error)
}

func (l *link) explain(failure *jetstream.APIError) error {
	if failure == nil {
		return nil
	}
	reason := printable(failure.Description)
	switch failure.ErrorCode {
	case jetstream.JSErrCodeStreamNameInUse:
		return nil // only this invite gives that name
	case jetstream.JSErrCodeMessageNotFound:
		return errNoEntry
	case jetstream.JSErrCodeStreamNotFound:
		return ErrNoTable
	case codeNoPlace:
		return fmt.Errorf("%w: other keys hold all of its places on the relay", protocol.ErrFull)
	case codeOverLimit, codeNoResources, codeAccountFull, codeMaxStreams, codeStorageFull, codeEntryTooLong:
		return fmt.Errorf("%w: %s", ErrLimit, reason)
	case codeStoreFailed:
		if strings.Contains(reason, "maximum") {
			return fmt.Errorf("%w: the table's log is full (%s)", ErrLimit, reason)
		}
		return fmt.Errorf("%w at %s: %w", ErrUnreachable, l.address, errNotStored)
	case jetstream.JSErrCodeJetStreamNotEnabledForAccount:
		return fmt.Errorf("%w: %s", ErrDenied, reason)
	default:
	}
	if failure.Code == http.StatusServiceUnavailable || failure.Code == http.StatusTooManyRequests {
		return fmt.Errorf("%w at %s: %s", ErrUnreachable, l.address, reason)
	}
	return fmt.Errorf("%w: %s", ErrDenied, reason)
}

// get returns the entry of that number, or with 0 the last.
func (l *link) get(ctx context.Context, sequence uint64) (record, error) {
	r, err := l.request(ctx, opGet, marshal(l.table.query(sequence)))
	return r.Record, err
}

// fits returns ErrLimit unless the server takes an entry with that much data.
func (l *link) fits(data int) error {
	if size, limit := envelopeSize(data)+headerRoom, min(l.conn.MaxPayload(), MaxPayload); int64(size) > limit {
		return fmt.Errorf("%w: a message needs %d bytes, and the server's payload limit is %d", ErrLimit, size, limit)
	}
	if size, limit := envelopeSize(data), l.allowance.Layout.Entry; limit > 0 && size > limit {
		return fmt.Errorf("%w: a message needs %d bytes, and this table's limit is %d; Options.MaxMessage raises it", ErrLimit, size, limit)
	}
	return nil
}

// carries returns ErrLimit unless the server takes every move of such a table.
func (l *link) carries(config protocol.Config, maxMessage int) error {
	if err := l.fits(max(largestMessage(config), maxMessage)); err != nil {
		return fmt.Errorf("a deck of %d on %s is too large: %w", config.Cards, config.Group.Info().Name, err)
	}
	return nil
}

// printable makes a server's words safe to show in a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return '?'
		}
		return r
	}, text)
}
