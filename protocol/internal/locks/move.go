package locks

import (
	"io"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/cipher/proof"
)

// A Move is one seat changing its lock on some cards. It is a relock, which keeps
// their order, or a shuffle. Every operation on cards is made of these.
//
// Its body has, in this order: the key of each seal that it opens, each fresh lock,
// the new ciphertexts of each part, and unless proofs are off a proof for each part.
type Move struct {
	Seat int
	// Cards is how many cards it moves.
	Cards int

	suite *Suite
	// seals are taken off by publishing their keys, and parts by a statement each.
	seals, parts []part
	fresh        []*Lock

	shuffles bool
	order    *cipher.Permutation // nil for a random one

	// made is the body, if this process made it and so need not check it.
	made []byte
}

// A part is cards that go from one lock of the mover to one other.
type part struct {
	from, to *Lock
	cards    []*Ciphertext
	// statement is set once the move is made or accepted.
	statement proof.Statement
}

// A Position is the point in a table's history to which a move is bound.
type Position struct {
	Head [32]byte
	// Secret yields the mover's randomness for this head. It is nil unless the mover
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
		parts[i].cards = append(parts[i].cards, c)
	}
	return parts
}

// Relock returns the move to a lock that the seat has on other cards.
func (s *Suite) Relock(seat int, cards []*Ciphertext, to *Lock) *Move {
	return &Move{suite: s, Seat: seat, Cards: len(cards), parts: byLock(seat, cards, to)}
}

// RelockAfresh returns the move that puts a new lock on each list of cards.
func (s *Suite) RelockAfresh(seat int, lists ...[]*Ciphertext) *Move {
	m := &Move{suite: s, Seat: seat}
	for _, cards := range lists {
		m.addFresh(cards, &Lock{})
	}
	return m
}

func (m *Move) addFresh(cards []*Ciphertext, to *Lock) {
	m.Cards += len(cards)
	m.fresh = append(m.fresh, to)
	m.parts = append(m.parts, byLock(m.Seat, cards, to)...)
}

// Shuffle returns the shuffle, under a new lock, of cards that all bear the same
// locks. With one card there is no order to hide, so it is a relock.
func (s *Suite) Shuffle(seat int, cards []*Ciphertext) *Move {
	m := s.RelockAfresh(seat, cards)
	m.shuffles = len(cards) > 1
	return m
}

// SetOrder makes a shuffle use this order, and not a random one.
func (m *Move) SetOrder(order cipher.Permutation) { m.order = &order }

// Seal returns the move that puts a new seal on each list of cards that is not empty.
//
// Publishing a seal's key tells what stripping the cards would have told, but only if
// every recipient's lock was on them before the seal. The caller must see to that.
func (s *Suite) Seal(seat int, lists [][]*Ciphertext) *Move {
	m := &Move{suite: s, Seat: seat}
	for _, cards := range lists {
		if len(cards) > 0 {
			m.addFresh(cards, &Lock{sealOf: len(cards)})
		}
	}
	return m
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

// Strip returns the move that takes the seat's locks off the cards. Where these are
// all the cards of a seal, it publishes the key; elsewhere it relocks to no lock.
func (s *Suite) Strip(seat int, cards []*Ciphertext) *Move {
	m := &Move{suite: s, Seat: seat, Cards: len(cards)}
	for _, p := range byLock(seat, cards, nil) {
		if p.isSeal() {
			m.seals = append(m.seals, p)
		} else {
			m.parts = append(m.parts, p)
		}
	}
	return m
}

// OpensSeals reports whether the move publishes any key.
func (m *Move) OpensSeals() bool { return len(m.seals) > 0 }

// elements returns the number of group elements that the body has before its proofs.
func (m *Move) elements() int {
	n := len(m.fresh)
	for _, p := range m.parts {
		n += len(p.cards)
	}
	return n
}

// Size returns the length of the body, for a move that is not a shuffle.
func (m *Move) Size() int {
	g := m.suite.Group
	return len(m.seals)*g.Field().Size() + m.elements()*g.Info().ElementSize + len(m.parts)*m.suite.relockProofSize()
}

func (s *Suite) relockProofSize() int {
	if s.Unproved != nil {
		return 0
	}
	return proof.RelockSize(s.Group)
}

// drawKeys derives the keys of the fresh locks, if the mover is this participant. They
// follow from the head, so they are new in every step, and each has its own index.
func (m *Move) drawKeys(at Position) {
	for i, l := range m.fresh {
		if at.Secret == nil || l.key != nil {
			return
		}
		key := cipher.DrawKey(m.suite.Group, at.Secret("key", i))
		if replace := m.suite.Rig.Key; replace != nil {
			key = replace(key)
		}
		l.key = &key
	}
}

func (m *Move) context(at Position, part int) proof.Context {
	return proof.Context{Group: m.suite.Group, Head: at.Head, Seat: m.Seat, Index: part}
}
