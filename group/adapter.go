package group

import (
	"bytes"
	"fmt"
	"slices"
	"sync"

	"example.com/mentalpoker/internal/parallel"
)

// Adapt makes a [Group] of s. It uses whichever of [Batcher], [GeneratorExper],
// [MultiExper], [VarTimeMultiExper], [Precomputer] and [Grainer] s implements.
func Adapt[E any](s Simple[E]) Group {
	fallback := defaults[E]{s}
	a := &adapter[E]{
		simple:   s,
		info:     s.Info(),
		field:    NewField(s.Order()),
		batch:    override[Batcher[E]](s, fallback),
		constant: override[MultiExper[E]](s, fallback),
		varTime:  override[VarTimeMultiExper[E]](s, fallback),
	}
	a.powersGrain, a.termsGrain = override[Grainer](s, fallback).Grain()
	a.identity, a.generator = a.vector(s.Identity()), a.vector(s.Generator())
	a.spares.New = func() any { return new([]E) }
	return a
}

func override[I, E any](s Simple[E], fallback I) I {
	if own, ok := s.(I); ok {
		return own
	}
	return fallback
}

type adapter[E any] struct {
	simple   Simple[E]
	info     Info
	field    *Field
	batch    Batcher[E]
	constant MultiExper[E]
	varTime  VarTimeMultiExper[E]

	powersGrain, termsGrain int
	identity, generator     *vector[E]
	// spares has *[]E, in which public vectors are joined for the length of one call.
	spares sync.Pool
}

// A power costs about as much as this many hashes, encodings or decodings.
const codecsPerPower = 8

func (a *adapter[E]) Info() Info          { return a.info }
func (a *adapter[E]) Field() *Field       { return a.field }
func (a *adapter[E]) Identity() Elements  { return a.identity }
func (a *adapter[E]) Generator() Elements { return a.generator }

func (a *adapter[E]) Hash(domain string, messages ...[]byte) Elements {
	elements := make([]E, len(messages))
	spread(len(messages), codecsPerPower*a.powersGrain, func(from, to int) {
		a.batch.HashAll(elements[from:to], domain, messages[from:to])
	})
	return a.vector(elements...)
}

func (a *adapter[E]) Decode(b []byte, n int) (Elements, error) {
	size := a.info.ElementSize
	if len(b)%size != 0 || len(b)/size != n {
		return nil, fmt.Errorf("%w: %d bytes for %d elements of %d bytes each", ErrEncoding, len(b), n, size)
	}
	elements := make([]E, n)
	failures := collect(n, codecsPerPower*a.powersGrain, func(from, to int) bool {
		return !a.batch.DecodeAll(elements[from:to], b[from*size:to*size])
	})
	failed, identity := slices.Contains(failures, true), a.identity.encoding()
	for i := range n {
		one := b[i*size : (i+1)*size]
		if bytes.Equal(one, identity) {
			return nil, fmt.Errorf("%w: element %d is the identity", ErrEncoding, i)
		}
		// A batch does not say where it failed, so look for the place.
		if failed && (i == n-1 || !a.batch.DecodeAll(elements[i:i+1], one)) {
			return nil, fmt.Errorf("%w: element %d is not in %s", ErrEncoding, i, a.info.Name)
		}
	}
	return a.vector(elements...).encodedAs(bytes.Clone(b)), nil
}

func (a *adapter[E]) Concat(vectors ...Elements) Elements {
	n, known := 0, 0 // elements, and bytes of their encodings
	for _, v := range vectors {
		n += v.Len()
		known += len(a.own(v).cached())
	}
	elements := make([]E, 0, n)
	for _, v := range vectors {
		elements = append(elements, a.own(v).elements...)
	}
	joined := a.vector(elements...)
	if known < n*a.info.ElementSize {
		return joined
	}
	b := make([]byte, 0, known)
	for _, v := range vectors {
		b = v.Append(b)
	}
	return joined.encodedAs(b)
}

func (a *adapter[E]) vector(elements ...E) *vector[E] {
	return &vector[E]{group: a, elements: elements}
}

func (a *adapter[E]) own(v Elements) *vector[E] {
	own, ok := v.(*vector[E])
	if !ok || own.group.info.Name != a.info.Name || own.group.info.Path != a.info.Path { // paths hold numbers differently
		panic("group: the elements are not of " + a.info.Name + " on the path " + a.info.Path)
	}
	return own
}

// multiExp shares the terms among cores and multiplies the partial results.
func (a *adapter[E]) multiExp(method func([]E, Scalars) E, bases []E, k Scalars) Elements {
	a.field.mustOwn(k.field)
	mustMatch(len(bases), k.Len())
	if len(bases) == 0 {
		return a.identity
	}
	if parallel.Parts(len(bases), a.termsGrain) == 1 {
		return a.vector(method(bases, k))
	}
	parts := collect(len(bases), a.termsGrain, func(from, to int) E {
		return method(bases[from:to], k.Slice(from, to))
	})
	product := parts[0]
	for _, part := range parts[1:] {
		product = a.simple.Mul(product, part)
	}
	return a.vector(product)
}

// collect runs work on non-empty ranges that cover [0, n), and returns the results.
func collect[T any](n, grain int, work func(from, to int) T) []T {
	if n == 0 {
		return nil
	}
	results := make([]T, parallel.Parts(n, grain))
	parallel.Split(n, len(results), func(part, from, to int) { results[part] = work(from, to) })
	return results
}

// spread is collect for work with no result.
func spread(n, grain int, work func(from, to int)) {
	switch parts := parallel.Parts(n, grain); {
	case n == 0:
	case parts == 1:
		work(0, n)
	default:
		parallel.Split(n, parts, func(_, from, to int) { work(from, to) })
	}
}

func mustMatch(n, m int) {
	if n != m {
		panic(fmt.Sprintf("group: vectors of lengths %d and %d", n, m))
	}
}
