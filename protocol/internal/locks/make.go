package locks

import (
	"slices"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/protocol/internal/rig"
)

// Make returns the body of this participant's own move. It leaves the cards as they
// are: a move takes effect only when it is read back from the log and accepted.
func (m *Move) Make(at Position) []byte {
	m.drawKeys(at)
	if m.shuffles && m.order == nil {
		m.SetOrder(cipher.DrawPermutation(at.Secret("permutation", 0), m.Cards))
	}
	var keys, locks, outs, proofs []byte
	for _, p := range m.seals {
		keys = append(keys, p.from.key.Exponent()...)
	}
	for i, p := range m.parts {
		// The parts of one fresh lock are neighbours, and the first brings the lock.
		bringsLock := len(m.fresh) > 0 && (i == 0 || p.to != m.parts[i-1].to)
		x := m.suite.exponent(p.from, p.to)
		statement := m.compute(p, x, bringsLock)
		m.parts[i].statement = statement
		if bringsLock {
			locks = statement.Y.Append(locks)
		}
		outs = statement.Out.Append(outs)
		proofs = append(proofs, m.prove(at, i, statement, x)...)
	}
	body := slices.Concat(keys, locks, outs, proofs)
	if m.suite.Rig.Tamper == nil {
		m.made = body
	}
	return body
}

// compute raises a part's cards to x, and with them its lock if that is fresh.
func (m *Move) compute(p part, x group.Scalar, bringsLock bool) proof.Statement {
	g := m.suite.Group
	s := proof.Statement{B: m.suite.public(p.from), In: m.suite.Elements(p.cards)}
	if bringsLock {
		powers := g.Concat(s.B, s.In).Exp(x) // one batch is faster than two
		p.to.y = powers.Slice(0, 1)
		s.Out = powers.Slice(1, powers.Len())
	} else {
		s.Out = s.In.Exp(x)
	}
	s.Y = m.suite.public(p.to)
	if m.shuffles {
		s.Out = m.order.Elements(g, s.Out)
	}
	if tamper := m.suite.Rig.Tamper; tamper != nil {
		tampered := m.describe(p, s)
		tamper(&tampered)
		s.Y, s.Out = tampered.Y, tampered.Out
	}
	return s
}

func (m *Move) describe(p part, s proof.Statement) rig.Move {
	// A seal stands in for a strip, so a seat that would cheat at one cheats at the other.
	return rig.Move{Seat: m.Seat, Shuffle: m.shuffles, Strip: p.to == nil || p.to.sealOf > 0, Y: s.Y, In: s.In, Out: s.Out}
}

func (m *Move) prove(at Position, part int, s proof.Statement, x group.Scalar) []byte {
	if m.suite.Unproved != nil {
		return nil
	}
	w := proof.Witness{X: x}
	_, _ = at.Secret("proof", part).Read(w.Entropy[:]) // a stream never fails
	if m.shuffles {
		w.Order = *m.order
		m.suite.shuffling.Lock()
		defer m.suite.shuffling.Unlock()
		return m.suite.shuffler().Prove(m.context(at, part), s, w)
	}
	return proof.ProveRelock(m.context(at, part), s, w)
}
