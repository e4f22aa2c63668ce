package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	notesStream = "mentalpoker"
	notesPrefix = "mentalpoker-notes."
)

// openNotes looks before it creates, since creating a stream again fails on a store that
// is nearly full. The stream's replicas are also the default for new tables.
func (s *Store) openNotes(ctx context.Context) error {
	notes, err := s.stream(ctx, notesStream)
	if errors.Is(err, ErrNoTable) {
		notes, err = s.createNotes(ctx)
	}
	if errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
		return fmt.Errorf("it runs without JetStream: %w", err)
	}
	if err != nil {
		return fmt.Errorf("JetStream does not serve the stream %q: %w", notesStream, err)
	}
	s.replicas = cmp.Or(s.replicas, notes.CachedInfo().Config.Replicas)
	return nil
}

func (s *Store) createNotes(ctx context.Context) (jetstream.Stream, error) {
	config := jetstream.StreamConfig{
		Name: notesStream, Subjects: []string{notesPrefix + ">"}, Storage: jetstream.FileStorage,
		MaxMsgsPerSubject: 1, Replicas: cmp.Or(s.replicas, 3),
	}
	// Only trying tells a cluster from a server: a lone leaf node has a cluster name too.
	notes, err := s.streams.CreateStream(ctx, config)
	if codeOf(err) == codeNoReplicas && s.replicas == 0 {
		config.Replicas = 1
		notes, err = s.streams.CreateStream(ctx, config)
	}
	return notes, err
}

// SaveNote replaces the note of a name, which is words with dots between them. The first
// word is a table's name.
func (s *Store) SaveNote(ctx context.Context, name string, data []byte) error {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	disk := s.embedded.writable(notesStream)
	defer context.AfterFunc(disk, cancel)()
	_, err := s.streams.Publish(ctx, notesPrefix+name, data)
	if codeOf(err) == codeStoreFailed || err != nil && disk.Err() != nil {
		return ErrDisk
	}
	return explain(err)
}

// Note returns a note, and when it was saved.
func (s *Store) Note(ctx context.Context, name string) ([]byte, time.Time, error) {
	notes, err := s.stream(ctx, notesStream)
	if err != nil {
		return nil, time.Time{}, err
	}
	m, err := notes.GetLastMsgForSubject(ctx, notesPrefix+name)
	if err != nil {
		return nil, time.Time{}, explain(err)
	}
	return m.Data, m.Time, nil
}

// Notes returns the names that match a pattern, in which * stands for any one word.
func (s *Store) Notes(ctx context.Context, pattern string) (names []string, err error) {
	// Info writes to its handle, so this cannot use the shared one.
	notes, err := s.streams.Stream(ctx, notesStream)
	if err != nil {
		return nil, err
	}
	info, err := notes.Info(ctx, jetstream.WithSubjectFilter(notesPrefix+pattern))
	if err != nil {
		return nil, err
	}
	for subject := range info.State.Subjects {
		names = append(names, strings.TrimPrefix(subject, notesPrefix))
	}
	return names, nil
}

// DeleteNotes removes those that match a pattern, in which a last > stands for any words.
func (s *Store) DeleteNotes(ctx context.Context, pattern string) error {
	notes, err := s.stream(ctx, notesStream)
	if err != nil {
		return err
	}
	return notes.Purge(ctx, jetstream.WithPurgeSubject(notesPrefix+pattern))
}
