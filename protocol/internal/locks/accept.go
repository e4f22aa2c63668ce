package locks

import (
	"fmt"
	"slices"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/scout"
	"example.com/mentalpoker/protocol/internal/seats"
)

// Accept checks a body from the log, and applies it to the cards. If the body is
// invalid, Accept says why and changes nothing.
func (ch *Change) Accept(at Position, body []byte) error {
	if !ch.made.is(body) {
		ch.made = nil
	}
	keysEnd := min(len(body), len(ch.seals)*ch.suite.Group.Field().Size())
	keys, err := ch.readKeys(body[:keysEnd])
	if err != nil {
		return err
	}
	statements, proofs, err := ch.parse(body[keysEnd:])
	if err == nil && ch.made == nil {
		err = scout.Check(ch.suite.Role, body, nil, func() error { return ch.verify(at, statements, proofs) })
	}
	if err != nil {
		return err
	}
	ch.drawKeys(at)
	ch.openSeals(keys)
	ch.applyParts(statements)
	if ch.suite.Unproved != nil {
		ch.suite.Unproved(ch)
	}
	return nil
}

func (ch *Change) readKeys(body []byte) ([]cipher.Key, error) {
	locks := make([]*Lock, len(ch.seals))
	for i, p := range ch.seals {
		locks[i] = p.from
	}
	return ch.suite.parseKeys(locks, body, ch.made == nil)
}

// parseKeys reads a published key for each lock, and if asked checks that g^k = y.
func (s *Suite) parseKeys(locks []*Lock, body []byte, check bool) ([]cipher.Key, error) {
	size := s.Group.Field().Size()
	if len(body) != len(locks)*size {
		return nil, fmt.Errorf("the move has %d bytes, not %d", len(body), len(locks)*size)
	}
	keys := make([]cipher.Key, len(locks))
	for i, l := range locks {
		key, err := cipher.KeyFromExponent(s.Group, body[i*size:(i+1)*size])
		if err != nil {
			return nil, err
		}
		y := l.y // The check may run later.
		if check && !scout.Check(s.Role, body, true, func() bool { return s.Group.Generator().Exp(key.Scalar()).Equal(y) }) {
			return nil, fmt.Errorf("key %d does not match its lock", i)
		}
		keys[i] = key
	}
	return keys, nil
}

// parse takes each statement's inputs from this participant's own state, and only its
// outputs from the body.
func (ch *Change) parse(body []byte) (statements []proof.Statement, proofs []byte, err error) {
	s := ch.suite
	if ch.elements() == 0 {
		return nil, body, nil
	}
	end := min(len(body), ch.elements()*s.Group.Info().ElementSize)
	sent, err := ch.decode(body[:end])
	if err != nil {
		return nil, nil, err
	}
	next := len(ch.fresh)
	for _, p := range ch.parts {
		statement := proof.Statement{B: s.public(p.from), Y: s.public(p.to), In: s.Elements(p.cards), Out: sent.Slice(next, next+len(p.cards))}
		if i := slices.Index(ch.fresh, p.to); i >= 0 {
			statement.Y = sent.Slice(i, i+1)
		}
		statements = append(statements, statement)
		next += len(p.cards)
	}
	return statements, body[end:], nil
}

func (ch *Change) decode(encodings []byte) (group.Elements, error) {
	if ch.made != nil {
		return ch.made.elements, nil
	}
	s := ch.suite
	return scout.Share(s.Role, encodings, func() (group.Elements, error) { return s.Group.Decode(encodings, ch.elements()) })
}

func (ch *Change) verify(at Position, statements []proof.Statement, proofs []byte) error {
	switch {
	case ch.suite.Unproved != nil && len(proofs) > 0:
		return fmt.Errorf("%w: %d bytes of proof, not 0", proof.ErrInvalid, len(proofs))
	case ch.suite.Unproved != nil:
		return nil
	case ch.shuffles:
		ch.suite.shuffling.Lock()
		defer ch.suite.shuffling.Unlock()
		return ch.suite.shuffler().Verify(ch.context(at, 0), statements[0], proofs)
	default:
		return proof.VerifyRelocks(ch.context(at, 0), statements, proofs)
	}
}

func (ch *Change) openSeals(keys []cipher.Key) {
	for i, p := range ch.seals {
		p.from.key = &keys[i]
		p.from.sealOf = 0
		for _, c := range p.cards {
			c.Locked.Remove(ch.Seat)
			c.opened.Add(ch.Seat)
		}
		if published := ch.suite.Rig.Published; published != nil {
			published(keys[i])
		}
	}
}

func (ch *Change) applyParts(statements []proof.Statement) {
	for i := range ch.parts {
		p := &ch.parts[i]
		p.statement = statements[i]
		if p.from != nil {
			p.from.sealOf = 0 // it has now been used as an ordinary lock
		}
		if len(ch.fresh) > 0 {
			// A copy, or the lock would keep the whole deck that it came with in memory.
			p.to.y = ch.suite.Group.Concat(p.statement.Y)
		}
		for index, c := range p.cards {
			c.batch, c.index, c.opened = p.statement.Out, index, seats.Set{}
		}
		setLock(p.cards, ch.Seat, p.to)
		if accepted := ch.suite.Rig.Accepted; accepted != nil {
			accepted(ch.describe(*p, p.statement))
		}
	}
}
