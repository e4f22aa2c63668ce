// Package commitment lets a seat fix a value now and show it later. It knows no cards
// and no log.
package commitment

import (
	"errors"
	"fmt"
	"io"

	"example.com/mentalpoker/internal/domain"
)

// Size is the length of a commitment, and of a salt.
const Size = 32

// ErrMismatch reports an opening of something else than was committed to.
var ErrMismatch = errors.New("it opened something that it had not committed to")

// A Salt is a secret random value. It keeps others from guessing what a commitment
// holds, and is itself what a die or a roll commits to.
type Salt = [Size]byte

// NewSalt reads a salt from a secret stream.
func NewSalt(random io.Reader) (salt Salt) {
	_, _ = random.Read(salt[:]) // a stream never fails
	return salt
}

// A Slot is the one spot where a commitment is valid. So a seat that copies another's,
// or one of an earlier round, can never open it.
type Slot struct {
	Head [32]byte
	Seat int
	// Index numbers the commitments of one message.
	Index int
}

// Commit returns the commitment to a salt and a value, which may be empty.
func (s Slot) Commit(salt Salt, value []byte) []byte {
	sum := domain.Sum(domain.Commit, s.Head[:], domain.Number(s.Seat), domain.Number(s.Index), salt[:], value)
	return sum[:]
}

// A Commitment is one that the log has.
type Commitment struct {
	Slot
	Sum [Size]byte
}

// Check returns ErrMismatch unless the commitment is to this salt and value.
func (c Commitment) Check(salt Salt, value []byte) error {
	if [Size]byte(c.Commit(salt, value)) != c.Sum {
		return ErrMismatch
	}
	return nil
}

// Split cuts a body into exactly n commitments or salts.
func Split(body []byte, n int) ([][Size]byte, error) {
	if len(body) != n*Size {
		return nil, fmt.Errorf("the move has %d bytes, not %d", len(body), n*Size)
	}
	all := make([][Size]byte, n)
	for i := range all {
		all[i] = [Size]byte(body[i*Size:])
	}
	return all, nil
}
