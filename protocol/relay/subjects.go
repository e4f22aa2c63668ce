package relay

import (
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// A tableID is the relay's name for a table, in hexadecimal.
type tableID string

const streamPrefix = "mentalpoker-"

// An operation is a kind of request that a client makes. None needs a
// consumer, so a server keeps nothing for a reader, and a new leader loses nothing.
type operation string

const (
	opCreate operation = "create"
	opAdd    operation = "add"
	opGet    operation = "get"
	// opDone is for a [Server] alone.
	opDone operation = "done"
)

func (t tableID) stream() string { return streamPrefix + string(t) }

// live is where JetStream repeats each entry once it is stored.
func (t tableID) live() string { return "mentalpoker." + string(t) + ".live" }

// subject is where JetStream itself takes an operation.
func (t tableID) subject(op operation) string {
	switch op {
	case opCreate:
		return "$JS.API.STREAM.CREATE." + t.stream()
	case opGet:
		return "$JS.API.STREAM.MSG.GET." + t.stream()
	default:
		return "mentalpoker." + string(t) + ".add"
	}
}

// config describes a stream that refuses new entries when full, and never makes
// room by dropping old ones.
func (t tableID) config(maxBytes int64, maxAge time.Duration, replicas int) jetstream.StreamConfig {
	return jetstream.StreamConfig{
		Name: t.stream(), Subjects: []string{t.subject(opAdd)},
		RePublish: &jetstream.RePublish{Source: t.subject(opAdd), Destination: t.live()},
		Storage:   jetstream.FileStorage, Replicas: replicas,
		MaxBytes: maxBytes, MaxAge: maxAge, Discard: jetstream.DiscardNew,
		DenyDelete: true, DenyPurge: true,
	}
}

// A getRequest asks a stream's leader for one entry, or for its last.
type getRequest struct {
	Sequence uint64 `json:"seq,omitempty"`
	LastOf   string `json:"last_by_subj,omitempty"`
}

// A record is an envelope as the relay stored it.
type record struct {
	Sequence uint64    `json:"seq"`
	Time     time.Time `json:"time"`
	Data     []byte    `json:"data"`
}

// A reply is what matters of JetStream's answer to any operation.
type reply struct {
	Error *jetstream.APIError `json:"error,omitempty"`
	// Sequence answers opAdd, and Record answers opGet.
	Sequence uint64 `json:"seq,omitempty"`
	Record   record `json:"message,omitzero"`
}
