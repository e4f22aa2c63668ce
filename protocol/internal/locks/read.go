package locks

import (
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/protocol/internal/rig"
	"example.com/mentalpoker/protocol/internal/seats"
)

// Elements returns the cards as one vector.
func (s *Suite) Elements(cards []*Ciphertext) group.Elements { return s.unlock(cards, seats.Set{}) }

// ReadPublic returns the faces of cards that bear no lock, or −1 for any that is no token.
func (s *Suite) ReadPublic(cards []*Ciphertext) []int {
	return s.tokens().VarTimeFind(s.Elements(cards))
}

// ReadPrivate is ReadPublic for cards that bear only locks of these seats, whose keys
// must be known. Its time does not depend on the keys or the faces.
func (s *Suite) ReadPrivate(cards []*Ciphertext, owners seats.Set) []int {
	return s.tokens().Find(s.unlock(cards, owners))
}

// unlock returns the cards without the given seats' locks, and without those whose
// keys are published. Neighbours that lose the same locks take one batch of powers.
func (s *Suite) unlock(cards []*Ciphertext, owners seats.Set) group.Elements {
	removed := func(c *Ciphertext) seats.Set { return c.opened.Union(c.Locked.Without(c.Locked.Without(owners))) }
	alike := func(a, b *Ciphertext) bool {
		lockedTogether := a.locks == b.locks && a.Locked == b.Locked && a.opened == b.opened // the usual case, and quick
		return lockedTogether || removed(a) == removed(b) && (removed(a).Empty() || a.locks == b.locks)
	}
	return s.joinRuns(cards, alike, func(run []*Ciphertext) group.Elements {
		stored := s.gather(run)
		if removed(run[0]).Empty() {
			return stored
		}
		product := s.Group.Field().Uint(1)
		for _, seat := range removed(run[0]).List() {
			product = product.Mul((*run[0].locks)[seat].key.Scalar())
		}
		return stored.Exp(product.Inverse())
	})
}

// gather returns the cards just as their batches have them.
func (s *Suite) gather(cards []*Ciphertext) group.Elements {
	sameBatch := func(a, b *Ciphertext) bool { return a.batch == b.batch }
	return s.joinRuns(cards, sameBatch, func(run []*Ciphertext) group.Elements {
		indices := make([]int, len(run))
		for i, c := range run {
			indices[i] = c.index
		}
		return run[0].batch.Gather(indices)
	})
}

// joinRuns cuts the cards into runs of neighbours that are alike, and joins the vectors
// that each run gives.
func (s *Suite) joinRuns(cards []*Ciphertext, alike func(a, b *Ciphertext) bool, vector func([]*Ciphertext) group.Elements) group.Elements {
	var vectors []group.Elements
	start := 0
	for i, c := range cards {
		if i+1 == len(cards) || !alike(c, cards[i+1]) {
			vectors = append(vectors, vector(cards[start:i+1]))
			start = i + 1
		}
	}
	if len(vectors) == 1 {
		return vectors[0]
	}
	return s.Group.Concat(vectors...)
}

// Encodings returns public elements in a form that can be sorted and looked up.
func (s *Suite) Encodings(elements group.Elements) []string {
	all, size := string(elements.Append(nil)), s.Group.Info().ElementSize
	each := make([]string, elements.Len())
	for i := range each {
		each[i] = all[i*size : (i+1)*size]
	}
	return each
}

// Describe returns what the log shows of a card, for a test's rig.
func (s *Suite) Describe(c *Ciphertext) rig.Card {
	described := rig.Card{Ciphertext: s.Elements([]*Ciphertext{c})}
	for _, seat := range c.Locked.List() {
		described.Locks = append(described.Locks, c.LockOf(seat).y)
	}
	return described
}
