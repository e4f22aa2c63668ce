package locks

import (
	"bytes"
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
func (m *Move) Accept(at Position, body []byte) error {
	if !bytes.Equal(body, m.made) {
		m.made = nil
	}
	keysEnd := min(len(body), len(m.seals)*m.suite.Group.Field().Size())
	keys, err := m.readKeys(body[:keysEnd])
	if err != nil {
		return err
	}
	statements, proofs, err := m.parse(body[keysEnd:])
	if err == nil && m.made == nil {
		err = scout.Check(m.suite.Role, body, nil, func() error { return m.verify(at, statements, proofs) })
	}
	if err != nil {
		return err
	}
	m.drawKeys(at)
	m.openSeals(keys)
	m.applyParts(statements)
	if m.suite.Unproved != nil {
		m.suite.Unproved(m)
	}
	return nil
}

func (m *Move) readKeys(body []byte) ([]cipher.Key, error) {
	locks := make([]*Lock, len(m.seals))
	for i, p := range m.seals {
		locks[i] = p.from
	}
	return m.suite.parseKeys(locks, body, m.made == nil)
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
func (m *Move) parse(body []byte) (statements []proof.Statement, proofs []byte, err error) {
	s := m.suite
	if m.elements() == 0 {
		return nil, body, nil
	}
	end := min(len(body), m.elements()*s.Group.Info().ElementSize)
	sent, err := scout.Share(s.Role, body, func() (group.Elements, error) { return s.Group.Decode(body[:end], m.elements()) })
	if err != nil {
		return nil, nil, err
	}
	next := len(m.fresh)
	for _, p := range m.parts {
		statement := proof.Statement{B: s.public(p.from), Y: s.public(p.to), In: s.Elements(p.cards), Out: sent.Slice(next, next+len(p.cards))}
		if i := slices.Index(m.fresh, p.to); i >= 0 {
			statement.Y = sent.Slice(i, i+1)
		}
		statements = append(statements, statement)
		next += len(p.cards)
	}
	return statements, body[end:], nil
}

func (m *Move) verify(at Position, statements []proof.Statement, proofs []byte) error {
	switch {
	case m.suite.Unproved != nil && len(proofs) > 0:
		return fmt.Errorf("%w: %d bytes of proof, not 0", proof.ErrInvalid, len(proofs))
	case m.suite.Unproved != nil:
		return nil
	case m.shuffles:
		m.suite.shuffling.Lock()
		defer m.suite.shuffling.Unlock()
		return m.suite.shuffler().Verify(m.context(at, 0), statements[0], proofs)
	default:
		return proof.VerifyRelocks(m.context(at, 0), statements, proofs)
	}
}

func (m *Move) openSeals(keys []cipher.Key) {
	for i, p := range m.seals {
		p.from.key = &keys[i]
		p.from.sealOf = 0
		for _, c := range p.cards {
			c.Locked.Remove(m.Seat)
			c.opened.Add(m.Seat)
		}
		if published := m.suite.Rig.Published; published != nil {
			published(keys[i])
		}
	}
}

func (m *Move) applyParts(statements []proof.Statement) {
	for i := range m.parts {
		p := &m.parts[i]
		p.statement = statements[i]
		if p.from != nil {
			p.from.sealOf = 0 // it has now been used as an ordinary lock
		}
		if len(m.fresh) > 0 {
			// A copy, or the lock would keep the whole deck that it came with in memory.
			p.to.y = m.suite.Group.Concat(p.statement.Y)
		}
		for index, c := range p.cards {
			c.batch, c.index, c.opened = p.statement.Out, index, seats.Set{}
		}
		setLock(p.cards, m.Seat, p.to)
		if accepted := m.suite.Rig.Accepted; accepted != nil {
			accepted(m.describe(*p, p.statement))
		}
	}
}
