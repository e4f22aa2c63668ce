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

// onCombs adds up multiples of the generator and of the combs' points, whose teeth
// are given end to end. The exponents are cut after they are recoded, since a piece
// with signed digits of its own would need one digit more.
func (c *path[L]) onCombs(others []Point, digits ...signed.Digits) Point {
	return c.straus(c.generator().rows(), others, toothBits/window, func(term int) signed.Digits {
		return signed.Digits{piece(digits[term/teeth][:], term%teeth)}
	})
}

func (c *path[L]) ExpGenerator(k group.Scalar) Point {
	digits := []signed.Digits{recode(k, window)}
	defer clear(digits)
	return c.onCombs(nil, digits...)
}

func (c *path[L]) ExpBase(k edwards25519.Scalar) Point {
	b := k.Bytes()
	x := exponentOf(parseWords(b))
	digits := []signed.Digits{signed.Recode(x[:], window)}
	clear(b)
	clear(x[:])
	defer clear(digits)
	return c.onCombs(nil, digits...)
}

func (c *path[L]) VarTimeDoubleExp(s, k edwards25519.Scalar, comb *Comb) Point {
	both := [...]exponent{exponentOf(parseWords(s.Bytes())), exponentOf(parseWords(k.Bytes()))}
	if !slidingPays[L]() {
		return c.onCombs(comb[:], signed.Recode(both[0][:], window), signed.Recode(both[1][:], window))
	}
	return c.varTimeSliding(c.generator().odd(), comb[:], toothBits, func(term int) exponent {
		return exponent{piece(both[term/teeth][:], term%teeth)}
	})
}
