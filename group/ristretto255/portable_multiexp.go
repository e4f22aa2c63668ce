package ristretto255

import (
	"math/bits"

	r255 "github.com/gtank/ristretto255"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/signed"
)

const (
	// The library keeps 1.3 KB of tables a term. This many stay in cache, and are
	// enough to make the doublings that each call repeats negligible.
	libraryTerms = 256
	// From this many terms, buckets beat the library's sliding windows.
	bucketTerms = 352
)

func (portable) MultiExp(bases []*r255.Element, k group.Scalars) *r255.Element {
	return inChunks((*r255.Element).MultiScalarMult, bases, k)
}

func (portable) VarTimeMultiExp(bases []*r255.Element, k group.Scalars) *r255.Element {
	if len(bases) >= bucketTerms {
		return varTimePippenger(bases, k)
	}
	return inChunks((*r255.Element).VarTimeMultiScalarMult, bases, k)
}

type libraryMultiExp func(z *r255.Element, k []*r255.Scalar, bases []*r255.Element) *r255.Element

func inChunks(multiExp libraryMultiExp, bases []*r255.Element, k group.Scalars) *r255.Element {
	sum := r255.NewIdentityElement()
	for from := 0; from < len(bases); from += libraryTerms {
		to := min(from+libraryTerms, len(bases))
		scalars := libraryScalars(k.Slice(from, to).Append(nil))
		sum.Add(sum, multiExp(r255.NewIdentityElement(), scalars, bases[from:to]))
		for _, s := range scalars {
			s.Zero()
		}
	}
	return sum
}

func varTimePippenger(bases []*r255.Element, k group.Scalars) *r255.Element {
	width := min(max(bits.Len(uint(len(bases)))-3, 2), signed.MaxWidth)
	digits := make([]signed.Digits, len(bases))
	for i, x := range k.Integers() {
		digits[i] = signed.Recode(x, width)
	}
	identity, total := r255.NewIdentityElement(), r255.NewIdentityElement()
	buckets := make([]r255.Element, 1<<(width-1)) // buckets[j] is for digits ±(j+1)
	for at := signed.Windows(k.Bits(), width) - 1; at >= 0; at-- {
		for j := range buckets {
			buckets[j].Set(identity)
		}
		for i, base := range bases {
			switch digit := digits[i].At(at, width); {
			case digit > 0:
				buckets[digit-1].Add(&buckets[digit-1], base)
			case digit < 0:
				buckets[-digit-1].Subtract(&buckets[-digit-1], base)
			}
		}
		for range width {
			total.Add(total, total)
		}
		// Σ (j+1)·buckets[j] is the sum of all the running sums from the top.
		running := r255.NewIdentityElement()
		for j := len(buckets) - 1; j >= 0; j-- {
			total.Add(total, running.Add(running, &buckets[j]))
		}
	}
	return total
}
