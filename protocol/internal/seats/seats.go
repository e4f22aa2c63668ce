// Package seats has sets of seat numbers.
package seats

import "math/bits"

const (
	// Max is the most seats that a table can have.
	Max = 256
	// Spectator is the seat of a participant that has none.
	Spectator = -1
)

// A Set is a set of seats. It is a value, so it can be copied and compared.
type Set [Max / 64]uint64

// Of returns the set of the given seats.
func Of(seats ...int) (s Set) {
	for _, seat := range seats {
		s.Add(seat)
	}
	return s
}

// First returns the set of seats 0 to n−1.
func First(n int) (s Set) {
	for seat := range n {
		s.Add(seat)
	}
	return s
}

// All returns the set of every seat that a table could ever have.
func All() (s Set) {
	for i := range s {
		s[i] = ^uint64(0)
	}
	return s
}

// Add puts a seat in the set.
func (s *Set) Add(seat int) { s[seat/64] |= 1 << (seat % 64) }

// Remove takes a seat out of the set.
func (s *Set) Remove(seat int) { s[seat/64] &^= 1 << (seat % 64) }

// Has reports whether the set has the seat. It never has a negative one.
func (s Set) Has(seat int) bool { return seat >= 0 && s[seat/64]>>(seat%64)&1 == 1 }

// Union returns the seats that are in either set.
func (s Set) Union(other Set) Set {
	for i := range s {
		s[i] |= other[i]
	}
	return s
}

// Without returns the seats that are not in the other set.
func (s Set) Without(other Set) Set {
	for i := range s {
		s[i] &^= other[i]
	}
	return s
}

// Empty reports whether the set has no seat.
func (s Set) Empty() bool { return s == Set{} }

// Within reports whether every seat is also in the other set.
func (s Set) Within(other Set) bool { return s.Without(other).Empty() }

// Meets reports whether some seat is also in the other set.
func (s Set) Meets(other Set) bool { return s.Without(other) != s }

// Count returns the number of seats.
func (s Set) Count() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// List returns the seats in order, or nil if there are none.
func (s Set) List() []int {
	if s.Empty() {
		return nil
	}
	seats := make([]int, 0, s.Count())
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			seats = append(seats, 64*i+bits.TrailingZeros64(word))
		}
	}
	return seats
}
