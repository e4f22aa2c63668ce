package curve

import (
	"filippo.io/edwards25519"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/signed"
)

// A Comb is a point times 1, 2^32, 2^64 and so on. Each of those teeth takes 32
// bits of an exponent, so a multiple of the point needs an eighth of the doublings.
type Comb [teeth]Point

const (
	teeth     = 8
	toothBits = 256 / teeth
)

func (c *path[L]) NewComb(p Point) *Comb {
	w := c.workspace()
	defer c.pool.Put(w)
	comb := &Comb{p}
	for i := 1; i < teeth; i++ {
		comb[i] = comb[i-1]
		w.doubleOne(comb[i:i+1], toothBits)
	}
	return comb
}

// piece returns the bits of x that belong to one tooth.
func piece(x group.Integer, tooth int) uint64 { return x.Window(tooth*toothBits, toothBits) }

// onCombs adds up multiples of the generator and of the combs' points, whose teeth are
// given end to end. It recodes the exponents and then wipes them. They are cut after they
// are recoded, since a piece with signed digits of its own would need one digit more.
func (c *path[L]) onCombs(others []Point, exponents ...signed.Digits) Point {
	defer clear(exponents)
	for i := range exponents {
		exponents[i].Recode(window)
	}
	return c.straus(c.generator().rows(), others, toothBits/window, func(d *signed.Digits, term int) {
		d[0] = piece(exponents[term/teeth][:], term%teeth)
	})
}

func (c *path[L]) ExpGenerator(k group.Scalar) Point {
	x := make([]signed.Digits, 1)
	k.PutInteger(x[0][:4])
	return c.onCombs(nil, x...)
}

func (c *path[L]) ExpBase(k edwards25519.Scalar) Point { return c.onCombs(nil, valueOf(&k)) }

// valueOf returns k as an exponent that is yet to be recoded.
func valueOf(k *edwards25519.Scalar) signed.Digits {
	b := k.Bytes()
	defer clear(b)
	x := parseWords(b)
	return signed.Digits{x.W0, x.W1, x.W2, x.W3}
}

func (c *path[L]) VarTimeDoubleExp(s, k edwards25519.Scalar, comb *Comb) Point {
	both := []signed.Digits{valueOf(&s), valueOf(&k)}
	if !slidingPays[L]() {
		return c.onCombs(comb[:], both...)
	}
	return c.varTimeSliding(c.generator().odd(), comb[:], toothBits, func(term int) exponent {
		return exponent{piece(both[term/teeth][:], term%teeth)}
	})
}
