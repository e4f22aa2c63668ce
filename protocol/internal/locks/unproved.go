package locks

import (
	"errors"
	"slices"
)

// This file is what showdown mode needs in place of proofs: to publish keys after the
// hand, and check the accepted changes against them.

// Fresh returns the locks that the change made.
func (ch *Change) Fresh() []*Lock { return ch.fresh }

// Repeats reports whether an accepted change has two equal ciphertexts in one part.
func (ch *Change) Repeats() bool {
	return slices.ContainsFunc(ch.parts, func(p part) bool {
		out := ch.suite.Encodings(p.statement.Out)
		slices.Sort(out)
		return len(slices.Compact(out)) < len(p.cards)
	})
}

// Recompute checks an accepted change against the seat's published keys: a relock
// exactly, and a shuffle up to its order.
func (ch *Change) Recompute() error {
	if ch.made != nil {
		return nil
	}
	s := ch.suite
	for _, p := range ch.parts {
		want := s.Encodings(p.statement.In.Exp(s.exponent(p.from, p.to)))
		got := s.Encodings(p.statement.Out)
		if ch.shuffles {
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
