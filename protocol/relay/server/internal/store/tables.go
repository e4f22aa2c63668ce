package store

import (
	"context"
	"crypto/ecdh"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/relay/internal/frame"
)

// The names of streams and subjects, the layout's key and the first header are version 1's.
const (
	streamPrefix   = "mentalpoker-"
	layoutKey      = "mentalpoker-layout"
	depositKey     = "mentalpoker-deposit-key"
	writtenHeader  = "Mentalpoker-Written"
	factsHeader    = "Mentalpoker-Facts"
	replacesHeader = "Mentalpoker-Replaces"
)

// shortestWindow is the least time for which JetStream can be told to look out for duplicates.
const shortestWindow = 100 * time.Millisecond

func addSubject(table, seat string) string { return "mentalpoker." + table + ".add." + seat }

// liveSubject is where JetStream repeats each record once it is stored.
func liveSubject(table string) string { return "mentalpoker." + table + ".live" }

// Settings are what is fixed when a table is made.
type Settings struct {
	Layout frame.Layout
	// Key decrypts the table's deposits. A version 1 table has none.
	Key *ecdh.PrivateKey
}

// A Record is one entry of a table's log, with all that the relay must remember of
// it. Since that is in the same write, it is exactly as durable as the entry.
type Record struct {
	// The store sets Number and Time.
	Number uint64
	Time   time.Time
	// Seat is the public key of the writer, in hexadecimal.
	Seat string
	Mark hold.Mark
	// Written and Waited are the seat's totals, with this record.
	Written, Waited uint64
	// Run and Counter name the write, so that it is stored only once.
	Run, Counter uint64
	// Forgets is the number of an old deposit that makes room for this one, or zero.
	Forgets uint64
	// Replaces is the key whose seat the writer takes over, if any.
	Replaces string
	Data     []byte
}

// Tables returns the names of the stored tables. It includes those that are on disk,
// but too damaged for JetStream to load.
func (s *Store) Tables(ctx context.Context) (tables []string, err error) {
	var names []string
	if s.embedded != nil {
		names, err = s.embedded.streamFolders()
	} else {
		list := s.streams.StreamNames(ctx, jetstream.WithStreamListSubject(addSubject("*", "*")))
		for name := range list.Name() {
			names = append(names, name)
		}
		err = list.Err()
	}
	for _, name := range names {
		if table, ok := strings.CutPrefix(name, streamPrefix); ok {
			tables = append(tables, table)
		}
	}
	return tables, err
}

// Create makes a table, unless another relay has just done so.
func (s *Store) Create(ctx context.Context, table string, settings Settings) error {
	layout, err := json.Marshal(settings.Layout)
	if err != nil {
		return err
	}
	_, err = s.streams.CreateStream(ctx, jetstream.StreamConfig{
		Name: streamPrefix + table, Subjects: []string{addSubject(table, "*")}, Replicas: s.replicas,
		RePublish: &jetstream.RePublish{Source: addSubject(table, "*"), Destination: liveSubject(table)},
		// It never makes room by dropping old entries.
		Storage: jetstream.FileStorage, Discard: jetstream.DiscardNew, DenyDelete: true, DenyPurge: true,
		// We have no use for this window, and JetStream reads all that is within it when it starts.
		Duplicates: shortestWindow,
		Metadata:   map[string]string{layoutKey: string(layout), depositKey: hex.EncodeToString(settings.Key.Bytes())},
	})
	if errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
		return nil
	}
	return explain(err)
}

// Describe returns a table's settings and the number of its last record.
func (s *Store) Describe(ctx context.Context, table string) (settings Settings, last uint64, err error) {
	stream, err := s.streams.Stream(ctx, streamPrefix+table)
	if err != nil {
		return settings, 0, explain(err)
	}
	info := stream.CachedInfo()
	if info.Cluster != nil && info.Cluster.RaftGroup != "" && info.Cluster.Leader == "" {
		return settings, 0, errors.New("the table has no leader") // so what it says may be out of date
	}
	if lost := info.State.LastSeq - info.State.Msgs; lost > 0 {
		return settings, 0, fmt.Errorf("%w: %d of its %d entries are lost or have expired", ErrDamaged, lost, info.State.LastSeq)
	}
	// On a plain NATS server, version 1 stored no layout.
	if layout, ok := info.Config.Metadata[layoutKey]; ok || s.embedded != nil {
		if json.Unmarshal([]byte(layout), &settings.Layout) != nil || !settings.Layout.Valid() {
			return settings, 0, fmt.Errorf("%w: its layout is malformed", ErrDamaged)
		}
	}
	if digits, ok := info.Config.Metadata[depositKey]; ok {
		key, _ := hex.DecodeString(digits) // a failure leaves it short
		settings.Key, err = ecdh.X25519().NewPrivateKey(key)
		if err != nil {
			return settings, 0, fmt.Errorf("%w: its key is malformed", ErrDamaged)
		}
	}
	return settings, info.State.LastSeq, nil
}

// Delete removes a table, and then its notes.
func (s *Store) Delete(ctx context.Context, table string) error {
	err := explain(s.streams.DeleteStream(ctx, streamPrefix+table))
	if errors.Is(err, ErrNoTable) && s.embedded != nil {
		err = s.embedded.removeFolder(streamPrefix + table)
	}
	if err != nil && !errors.Is(err, ErrNoTable) {
		return err
	}
	return s.DeleteNotes(ctx, table+".>")
}

// Append stores a record if the table's last is the one numbered after, and returns
// once it is durable. After an error that leaves the outcome unknown, the caller must
// read the table: a second try is refused as a conflict even if the first one landed.
func (s *Store) Append(ctx context.Context, table string, after uint64, r Record) error {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	// JetStream never answers for a record that its disk has failed.
	disk := s.embedded.writable(table)
	if disk.Err() != nil {
		return ErrDisk
	}
	defer context.AfterFunc(disk, cancel)()
	m := &nats.Msg{Subject: addSubject(table, r.Seat), Data: r.Data, Header: r.header()}
	_, err := s.streams.PublishMsg(ctx, m, jetstream.WithExpectLastSequence(after), jetstream.WithRetryAttempts(0))
	switch {
	case codeOf(err) == codeStoreFailed && strings.Contains(err.Error(), "maximum"):
		return fmt.Errorf("%w: %w", ErrFull, err)
	case codeOf(err) == codeStoreFailed, err != nil && disk.Err() != nil:
		return ErrDisk
	}
	return explain(err)
}

// Get returns one record.
func (s *Store) Get(ctx context.Context, table string, number uint64) (Record, error) {
	stream, err := s.stream(ctx, streamPrefix+table)
	if err != nil {
		return Record{}, err
	}
	m, err := stream.GetMsg(ctx, number)
	if err != nil {
		return Record{}, explain(err)
	}
	return parseRecord(Record{Number: m.Sequence, Time: m.Time, Data: m.Data}, m.Subject, m.Header)
}

// Follow calls hear, one call at a time, with records as they are stored by any relay.
// It may miss some. The caller must call stop when it has finished with the table.
func (s *Store) Follow(table string, hear func(Record)) (stop func(), err error) {
	subscription, err := s.conn.Subscribe(liveSubject(table), func(m *nats.Msg) {
		number, badNumber := strconv.ParseUint(m.Header.Get(nats.JSSequence), 10, 64)
		stored, badTime := time.Parse(time.RFC3339Nano, m.Header.Get(nats.JSTimeStamp))
		r, err := parseRecord(Record{Number: number, Time: stored, Data: m.Data}, m.Header.Get(nats.JSSubject), m.Header)
		if errors.Join(badNumber, badTime, err) == nil {
			hear(r)
		}
	})
	if err != nil {
		return nil, err
	}
	return func() {
		_ = subscription.Unsubscribe() // it fails only if the connection is closed
		s.embedded.forget(table)
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.handles, streamPrefix+table)
	}, nil
}

func (r Record) header() nats.Header {
	header := nats.Header{
		writtenHeader: {strconv.FormatUint(r.Written, 10)},
		factsHeader:   {fmt.Sprint(uint8(r.Mark), r.Waited, r.Run, r.Counter, r.Forgets)},
	}
	if r.Replaces != "" {
		header.Set(replacesHeader, r.Replaces)
	}
	return header
}

// parseRecord fills in the rest of r. Version 1 wrote only the first header, and on a
// plain NATS server none.
func parseRecord(r Record, subject string, header nats.Header) (_ Record, err error) {
	r.Seat, r.Replaces = subject[strings.LastIndexByte(subject, '.')+1:], header.Get(replacesHeader)
	if written := header.Get(writtenHeader); written != "" {
		r.Written, err = strconv.ParseUint(written, 10, 64)
	}
	if facts := header.Get(factsHeader); facts != "" && err == nil {
		_, err = fmt.Sscan(facts, &r.Mark, &r.Waited, &r.Run, &r.Counter, &r.Forgets)
	}
	if err != nil {
		return r, fmt.Errorf("%w: entry %d has malformed headers", ErrDamaged, r.Number)
	}
	return r, nil
}
