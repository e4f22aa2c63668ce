package locks

import (
	"errors"
	"slices"
)

// This file is what showdown mode needs in place of proofs: to publish keys after the
// hand, and check the accepted moves against them.

// Fresh returns the locks that the move made.
func (m *Move) Fresh() []*Lock { return m.fresh }

// Repeats reports whether an accepted move has two equal ciphertexts in one part.
func (m *Move) Repeats() bool {
	return slices.ContainsFunc(m.parts, func(p part) bool {
		out := m.suite.Encodings(p.statement.Out)
		slices.Sort(out)
		return len(slices.Compact(out)) < len(p.cards)
	})
}

// Recompute checks an accepted move against the mover's published keys: a relock
// exactly, and a shuffle up to its order.
func (m *Move) Recompute() error {
	if m.made != nil {
		return nil
	}
	s := m.suite
	for _, p := range m.parts {
		want := s.Encodings(p.statement.In.Exp(s.exponent(p.from, p.to)))
		got := s.Encodings(p.statement.Out)
		if m.shuffles {
			slices.Sort(want)
			slices.Sort(got)
		}
		if !slices.Equal(want, got) {
			return errors.New("its revealed key does not explain the cards that it sent")
		}
	}
	return nil
}

// Reveal returns the keys of this seat's own locks, end to end.
func Reveal(locks []*Lock) (body []byte) {
	for _, l := range locks {
		body = append(body, l.key.Exponent()...)
	}
	return body
}

// AcceptKeys checks what [Reveal] returned, and gives each lock its key.
func (s *Suite) AcceptKeys(locks []*Lock, body []byte) error {
	keys, err := s.parseKeys(locks, body, true)
	for i := range keys {
		locks[i].key = &keys[i]
	}
	return err
}
