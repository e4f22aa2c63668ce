// Package dice is the arithmetic of rolling dice with no dealer. It knows no cards and
// no log: its caller gets each seat's messages to it.
//
// Every seat commits to a salt, and then opens it. The salts together give a seed, which
// is uniform if any one of them is. Public dice are read from the seed. A hidden die is
// read from the seed and a salt of its own, to which its owner committed beforehand.
package dice

import (
	"encoding/binary"
	"io"
	"math/bits"

	"example.com/mentalpoker/internal/domain"
	"example.com/mentalpoker/internal/secret"
	"example.com/mentalpoker/protocol/internal/commitment"
)

// Unknown is the value of a die that this participant has not seen.
const Unknown = -1

// Secrets yields a seat's randomness for one head.
type Secrets = func(purpose string, index int) io.Reader

// A Seed is the outcome of a roll.
type Seed [32]byte

// Public returns the values of n dice that everyone sees.
func (s Seed) Public(n, sides int) []int {
	random, values := domain.Stream(domain.PublicDice, s[:]), make([]int, n)
	for i := range values {
		values[i] = sample(random, sides)
	}
	return values
}

// sample returns a number from 1 to sides, each exactly as likely.
//
// It scales 64 random bits to that range, and draws again in the few cases that would
// make some numbers likelier (Lemire, 2019). Only sides is ever divided by, and the
// number of draws is independent of the result, so its time tells nothing.
func sample(random io.Reader, sides int) int {
	n := uint64(sides)
	surplus := -n % n // 2^64 mod n
	var b [8]byte
	for {
		_, _ = random.Read(b[:]) // a stream never fails
		scaled, fraction := bits.Mul64(binary.BigEndian.Uint64(b[:]), n)
		if fraction >= surplus {
			return int(scaled) + 1
		}
	}
}

// A Part is one seat's part in a roll.
type Part struct {
	Seat int
	// Dice are the hidden dice that the seat gets.
	Dice []*Die

	// own is the commitment to the seat's salt for the seed. The salt is known if the
	// seat is this participant's, or once it is opened.
	own  commitment.Commitment
	salt secret.Box[commitment.Salt]
}

// NewPart returns the part of a seat that gets n hidden dice.
func NewPart(seat, n, sides int) *Part {
	p := &Part{Seat: seat}
	for range n {
		p.Dice = append(p.Dice, &Die{Owner: seat, Sides: sides, known: Unknown})
	}
	return p
}

// saltOf returns a seat's salt for the seed, which has index 0, or for a die.
func saltOf(secrets Secrets, index int) commitment.Salt {
	return commitment.NewSalt(secrets("dice", index))
}

// Commit returns the seat's first message: a commitment for the seed, and one for each die.
func (p *Part) Commit(head [32]byte, secrets Secrets) (body []byte) {
	for i := range 1 + len(p.Dice) {
		slot := commitment.Slot{Head: head, Seat: p.Seat, Index: i}
		body = append(body, slot.Commit(saltOf(secrets, i), nil)...)
	}
	return body
}

// AcceptCommit reads the first message. The secrets are nil unless the seat is this
// participant's.
func (p *Part) AcceptCommit(head [32]byte, secrets Secrets, body []byte) error {
	sums, err := commitment.Split(body, 1+len(p.Dice))
	if err != nil {
		return err
	}
	read := func(i int) (c commitment.Commitment, salt secret.Box[commitment.Salt]) {
		if secrets != nil {
			salt = secret.Hide(saltOf(secrets, i))
		}
		return commitment.Commitment{Slot: commitment.Slot{Head: head, Seat: p.Seat, Index: i}, Sum: sums[i]}, salt
	}
	p.own, p.salt = read(0)
	for i, die := range p.Dice {
		die.commitment, die.salt = read(1 + i)
	}
	return nil
}

// Open returns the seat's second message, which is its salt for the seed.
func (p *Part) Open() []byte {
	salt := p.salt()
	return salt[:]
}

// AcceptOpen reads the second message.
func (p *Part) AcceptOpen(body []byte) error {
	salts, err := commitment.Split(body, 1)
	if err == nil {
		err = p.own.Check(salts[0], nil)
	}
	if err == nil {
		p.salt = secret.Hide(salts[0])
	}
	return err
}

// Finish returns the seed of a roll whose parts are all opened, and lets this
// participant read its own dice.
//
// The seed covers nothing that was chosen after the commitments, such as a later head.
// Otherwise a seat could try out many seeds, and pick one.
func Finish(parts []*Part) Seed {
	var fields [][]byte
	for _, p := range parts {
		fields = append(fields, p.own.Head[:], domain.Number(p.Seat), p.Open())
	}
	seed := Seed(domain.Sum(domain.Seed, fields...))
	for _, p := range parts {
		for _, die := range p.Dice {
			die.seed = seed
			if die.salt != nil {
				die.known = die.read(die.salt())
			}
		}
	}
	return seed
}

// A Die is a hidden die.
type Die struct {
	Owner, Sides int
	// Number is what it is called.
	Number int

	commitment commitment.Commitment
	seed       Seed
	salt       secret.Box[commitment.Salt] // nil unless the die is this participant's
	known      int
	shown      bool
}

// Known returns the die's value as this participant knows it, or Unknown.
func (d *Die) Known() int { return d.known }

// Shown reports whether everyone has seen the die.
func (d *Die) Shown() bool { return d.shown }

// read returns the value for a salt. It hashes the whole seed: if the salt were only
// added to a number from the seed, an owner could give all its dice the same value.
func (d *Die) read(salt commitment.Salt) int {
	slot := d.commitment.Slot
	return sample(domain.Stream(domain.HiddenDie, d.seed[:], domain.Number(slot.Seat), domain.Number(slot.Index), salt[:]), d.Sides)
}

// Show returns the message that shows some of this participant's dice: their salts.
func Show(dice []*Die) (body []byte) {
	for _, die := range dice {
		salt := die.salt()
		body = append(body, salt[:]...)
	}
	return body
}

// AcceptShow reads that message, and changes nothing unless all of it is valid.
func AcceptShow(dice []*Die, body []byte) error {
	salts, err := commitment.Split(body, len(dice))
	if err != nil {
		return err
	}
	for i, die := range dice {
		if err := die.commitment.Check(salts[i], nil); err != nil {
			return err
		}
	}
	for i, die := range dice {
		die.known, die.shown = die.read(salts[i]), true
	}
	return nil
}
