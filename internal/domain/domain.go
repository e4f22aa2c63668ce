// Package domain holds every domain-separation label, and the hashing under them.
// A change here is a new protocol version.
package domain

import (
	"crypto/sha256"
	"crypto/sha3"
	"encoding/binary"
	"io"
	"iter"
)

// The labels; docs/formats.md says what is hashed under each.
const (
	prefix = "mentalpoker/v1/"

	Token      = prefix + "token"
	Commitment = prefix + "commitment key"
	Transcript = prefix + "transcript"
	Challenge  = prefix + "challenge"
	Nonces     = prefix + "nonces"
	Group      = prefix + "group"
	Secret     = prefix + "secret"
	Message    = prefix + "message"
	Head       = prefix + "head"

	prefix2 = "mentalpoker/v2/"

	Ticket  = prefix2 + "ticket"
	Deposit = prefix2 + "deposit"
	Tag     = prefix2 + "tag"
	Round   = prefix2 + "round"
	Plan    = prefix2 + "plan"
	Side    = prefix2 + "side"
	Take    = prefix2 + "take"

	// docs/operations.md says what is hashed under these.
	Series     = prefix2 + "series"
	Commit     = prefix2 + "commit"
	Seed       = prefix2 + "seed"
	PublicDice = prefix2 + "public dice"
	HiddenDie  = prefix2 + "hidden die"
)

// framed yields what is hashed: the label and then each field, all behind their lengths,
// so that no two lists of fields look alike. A hash of a known type that is fed from
// this, and not through [Write], can stay off the heap.
func framed(label string, fields [][]byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		head := append(binary.BigEndian.AppendUint32(make([]byte, 0, 48), uint32(len(label))), label...)
		for _, field := range fields {
			if !yield(binary.BigEndian.AppendUint32(head, uint32(len(field)))) || !yield(field) {
				return
			}
			head = head[:0]
		}
		yield(head)
	}
}

// Write gives a hash the label and fields.
func Write(hash io.Writer, label string, fields ...[]byte) {
	for part := range framed(label, fields) {
		_, _ = hash.Write(part) // a hash never fails
	}
}

// Sum returns the SHA-256 digest of the label and fields.
func Sum(label string, fields ...[]byte) (sum [32]byte) {
	hash := sha256.New()
	for part := range framed(label, fields) {
		hash.Write(part)
	}
	hash.Sum(sum[:0])
	return sum
}

// Stream returns the endless SHAKE256 output for the label and fields.
func Stream(label string, fields ...[]byte) io.Reader {
	hash := sha3.NewSHAKE256()
	for part := range framed(label, fields) {
		_, _ = hash.Write(part)
	}
	return hash
}

// Number encodes an index as a field.
func Number(n int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(n)) }

// Numbers returns the fields for 0 to n−1.
func Numbers(n int) [][]byte {
	fields, all := make([][]byte, n), make([]byte, 4*n)
	for i := range fields {
		fields[i] = all[4*i : 4*i+4 : 4*i+4]
		binary.BigEndian.PutUint32(fields[i], uint32(i))
	}
	return fields
}
