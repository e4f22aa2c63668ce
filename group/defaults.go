package group

import "math/bits"

// defaults implements the optional interfaces over the methods of [Simple].
type defaults[E any] struct{ Simple[E] }

func (defaults[E]) Grain() (powers, terms int) { return 16, 48 }

func (d defaults[E]) HashAll(dst []E, domain string, messages [][]byte) {
	for i, message := range messages {
		dst[i] = d.Hash(domain, message)
	}
}

func (d defaults[E]) DecodeAll(dst []E, b []byte) (ok bool) {
	size := len(b) / len(dst)
	for i := range dst {
		if dst[i], ok = d.Decode(b[i*size : (i+1)*size]); !ok {
			return false
		}
	}
	return true
}

func (d defaults[E]) EncodeAll(dst []byte, src []E) {
	size := len(dst) / len(src)
	for i, e := range src {
		d.Encode(dst[i*size:(i+1)*size], e)
	}
}

func (d defaults[E]) ExpAll(dst, src []E, k Scalar) {
	for i, e := range src {
		dst[i] = d.Exp(e, k)
	}
}

func (d defaults[E]) MultiExp(bases []E, k Scalars) E {
	product := d.Exp(bases[0], k.At(0))
	for i := 1; i < len(bases); i++ {
		product = d.Mul(product, d.Exp(bases[i], k.At(i)))
	}
	return product
}

// VarTimeMultiExp is Straus's method with sliding windows. Each base's windows
// are multiplied into one slot per bit position, so memory does not grow with
// the number of bases and all of them share one chain of squarings.
func (d defaults[E]) VarTimeMultiExp(bases []E, k Scalars) E {
	width := max(1, bits.Len(uint(k.Bits()))-4)
	slots := make([]partial[E], k.Bits())
	odd := make([]E, 1<<(width-1)) // odd[j] = base^(2j+1)
	integers := k.Integers()
	for i, base := range bases {
		square := d.Mul(base, base)
		odd[0] = base
		for j := 1; j < len(odd); j++ {
			odd[j] = d.Mul(odd[j-1], square)
		}
		for at := 0; at < len(slots); at++ {
			if window := integers[i].Window(at, width); window&1 == 1 {
				slots[at].mul(d, odd[window/2])
				at += width - 1
			}
		}
	}
	product := d.Identity()
	for at := len(slots) - 1; at >= 0; at-- {
		if product = d.Mul(product, product); slots[at].started {
			product = d.Mul(product, slots[at].value)
		}
	}
	return product
}

// A partial is a product that may have no factor yet.
type partial[E any] struct {
	value   E
	started bool
}

func (p *partial[E]) mul(s Simple[E], e E) {
	if p.started {
		e = s.Mul(p.value, e)
	}
	p.value, p.started = e, true
}
