package relay

import (
	"encoding/json"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// A tableID is the relay's name for a table, and a placeID the public key of one
// who writes to it. Both are in hexadecimal.
type (
	tableID string
	placeID string
)

const (
	streamPrefix         = "mentalpoker-"
	anyPlace     placeID = "*"
)

// An operation is a kind of request that a client makes. None needs a
// consumer, so a server keeps nothing for a reader, and a new leader loses nothing.
type operation string

const (
	opCreate operation = "create"
	opAdd    operation = "add"
	opGet    operation = "get"
	// The rest are for a [Server] alone.
	opAllowance operation = "allowance"
	opDone      operation = "done"
)

func (t tableID) stream() string { return streamPrefix + string(t) }

// live is where JetStream repeats each entry once it is stored.
func (t tableID) live() string { return "mentalpoker." + string(t) + ".live" }

// add, create and get are where JetStream itself takes those operations.
func (t tableID) add(p placeID) string { return "mentalpoker." + string(t) + ".add." + string(p) }
func (t tableID) create() string       { return "$JS.API.STREAM.CREATE." + t.stream() }
func (t tableID) get() string          { return "$JS.API.STREAM.MSG.GET." + t.stream() }

// config describes a stream that never makes room by dropping old entries.
func (t tableID) config() jetstream.StreamConfig {
	return jetstream.StreamConfig{
		Name: t.stream(), Subjects: []string{t.add(anyPlace)},
		RePublish: &jetstream.RePublish{Source: t.add(anyPlace), Destination: t.live()},
		Storage:   jetstream.FileStorage, Discard: jetstream.DiscardNew, DenyDelete: true, DenyPurge: true,
	}
}

// A getRequest asks a stream's leader for one entry, or for its last.
type getRequest struct {
	Sequence uint64 `json:"seq,omitempty"`
	LastOf   string `json:"last_by_subj,omitempty"`
}

// query asks for the entry of that number, or with 0 for the last.
func (t tableID) query(sequence uint64) getRequest {
	if sequence == 0 {
		return getRequest{LastOf: t.add(anyPlace)}
	}
	return getRequest{Sequence: sequence}
}

// A record is an envelope as the relay stored it.
type record struct {
	Sequence uint64    `json:"seq"`
	Time     time.Time `json:"time"`
	Data     []byte    `json:"data"`
}

// A reply is what matters of the answer to any operation.
type reply struct {
	Error *jetstream.APIError `json:"error,omitempty"`
	// Sequence answers opAdd, and Record answers opGet.
	Sequence uint64 `json:"seq,omitempty"`
	Record   record `json:"message,omitzero"`
	// Allowance answers opAllowance. Written, the bytes of the asker's place, answers that and opAdd.
	Allowance allowance `json:"allowance,omitzero"`
	Written   int64     `json:"written,omitempty"`
}

// The gate's own codes, and those of JetStream that its client package does not name.
const (
	codeOverLimit jetstream.ErrorCode = 1
	codeNoPlace   jetstream.ErrorCode = 2

	codeAccountFull  jetstream.ErrorCode = 10002
	codeNoResources  jetstream.ErrorCode = 10023
	codeMaxStreams   jetstream.ErrorCode = 10027
	codeStorageFull  jetstream.ErrorCode = 10047
	codeEntryTooLong jetstream.ErrorCode = 10054
	codeStoreFailed  jetstream.ErrorCode = 10077
)

func marshal[T layout | getRequest | reply | jetstream.StreamConfig](value T) []byte {
	b, _ := json.Marshal(value) // these hold nothing that can fail
	return b
}
