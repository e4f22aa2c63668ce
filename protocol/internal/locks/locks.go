// Package locks is the algebra of hidden cards: the locks on a ciphertext, and how a
// seat changes its own. It knows nothing of logs, hands or holders.
//
// A lock is one seat's layer of encryption, known to all as y = g^k. A ciphertext is a
// card's token raised to the key of every lock on it, and each change keeps that true.
package locks

import (
	"sync"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/scout"
	"example.com/mentalpoker/protocol/internal/rig"
	"example.com/mentalpoker/protocol/internal/seats"
)

// A Lock is one seat's layer. The nil lock is no layer.
type Lock struct {
	y group.Elements
	// key is known if the lock is this seat's own, or its key has been published.
	key *cipher.Key
	// sealOf, unless zero, says that the lock is a seal on that many cards: its key may be
	// published to take it off all of them at once. Any other use of the lock breaks the
	// seal, by setting this to zero, because the key would then show more than those cards.
	sealOf int
}

// A Ciphertext is a card under its locks. It is a value, so an operation can work on
// copies, and commit them only when it is done.
type Ciphertext struct {
	// Locked is the seats that have a lock on the card.
	Locked seats.Set
	// SealedFor is the recipient for which any seals on the card were made.
	SealedFor int

	// The card's value is the element at this index of the vector in which it was sent.
	batch group.Elements
	index int
	// locks is by seat. Cards that were locked together share one such list, which never
	// changes, so a strip only takes the seat out of Locked.
	locks *[]*Lock
	// opened is the seats that have unsealed the card by publishing a key. Their layers are
	// still on the element in the batch, and are taken off only when its value is needed.
	// For a card that another player holds, it usually never is.
	opened seats.Set
}

// LockOf returns the seat's lock on the card, or nil.
func (c *Ciphertext) LockOf(seat int) *Lock {
	if !c.Locked.Has(seat) {
		return nil
	}
	return (*c.locks)[seat]
}

// Exists reports whether c is not the zero Ciphertext.
func (c *Ciphertext) Exists() bool { return c.batch != nil }

// BreakSeals makes every seal on the card an ordinary lock, whose key stays secret.
func (c *Ciphertext) BreakSeals() {
	for _, seat := range c.Locked.List() {
		c.LockOf(seat).sealOf = 0
	}
}

// A Suite is one participant's tools for a table's cards. Participants share none,
// even in one process.
type Suite struct {
	Group group.Group
	Rig   rig.Rig
	// Role is nil unless an audit is spread over several cores.
	Role *scout.Role
	// Unproved, if set, turns proofs off, and is given each accepted change instead.
	Unproved func(*Change)

	tokens   func() *cipher.Tokens
	shuffler func() *proof.Shuffler
	// shuffling guards the shuffler, since a user's argument need not be safe for concurrent
	// use. A prepared deck is worked on while a player thinks, and so may be a count.
	shuffling sync.Mutex
}

// NewSuite returns the tools for a table. The tokens and the shuffler are built when first needed.
func NewSuite(g group.Group, argument proof.Argument, cards int) *Suite {
	return &Suite{
		Group:    g,
		tokens:   sync.OnceValue(func() *cipher.Tokens { return cipher.NewTokens(g, cards) }),
		shuffler: sync.OnceValue(func() *proof.Shuffler { return proof.NewShuffler(g, argument, cards) }),
	}
}

// Token returns a face-up card.
func (s *Suite) Token(face int) Ciphertext {
	return Ciphertext{batch: s.tokens().Deck().Elements(), index: face}
}

// setLock gives each card the seat's new lock, or none.
func setLock(cards []*Ciphertext, seat int, to *Lock) {
	changed := map[*[]*Lock]*[]*Lock{}
	for _, c := range cards {
		if to == nil {
			c.Locked.Remove(seat)
			continue
		}
		if changed[c.locks] == nil {
			var old []*Lock
			if c.locks != nil {
				old = *c.locks
			}
			locks := make([]*Lock, max(len(old), seat+1))
			copy(locks, old)
			locks[seat] = to
			changed[c.locks] = &locks
		}
		c.locks = changed[c.locks]
		c.Locked.Add(seat)
	}
}

// public returns what a statement has for a lock: its y, or g for none.
func (s *Suite) public(l *Lock) group.Elements {
	if l == nil {
		return s.Group.Generator()
	}
	return l.y
}

// exponent returns the x that changes one lock to another. Both keys must be known.
func (s *Suite) exponent(from, to *Lock) group.Scalar {
	x := s.Group.Field().Uint(1)
	if from != nil {
		x = from.key.Inverse()
	}
	if to != nil {
		x = x.Mul(to.key.Scalar())
	}
	return x
}
