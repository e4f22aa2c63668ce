package protocol

import (
	"bytes"
	"context"
	"fmt"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/protocol/internal/rig"
)

// A move is a seat changing its lock on some cards: a relock, which keeps their
// order, or a shuffle. Every operation on cards is made of these two.
//
// Its body is the new lock if that is fresh, then the new ciphertexts of each
// part, then in proved mode a proof for each part.
type move struct {
	t     *Table
	seat  int
	parts []part
	cards int
	to    *lock // nil to strip
	fresh bool

	shuffles bool
	order    cipher.Permutation // set by the mover before it makes a shuffle
	made     []byte             // the body, if this process made it and so need not check it
}

// A part is the cards that bear the same lock of the mover. It is one statement.
type part struct {
	from  *lock
	cards []*sealed
}

// relock returns the move to a lock that is already known, or to none.
func (t *Table) relock(seat int, cards []*sealed, to *lock) *move {
	m := &move{t: t, seat: seat, cards: len(cards), to: to}
	index := map[*lock]int{}
	for _, s := range cards {
		from := s.lockOf(seat)
		i, ok := index[from]
		if !ok {
			i, index[from], m.parts = len(m.parts), len(m.parts), append(m.parts, part{from: from})
		}
		m.parts[i].cards = append(m.parts[i].cards, s)
	}
	return m
}

func (t *Table) relockAfresh(seat int, cards []*sealed) *move {
	m := t.relock(seat, cards, t.freshLock(seat))
	m.fresh = true
	return m
}

// shuffle returns the shuffle of cards that all bear the same locks. A nil order
// is a random one. With one card there is no order to hide, so it is a relock.
func (t *Table) shuffle(seat int, cards []*sealed, order *cipher.Permutation) *move {
	m := t.relockAfresh(seat, cards)
	m.shuffles = len(cards) > 1
	if order != nil {
		m.order = *order
	} else if seat == t.chain.seat {
		m.order = cipher.DrawPermutation(t.chain.me.secret(t.chain.head, "permutation", 0), len(cards))
	}
	return m
}

// play awaits the move, unless it has no cards.
func (m *move) play(ctx context.Context, action Action) error {
	if m.cards == 0 {
		return nil
	}
	return m.t.turn(ctx, m.turn(action))
}

func (m *move) turn(action Action) turn {
	return turn{
		step:   Step{Seat: m.seat, Action: action, Cards: m.cards},
		make:   func(context.Context) ([]byte, error) { return m.make(), nil },
		accept: func(body []byte) error { return m.accept(body, action) },
	}
}

func (m *move) context(part int) proof.Context {
	return proof.Context{Group: m.t.config.Group, Head: m.t.chain.head, Seat: m.seat, Index: part}
}

func (m *move) describe(s proof.Statement) rig.Move {
	return rig.Move{Seat: m.seat, Shuffle: m.shuffles, Strip: m.to == nil, Y: s.Y, In: s.In, Out: s.Out}
}

func (m *move) make() []byte {
	t, g := m.t, m.t.config.Group
	var body, proofs []byte
	for i, p := range m.parts {
		s, x := proof.Statement{B: t.public(p.from), Y: t.public(m.to), In: t.ciphertexts(p.cards)}, t.exponent(p.from, m.to)
		sendsLock := m.fresh && i == 0
		if sendsLock {
			powers := g.Concat(s.B, s.In).Exp(x) // in one batch
			s.Y, s.Out = powers.Slice(0, 1), powers.Slice(1, powers.Len())
			m.to.y = s.Y
		} else {
			s.Out = s.In.Exp(x)
		}
		if m.shuffles {
			s.Out = m.order.Elements(g, s.Out)
		}
		if t.rig.Tamper != nil {
			tampered := m.describe(s)
			t.rig.Tamper(&tampered)
			s.Y, s.Out = tampered.Y, tampered.Out
		}
		if sendsLock {
			body = s.Y.Append(body)
		}
		body, proofs = s.Out.Append(body), append(proofs, m.prove(i, s, x)...)
	}
	if body = append(body, proofs...); t.rig.Tamper == nil {
		m.made = body
	}
	return body
}

func (m *move) prove(part int, s proof.Statement, x group.Scalar) []byte {
	if m.t.config.Mode == Showdown {
		return nil
	}
	w := proof.Witness{X: x, Order: m.order, Entropy: m.t.chain.me.secretBytes(m.t.chain.head, "proof", part)}
	if m.shuffles {
		return m.t.shuffler().Prove(m.context(part), s, w)
	}
	return proof.ProveRelock(m.context(part), s, w)
}

func (m *move) accept(body []byte, action Action) error {
	t := m.t
	statements, proofs, err := m.parse(body)
	if err != nil {
		return err
	}
	own := m.made != nil && bytes.Equal(body, m.made)
	if !own {
		if err := m.verify(statements, proofs); err != nil {
			return err
		}
	}
	if m.fresh {
		// A copy, or the lock would keep the whole deck that it came with in memory.
		m.to.y = t.config.Group.Concat(statements[0].Y)
	}
	for i, p := range m.parts {
		for index, s := range p.cards {
			s.batch, s.index = statements[i].Out, index
		}
		t.setLock(p.cards, m.seat, m.to)
		if t.rig.Accepted != nil {
			t.rig.Accepted(m.describe(statements[i]))
		}
	}
	if t.config.Mode == Showdown {
		t.keepEvidence(Step{t.chain.height, m.seat, action, m.cards}, m, statements, own)
	}
	return nil
}

// parse takes the inputs from this participant's own state, never from the body.
func (m *move) parse(body []byte) (statements []proof.Statement, proofs []byte, err error) {
	t, g, next := m.t, m.t.config.Group, 0
	if m.fresh {
		next = 1
	}
	cut := min(len(body), (next+m.cards)*g.Info().ElementSize)
	sent, err := g.Decode(body[:cut], next+m.cards)
	if err != nil {
		return nil, nil, err
	}
	Y := t.public(m.to)
	if m.fresh {
		Y = sent.Slice(0, 1)
	}
	for _, p := range m.parts {
		out := sent.Slice(next, next+len(p.cards))
		statements = append(statements, proof.Statement{B: t.public(p.from), Y: Y, In: t.ciphertexts(p.cards), Out: out})
		next += len(p.cards)
	}
	return statements, body[cut:], nil
}

func (m *move) verify(statements []proof.Statement, proofs []byte) error {
	size := proof.RelockSize(m.t.config.Group)
	switch {
	case m.t.config.Mode == Showdown:
		size = 0
	case m.shuffles:
		return m.t.shuffler().Verify(m.context(0), statements[0], proofs)
	}
	if len(proofs) != len(statements)*size {
		return fmt.Errorf("%w: %d bytes of proof, not %d", proof.ErrInvalid, len(proofs), len(statements)*size)
	}
	for i := 0; size > 0 && i < len(statements); i++ {
		if err := proof.VerifyRelock(m.context(i), statements[i], proofs[i*size:(i+1)*size]); err != nil {
			return err
		}
	}
	return nil
}
