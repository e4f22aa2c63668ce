package group

import (
	"fmt"
	"slices"
	"sync/atomic"
)

// A vector is the adapter's [Elements]. It remembers its encoding, and hands it
// on to its parts, because transcripts hash the same ciphertexts many times.
type vector[E any] struct {
	group    *adapter[E]
	elements []E
	encoded  atomic.Pointer[[]byte]
}

func (v *vector[E]) Len() int { return len(v.elements) }

// Format withholds the elements, since a decrypted card is a secret.
func (v *vector[E]) Format(f fmt.State, _ rune) {
	_, _ = fmt.Fprintf(f, "[%d of %s]", v.Len(), v.group.info.Name)
}

func (v *vector[E]) Append(dst []byte) []byte { return append(dst, v.encoding()...) }

func (v *vector[E]) cached() []byte {
	if b := v.encoded.Load(); b != nil {
		return *b
	}
	return nil
}

func (v *vector[E]) encodedAs(b []byte) *vector[E] {
	v.encoded.Store(&b)
	return v
}

func (v *vector[E]) encoding() []byte {
	if b := v.cached(); b != nil {
		return b
	}
	size := v.group.info.ElementSize
	b := make([]byte, v.Len()*size)
	spread(v.Len(), codecsPerPower*v.group.powersGrain, func(from, to int) {
		v.group.batch.EncodeAll(b[from*size:to*size], v.elements[from:to])
	})
	v.encodedAs(b)
	return b
}

func (v *vector[E]) Equal(other Elements) bool {
	w := v.group.own(other)
	if v.Len() != w.Len() {
		return false
	}
	equal := true
	for i, e := range v.elements {
		equal = v.group.simple.Equal(e, w.elements[i]) && equal
	}
	return equal
}

func (v *vector[E]) Slice(from, to int) Elements {
	part := v.group.vector(slices.Clip(v.elements)[from:to]...)
	if b, size := v.cached(), v.group.info.ElementSize; b != nil {
		return part.encodedAs(b[from*size : to*size])
	}
	return part
}

func (v *vector[E]) Gather(indices []int) Elements {
	if n := len(indices); n > 0 && consecutive(indices) {
		return v.Slice(indices[0], indices[0]+n)
	}
	picked := v.group.vector(make([]E, len(indices))...)
	for i, index := range indices {
		picked.elements[i] = v.elements[index]
	}
	if all, size := v.cached(), v.group.info.ElementSize; all != nil {
		b := make([]byte, 0, len(indices)*size)
		for _, index := range indices {
			b = append(b, all[index*size:(index+1)*size]...)
		}
		return picked.encodedAs(b)
	}
	return picked
}

func consecutive(indices []int) bool {
	for i, index := range indices {
		if index != indices[0]+i {
			return false
		}
	}
	return true
}

func (v *vector[E]) Mul(other Elements) Elements {
	w := v.group.own(other)
	mustMatch(v.Len(), w.Len())
	products := make([]E, v.Len())
	for i, e := range v.elements {
		products[i] = v.group.simple.Mul(e, w.elements[i])
	}
	return v.group.vector(products...)
}

func (v *vector[E]) Exp(k Scalar) Elements {
	v.group.field.mustOwn(k.field)
	if fast, ok := v.group.simple.(GeneratorExper[E]); ok && v == v.group.generator {
		return v.group.vector(fast.ExpGenerator(k))
	}
	powers := make([]E, v.Len())
	spread(v.Len(), v.group.powersGrain, func(from, to int) {
		v.group.batch.ExpAll(powers[from:to], v.elements[from:to], k)
	})
	return v.group.vector(powers...)
}

func (v *vector[E]) MultiExp(k Scalars) Elements {
	return v.group.multiExp(v.group.constant.MultiExp, v.elements, k)
}

func (v *vector[E]) VarTimeMultiExp(k Scalars) Elements {
	return v.group.multiExp(v.group.varTime.VarTimeMultiExp, v.elements, k)
}
