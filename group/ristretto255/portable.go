package ristretto255

import (
	"slices"

	r255 "github.com/gtank/ristretto255"

	"example.com/mentalpoker/group"
)

func newPortable() group.Group { return group.Adapt[*r255.Element](portable{"portable"}) }

// portable presents github.com/gtank/ristretto255 to [group.Adapt].
type portable struct{ path }

var _ interface {
	group.MultiExper[*r255.Element]
	group.VarTimeMultiExper[*r255.Element]
} = portable{}

func (portable) Identity() *r255.Element  { return r255.NewIdentityElement() }
func (portable) Generator() *r255.Element { return r255.NewGeneratorElement() }

func (portable) Hash(domain string, message []byte) *r255.Element {
	e, _ := new(r255.Element).SetUniformBytes(expand(domain, message)) // fails only on a wrong length
	return e
}

func (portable) Decode(b []byte) (*r255.Element, bool) {
	e, err := new(r255.Element).SetCanonicalBytes(b)
	return e, err == nil
}

func (portable) Encode(dst []byte, e *r255.Element)   { copy(dst, e.Bytes()) }
func (portable) Equal(a, b *r255.Element) bool        { return a.Equal(b) == 1 }
func (portable) Mul(a, b *r255.Element) *r255.Element { return new(r255.Element).Add(a, b) }

func (portable) Exp(a *r255.Element, k group.Scalar) *r255.Element {
	s := libraryScalars(k.Bytes())[0]
	defer s.Zero()
	return new(r255.Element).ScalarMult(s, a)
}

// libraryScalars converts the encodings of scalars, and clears them.
func libraryScalars(encodings []byte) []*r255.Scalar {
	defer clear(encodings)
	values := make([]r255.Scalar, len(encodings)/32)
	scalars := make([]*r255.Scalar, len(values))
	for i := range values {
		b := encodings[32*i : 32*(i+1)]
		slices.Reverse(b)
		scalars[i], _ = values[i].SetCanonicalBytes(b) // a group.Scalar is always reduced
	}
	return scalars
}
