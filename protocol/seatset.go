package protocol

import "math/bits"

// A seatSet is a set of seats, as a value.
type seatSet [MaxSeats / 64]uint64

func firstSeats(n int) (s seatSet) {
	for seat := range n {
		s.add(seat)
	}
	return s
}

func only(seat int) (s seatSet) {
	s.add(seat)
	return s
}

func (s *seatSet) add(seat int)      { s[seat/64] |= 1 << (seat % 64) }
func (s *seatSet) remove(seat int)   { s[seat/64] &^= 1 << (seat % 64) }
func (s *seatSet) has(seat int) bool { return s[seat/64]>>(seat%64)&1 == 1 }

func (s *seatSet) addAll(other seatSet) {
	for i := range s {
		s[i] |= other[i]
	}
}

func (s *seatSet) within(other seatSet) bool {
	union := other
	union.addAll(*s)
	return union == other
}

func (s *seatSet) meets(other seatSet) bool {
	var common uint64
	for i := range s {
		common |= s[i] & other[i]
	}
	return common != 0
}

func (s *seatSet) count() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// list returns the seats in order.
func (s *seatSet) list() (seats []int) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			seats = append(seats, 64*i+bits.TrailingZeros64(word))
		}
	}
	return seats
}
