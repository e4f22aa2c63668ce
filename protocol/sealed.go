package protocol

import (
	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/group"
)

// A lock is one seat's layer, y = g^k. The nil lock is no layer.
type lock struct {
	y   group.Elements
	key *cipher.Key // if it is this seat's, or has been revealed
}

// A sealed card is a token raised to the product of its locks' keys. It is a
// value: an operation works on copies, and commits them when it is done.
type sealed struct {
	batch group.Elements
	index int

	// locked says which entries of locks are on the card. So a strip changes one
	// bit, and cards that were locked together share one slice that never changes.
	locked seatSet
	locks  *[]*lock
}

func (s *sealed) lockOf(seat int) *lock {
	if !s.locked.has(seat) {
		return nil
	}
	return (*s.locks)[seat]
}

// setLock gives each card the seat's new lock, or none.
func (t *Table) setLock(cards []*sealed, seat int, to *lock) {
	changed := map[*[]*lock]*[]*lock{}
	for _, s := range cards {
		if to == nil {
			s.locked.remove(seat)
			continue
		}
		if changed[s.locks] == nil {
			locks := make([]*lock, t.config.Seats)
			if s.locks != nil {
				copy(locks, *s.locks)
			}
			locks[seat], changed[s.locks] = to, &locks
		}
		s.locks = changed[s.locks]
		s.locked.add(seat)
	}
}

func copiesOf(cards []*card) []*sealed {
	values, copies := make([]sealed, len(cards)), make([]*sealed, len(cards))
	for i, c := range cards {
		values[i], copies[i] = c.sealed, &values[i]
	}
	return copies
}

// ciphertexts returns the cards as one vector.
func (t *Table) ciphertexts(cards []*sealed) group.Elements {
	var runs []group.Elements
	indices := make([]int, 0, len(cards))
	for i, s := range cards {
		indices = append(indices, s.index)
		if i+1 == len(cards) || cards[i+1].batch != s.batch {
			runs, indices = append(runs, s.batch.Gather(indices)), indices[:0]
		}
	}
	if len(runs) == 1 {
		return runs[0]
	}
	return t.config.Group.Concat(runs...)
}

// public returns what a statement has for a lock.
func (t *Table) public(l *lock) group.Elements {
	if l == nil {
		return t.config.Group.Generator()
	}
	return l.y
}

// exponent returns the x that changes one lock to another.
func (t *Table) exponent(from, to *lock) group.Scalar {
	x := t.config.Group.Field().Uint(1)
	if from != nil {
		x = from.key.Inverse()
	}
	if to != nil {
		x = x.Mul(to.key.Scalar())
	}
	return x
}

// freshLock returns a lock whose y is still to come, with its key if the seat is
// this one. The key follows from the head, so it is new in every step.
func (t *Table) freshLock(seat int) *lock {
	if seat != t.chain.seat {
		return &lock{}
	}
	key := cipher.DrawKey(t.config.Group, t.chain.me.secret(t.chain.head, "key", 0))
	if t.rig.Key != nil {
		key = t.rig.Key(key)
	}
	return &lock{key: &key}
}

// encodings returns public elements in a form that can be sorted and looked up.
func (t *Table) encodings(elements group.Elements) []string {
	all, size := string(elements.Append(nil)), t.config.Group.Info().ElementSize
	each := make([]string, elements.Len())
	for i := range each {
		each[i] = all[i*size : (i+1)*size]
	}
	return each
}
