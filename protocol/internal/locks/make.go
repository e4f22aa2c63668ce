package locks

import (
	"slices"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/protocol/internal/rig"
)

// Make returns the body of this participant's own change. It leaves the cards as they
// are: a change takes effect only when it is read back from the log and accepted.
func (ch *Change) Make(at Position) []byte {
	ch.drawKeys(at)
	if ch.shuffles && ch.order == nil {
		ch.SetOrder(cipher.DrawPermutation(at.Secret("permutation", 0), ch.Cards))
	}
	var keys, proofs []byte
	var locks, outs []group.Elements
	for _, p := range ch.seals {
		keys = append(keys, p.from.key.Exponent()...)
	}
	for i, p := range ch.parts {
		// The parts of one fresh lock are neighbours, and the first brings the lock.
		bringsLock := len(ch.fresh) > 0 && (i == 0 || p.to != ch.parts[i-1].to)
		x := ch.suite.exponent(p.from, p.to)
		statement := ch.compute(p, x, bringsLock)
		ch.parts[i].statement = statement
		if bringsLock {
			locks = append(locks, statement.Y)
		}
		outs = append(outs, statement.Out)
		proofs = append(proofs, ch.prove(at, i, statement, x)...)
	}
	elements := ch.suite.Group.Concat(append(locks, outs...)...)
	body := slices.Concat(elements.Append(keys), proofs)
	if ch.suite.Rig.Tamper == nil {
		ch.made = &ownBody{body, elements}
	}
	return body
}

// compute raises a part's cards to x, and with them its lock if that is fresh.
func (ch *Change) compute(p part, x group.Scalar, bringsLock bool) proof.Statement {
	g := ch.suite.Group
	s := proof.Statement{B: ch.suite.public(p.from), In: ch.suite.Elements(p.cards)}
	if bringsLock {
		powers := g.Concat(s.B, s.In).Exp(x) // one batch is faster than two,
		powers.Append(nil)                   // also to encode, which its slices remember
		p.to.y = powers.Slice(0, 1)
		s.Out = powers.Slice(1, powers.Len())
	} else {
		s.Out = s.In.Exp(x)
	}
	s.Y = ch.suite.public(p.to)
	if ch.shuffles {
		s.Out = ch.order.Elements(g, s.Out)
	}
	if tamper := ch.suite.Rig.Tamper; tamper != nil {
		tampered := ch.describe(p, s)
		tamper(&tampered)
		s.Y, s.Out = tampered.Y, tampered.Out
	}
	return s
}

func (ch *Change) describe(p part, s proof.Statement) rig.Change {
	// A seal stands in for a strip, so a seat that would cheat at one cheats at the other.
	return rig.Change{Seat: ch.Seat, Shuffle: ch.shuffles, Strip: p.to == nil || p.to.sealOf > 0, Y: s.Y, In: s.In, Out: s.Out}
}

func (ch *Change) prove(at Position, part int, s proof.Statement, x group.Scalar) []byte {
	if ch.suite.Unproved != nil {
		return nil
	}
	w := proof.Witness{X: x}
	_, _ = at.Secret("proof", part).Read(w.Entropy[:]) // a stream never fails
	if ch.shuffles {
		w.Order = *ch.order
		ch.suite.shuffling.Lock()
		defer ch.suite.shuffling.Unlock()
		return ch.suite.shuffler().Prove(ch.context(at, part), s, w)
	}
	return proof.ProveRelock(ch.context(at, part), s, w)
}
