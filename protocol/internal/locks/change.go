package locks

import (
	"bytes"
	"io"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/group"
)

// A Change is a lock change: one seat changing its lock on some cards. It is a relock, which
// keeps their order, or a shuffle. Every operation on cards is made of these.
//
// Its body has, in this order: the key of each seal that it opens, each fresh lock,
// the new ciphertexts of each part, and unless proofs are off a proof for each part.
type Change struct {
	Seat int
	// Cards is how many cards it changes.
	Cards int

	suite *Suite
	// The cards in seals lose their lock by a published key. Those in parts change it by a
	// proved statement for each part. The locks in fresh are new with this change.
	seals, parts []part
	fresh        []*Lock

	shuffles bool
	order    *cipher.Permutation // nil for a random one

	// made is nil unless this process made the body, and so need not decode or check it.
	made *ownBody
}

// An ownBody is a body, and the group elements that it encodes.
type ownBody struct {
	bytes    []byte
	elements group.Elements
}

func (o *ownBody) is(body []byte) bool { return o != nil && bytes.Equal(o.bytes, body) }

// A part is cards that go from one lock of the seat to one other.
type part struct {
	from, to *Lock
	cards    []*Ciphertext
	// statement is set once the change is made or accepted.
	statement proof.Statement
}

// A Position is the point in a table's history to which a change is bound.
type Position struct {
	Head [32]byte
	// Secret yields the seat's randomness for this head. It is nil unless the seat
	// is this participant.
	Secret func(purpose string, index int) io.Reader
}

// byLock splits cards by the seat's lock on them, in order of first appearance.
func byLock(seat int, cards []*Ciphertext, to *Lock) (parts []part) {
	index := map[*Lock]int{}
	for _, c := range cards {
		from := c.LockOf(seat)
		i, ok := index[from]
		if !ok {
			i = len(parts)
			index[from] = i
			parts = append(parts, part{from: from, to: to})
		}
		if parts[0].cards == nil { // the first part is usually the only one
			parts[0].cards = make([]*Ciphertext, 0, len(cards))
		}
		parts[i].cards = append(parts[i].cards, c)
	}
	return parts
}

// Relock returns the change to a lock that the seat has on other cards.
func (s *Suite) Relock(seat int, cards []*Ciphertext, to *Lock) *Change {
	return &Change{suite: s, Seat: seat, Cards: len(cards), parts: byLock(seat, cards, to)}
}

// RelockAfresh returns the change that puts a new lock on each list of cards.
func (s *Suite) RelockAfresh(seat int, lists ...[]*Ciphertext) *Change {
	ch := &Change{suite: s, Seat: seat}
	for _, cards := range lists {
		ch.addFresh(cards, &Lock{})
	}
	return ch
}

func (ch *Change) addFresh(cards []*Ciphertext, to *Lock) {
	ch.Cards += len(cards)
	ch.fresh = append(ch.fresh, to)
	ch.parts = append(ch.parts, byLock(ch.Seat, cards, to)...)
}

// Shuffle returns the shuffle, under a new lock, of cards that all bear the same
// locks. With one card there is no order to hide, so it is a relock.
func (s *Suite) Shuffle(seat int, cards []*Ciphertext) *Change {
	ch := s.RelockAfresh(seat, cards)
	ch.shuffles = len(cards) > 1
	return ch
}

// SetOrder makes a shuffle use this order, and not a random one.
func (ch *Change) SetOrder(order cipher.Permutation) { ch.order = &order }

// Seal returns the change that puts a new seal on each list of cards that is not empty.
//
// Publishing a seal's key tells what stripping the cards would have told, but only if
// every recipient's lock was on them before the seal. The caller must see to that.
func (s *Suite) Seal(seat int, lists [][]*Ciphertext) *Change {
	ch := &Change{suite: s, Seat: seat}
	for _, cards := range lists {
		if len(cards) > 0 {
			ch.addFresh(cards, &Lock{sealOf: len(cards)})
		}
	}
	return ch
}

// isSeal reports whether the part is all the cards of an unbroken seal.
func (p part) isSeal() bool { return p.from != nil && p.from.sealOf == len(p.cards) }

// Unsealed returns those of the cards that [Suite.Strip] could not take the seat's
// lock off by publishing a key.
func Unsealed(seat int, cards []*Ciphertext) (unsealed []*Ciphertext) {
	for _, p := range byLock(seat, cards, nil) {
		if !p.isSeal() {
			unsealed = append(unsealed, p.cards...)
		}
	}
	return unsealed
}

// Strip returns the change that takes the seat's locks off the cards. Where these are
// all the cards of a seal, it publishes the key; elsewhere it relocks to no lock.
func (s *Suite) Strip(seat int, cards []*Ciphertext) *Change {
	ch := &Change{suite: s, Seat: seat, Cards: len(cards)}
	for _, p := range byLock(seat, cards, nil) {
		if p.isSeal() {
			ch.seals = append(ch.seals, p)
		} else {
			ch.parts = append(ch.parts, p)
		}
	}
	return ch
}

// OpensSeals reports whether the change publishes any key.
func (ch *Change) OpensSeals() bool { return len(ch.seals) > 0 }

// elements returns the number of group elements that the body has before its proofs.
func (ch *Change) elements() int {
	n := len(ch.fresh)
	for _, p := range ch.parts {
		n += len(p.cards)
	}
	return n
}

// Size returns the length of the body, for a change that is not a shuffle.
func (ch *Change) Size() int {
	g := ch.suite.Group
	return len(ch.seals)*g.Field().Size() + ch.elements()*g.Info().ElementSize + len(ch.parts)*ch.suite.relockProofSize()
}

func (s *Suite) relockProofSize() int {
	if s.Unproved != nil {
		return 0
	}
	return proof.RelockSize(s.Group)
}

// drawKeys derives the keys of the fresh locks, if the seat is this participant. They
// follow from the head, so they are new in every step, and each has its own index.
func (ch *Change) drawKeys(at Position) {
	for i, l := range ch.fresh {
		if at.Secret == nil || l.key != nil {
			return
		}
		key := cipher.DrawKey(ch.suite.Group, at.Secret("key", i))
		if replace := ch.suite.Rig.Key; replace != nil {
			key = replace(key)
		}
		l.key = &key
	}
}

func (ch *Change) context(at Position, part int) proof.Context {
	return proof.Context{Group: ch.suite.Group, Head: at.Head, Seat: ch.Seat, Index: part}
}
