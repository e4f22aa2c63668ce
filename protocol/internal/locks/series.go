package locks

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"golang.org/x/crypto/cryptobyte"

	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/internal/domain"
)

// A Script lists the changes of one message. It passes each to do, which applies it, so a
// change may start from the outcome of those before. A script is run both to make the
// message and to accept it, and so must work on fresh copies of the cards each time.
type Script func(do func(*Change) error) error

// A Series is several changes of one seat in one message. Its body has each change's body
// behind a length of 32 bits.
type Series struct {
	Script Script
	// made has the bodies, if this process made them and so need not check them.
	made []*ownBody
}

// within returns the position of change i of a series. Each has a head and secrets of its
// own, so that no two share a key, a permutation or a proof.
func (at Position) within(i int) Position {
	inner := Position{Head: domain.Sum(domain.Series, at.Head[:], domain.Number(i))}
	if at.Secret != nil {
		inner.Secret = func(purpose string, index int) io.Reader {
			return at.Secret(fmt.Sprintf("%s of move %d", purpose, i), index)
		}
	}
	return inner
}

// Make returns the body of this participant's own series.
func (s *Series) Make(at Position) (body []byte) {
	s.made = nil
	_ = s.Script(func(ch *Change) error { // only do can fail, and here it does not
		made := ch.Make(at.within(len(s.made)))
		statements := make([]proof.Statement, len(ch.parts))
		for i, p := range ch.parts {
			statements[i] = p.statement
		}
		ch.applyParts(statements)
		s.made = append(s.made, ch.made)
		body = binary.BigEndian.AppendUint32(body, uint32(len(made)))
		body = append(body, made...)
		return nil
	})
	return body
}

var errSeries = errors.New("the message is not as long as its moves")

// Accept checks a body from the log, and applies its changes to the script's copies.
func (s *Series) Accept(at Position, body []byte) error {
	rest, made, i := cryptobyte.String(body), s.made, 0
	err := s.Script(func(ch *Change) error {
		var length uint32
		var sent []byte
		if !rest.ReadUint32(&length) || !rest.ReadBytes(&sent, int(length)) {
			return errSeries
		}
		if i < len(made) && made[i].is(sent) {
			ch.made = made[i]
		} else {
			made = nil // the later ones were made for other cards
		}
		i++
		return ch.Accept(at.within(i-1), sent)
	})
	if err == nil && !rest.Empty() {
		return errSeries
	}
	return err
}
