// Package domain holds every domain-separation label, and the hashing under them.
// A change here is a new protocol version.
package domain

import (
	"crypto/sha256"
	"crypto/sha3"
	"encoding/binary"
	"io"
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

// Write gives a hash each field behind its length, so that no two lists of
// fields look alike.
func Write(hash io.Writer, label string, fields ...[]byte) {
	length := make([]byte, 4)
	write := func(field []byte) {
		binary.BigEndian.PutUint32(length, uint32(len(field)))
		_, _ = hash.Write(length) // a hash never fails
		_, _ = hash.Write(field)
	}
	write([]byte(label))
	for _, field := range fields {
		write(field)
	}
}

// Sum returns the SHA-256 digest of the label and fields.
func Sum(label string, fields ...[]byte) [32]byte {
	hash := sha256.New()
	Write(hash, label, fields...)
	return [32]byte(hash.Sum(nil))
}

// Stream returns the endless SHAKE256 output for the label and fields.
func Stream(label string, fields ...[]byte) io.Reader {
	hash := sha3.NewSHAKE256()
	Write(hash, label, fields...)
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
