package main

import (
	"errors"
	"slices"

	"github.com/drand/kyber"
	"github.com/drand/kyber/proof/dleq"
	"github.com/drand/kyber/util/random"
)

// A kyberSeat plays the reference deal on threshold ElGamal. As in the engine, a
// seat decodes and verifies all but its own messages, and strips every card that
// is not its own in one message with one batched proof. Unlike there, nothing is
// signed or chained, and nobody proves that it knows its key.
type kyberSeat struct {
	p256
	secret kyber.Scalar
	keys   []kyber.Point
	joint  kyber.Point
	tokens []kyber.Point
	deck   elGamalDeck
}

func playKyber() error {
	table, err := seatKyber()
	if err != nil {
		return err
	}
	for _, step := range []struct {
		make   func(s *kyberSeat, mover int) ([]byte, error)
		accept func(s *kyberSeat, me, mover int, message []byte) error
	}{
		{(*kyberSeat).makeShuffle, (*kyberSeat).acceptShuffle},
		{(*kyberSeat).makeStrip, (*kyberSeat).acceptStrip},
	} {
		for mover := range seats {
			message, err := step.make(table[mover], mover)
			for me, s := range table {
				if err == nil && me != mover {
					err = step.accept(s, me, mover, message)
				}
			}
			if err != nil {
				return err
			}
		}
	}
	var views [seats][]int
	for me, s := range table {
		views[me] = s.read(me)
	}
	return checkDeal(views)
}

func seatKyber() (table [seats]*kyberSeat, err error) {
	var announced []byte
	for i := range table {
		s := &kyberSeat{p256: newP256()}
		s.secret, s.deck = s.Scalar().Pick(s.stream), s.plainDeck()
		table[i], s.tokens = s, s.deck.y
		announced = append(announced, encodePoints(s.Point().Mul(s.secret, generator))...)
	}
	for _, s := range table {
		if s.keys, _, err = s.decodePoints(announced, seats); err != nil {
			return table, err
		}
		s.joint = s.Point().Null()
		for _, key := range s.keys {
			s.joint.Add(s.joint, key)
		}
		// Negating costs kyber a multiplication. Done once here, it lets shares be added.
		s.joint.Neg(s.joint)
	}
	return table, nil
}

func (s *kyberSeat) makeShuffle(int) (message []byte, err error) {
	s.deck, message, err = s.shuffle(s.joint, s.deck)
	return message, err
}

func (s *kyberSeat) acceptShuffle(_, _ int, message []byte) (err error) {
	s.deck, err = s.verifyShuffle(s.joint, s.deck, message)
	return err
}

// foreign returns the dealt cards that are not a seat's own, and their first halves.
func (s *kyberSeat) foreign(seat int) (cards []int, bases []kyber.Point) {
	for i := range allDealt {
		if i >= private || !sees(seat, i) {
			cards, bases = append(cards, i), append(bases, s.deck.x[i])
		}
	}
	return cards, bases
}

// combine returns the points' sum under 128-bit weights, drawn from the statement.
func (s *kyberSeat) combine(statement []byte, points []kyber.Point) kyber.Point {
	weights, sum, term := s.XOF(statement), s.Point().Null(), s.Point()
	for _, p := range points {
		sum.Add(sum, term.Mul(s.Scalar().SetBytes(random.Bits(128, false, weights)), p))
	}
	return sum
}

func (s *kyberSeat) addShares(me int, cards []int, shares []kyber.Point) {
	for j, i := range cards {
		if sees(me, i) {
			s.deck.y[i] = s.Point().Add(s.deck.y[i], shares[j])
		}
	}
}

func (s *kyberSeat) makeStrip(me int) ([]byte, error) {
	cards, bases := s.foreign(me)
	shares := make([]kyber.Point, len(cards))
	for j, base := range bases {
		shares[j] = s.Point().Mul(s.secret, base)
	}
	s.addShares(me, cards, shares)
	sent := encodePoints(shares...)
	p, _, _, err := dleq.NewDLEQProof(s, generator, s.combine(append(encodePoints(bases...), sent...), bases), s.secret)
	if err != nil {
		return nil, err
	}
	response, err := p.R.MarshalBinary()
	return slices.Concat(sent, encodePoints(p.VG, p.VH), response), err
}

func (s *kyberSeat) acceptStrip(me, mover int, message []byte) error {
	cards, bases := s.foreign(mover)
	n := len(cards)
	points, response, err := s.decodePoints(message, n+2)
	if err != nil {
		return err
	}
	shares, p := points[:n], dleq.Proof{R: s.Scalar(), VG: points[n], VH: points[n+1]}
	statement := append(encodePoints(bases...), message[:n*s.PointLen()]...)
	base, share := s.combine(statement, bases), s.combine(statement, shares)
	// Verify takes the challenge on trust, so it is derived here as the prover does.
	digest := s.Hash()
	digest.Write(encodePoints(s.keys[mover], share, p.VG, p.VH))
	p.C = s.Scalar().Pick(s.XOF(digest.Sum(nil)))
	s.addShares(me, cards, shares)
	return errors.Join(p.R.UnmarshalBinary(response), p.Verify(s, generator, base, s.keys[mover], share))
}

// read returns the faces of this seat's cards and of the board.
func (s *kyberSeat) read(me int) (faces []int) {
	for i, card := range s.deck.y[:allDealt] {
		if !sees(me, i) {
			continue
		}
		if i < private {
			card = s.Point().Add(card, s.Point().Mul(s.secret, s.deck.x[i]))
		}
		faces = append(faces, slices.IndexFunc(s.tokens, card.Equal))
	}
	return faces
}
