package main

import (
	"bytes"
	"crypto/cipher"
	"errors"
	"slices"

	"github.com/drand/kyber"
	"github.com/drand/kyber/group/nist"
	"github.com/drand/kyber/proof"
	neffshuffle "github.com/drand/kyber/shuffle"
	"github.com/drand/kyber/util/random"
)

// A p256 is kyber's suite, with one seeded stream in place of a system call and
// a new hash for every draw.
type p256 struct {
	*nist.Suite128
	stream cipher.Stream
}

func newP256() p256 {
	suite := nist.NewBlakeSHA256P256()
	return p256{suite, suite.XOF(random.Bits(256, false, suite.RandomStream()))}
}

func (s p256) RandomStream() cipher.Stream { return s.stream }

// generator is nil, which is how kyber is told to use its fixed-base tables.
var generator kyber.Point

// An elGamalDeck is the pairs (r·G, card + r·key).
type elGamalDeck struct{ x, y []kyber.Point }

// plainDeck's cards are multiples of G, which ElGamal allows and which need no hashing.
func (s p256) plainDeck() (d elGamalDeck) {
	card := s.Point().Null()
	for range deckSize {
		card = s.Point().Add(card, s.Point().Base())
		d.x, d.y = append(d.x, s.Point().Null()), append(d.y, card)
	}
	return d
}

func encodePoints(points ...kyber.Point) []byte {
	var b bytes.Buffer
	for _, p := range points {
		_, _ = p.MarshalTo(&b) // a buffer takes everything
	}
	return b.Bytes()
}

func (s p256) decodePoints(message []byte, n int) (points []kyber.Point, rest []byte, err error) {
	cut := n * s.PointLen()
	for b := range slices.Chunk(message[:cut], s.PointLen()) {
		p := s.Point()
		if err := p.UnmarshalBinary(b); err != nil {
			return nil, nil, err
		}
		points = append(points, p)
	}
	return points, message[cut:], nil
}

const shuffleProtocol = "PairShuffle"

func (s p256) shuffle(key kyber.Point, in elGamalDeck) (out elGamalDeck, message []byte, err error) {
	var prover proof.Prover
	out.x, out.y, prover = neffshuffle.Shuffle(s, generator, key, in.x, in.y, s.stream)
	proved, err := proof.HashProve(s, shuffleProtocol, prover)
	return out, append(encodePoints(slices.Concat(out.x, out.y)...), proved...), err
}

func (s p256) verifyShuffle(key kyber.Point, in elGamalDeck, message []byte) (out elGamalDeck, err error) {
	points, proved, err := s.decodePoints(message, 2*deckSize)
	if err != nil {
		return out, err
	}
	out = elGamalDeck{points[:deckSize], points[deckSize:]}
	return out, proof.HashVerify(s, shuffleProtocol, neffshuffle.Verifier(s, generator, key, in.x, in.y, out.x, out.y), proved)
}

// kyberMoves returns the making and the checking of a shuffle, once it has seen
// that the check passes an honest one and refuses it with two cards swapped.
func kyberMoves() (prove, check func() error, err error) {
	s := newP256()
	key := s.Point().Pick(s.stream)
	in, _, err := s.shuffle(key, s.plainDeck())
	if err != nil {
		return nil, nil, err
	}
	_, message, err := s.shuffle(key, in)
	if err != nil {
		return nil, nil, err
	}
	size := s.PointLen()
	if _, err := s.verifyShuffle(key, in, slices.Concat(message[size:2*size], message[:size], message[2*size:])); err == nil {
		return nil, nil, errors.New("kyber accepts a false shuffle")
	}
	prove = func() error {
		_, _, err := s.shuffle(key, in)
		return err
	}
	check = func() error {
		_, err := s.verifyShuffle(key, in, message)
		return err
	}
	return prove, check, check()
}

func kyberShuffle(fixture) (func() error, error) {
	prove, _, err := kyberMoves()
	return prove, err
}

func kyberVerify(fixture) (func() error, error) {
	_, check, err := kyberMoves()
	return check, err
}
