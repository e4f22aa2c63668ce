package group

import "math/big"

// Simple is a group described one element at a time; [Adapt] supplies the rest.
// Methods may be called concurrently, and must not change their arguments. A
// multi-exponentiation must not keep its slice of bases.
type Simple[E any] interface {
	Info() Info
	// Order returns the prime q.
	Order() *big.Int
	Identity() E
	Generator() E
	// Hash maps a message to an element whose discrete logarithm nobody knows.
	Hash(domain string, message []byte) E
	// Decode parses ElementSize bytes. It must refuse all but the canonical
	// encodings of group members. Adapt refuses the identity.
	Decode(b []byte) (e E, ok bool)
	// Encode fills dst, which is ElementSize zero bytes.
	Encode(dst []byte, e E)
	Equal(a, b E) bool
	Mul(a, b E) E
	Exp(a E, k Scalar) E
}

// A Batcher is a [Simple] group that is faster on many elements at once. Each
// method does what its namesake does, to a vector that is never empty.
type Batcher[E any] interface {
	HashAll(dst []E, domain string, messages [][]byte)
	DecodeAll(dst []E, b []byte) (ok bool)
	EncodeAll(dst []byte, src []E)
	ExpAll(dst, src []E, k Scalar)
}

// A GeneratorExper is a [Simple] group with a faster way to the powers of g. It
// serves Exp on the vector that [Group.Generator] returns.
type GeneratorExper[E any] interface {
	ExpGenerator(k Scalar) E
}

// A MultiExper is a [Simple] group that overrides the default constant-time
// multi-exponentiation, a product of separate powers. Its input is never empty.
type MultiExper[E any] interface {
	MultiExp(bases []E, k Scalars) E
}

// A VarTimeMultiExper is a [Simple] group that overrides the default
// variable-time multi-exponentiation, which is Straus's method over Mul. Its
// input is never empty.
type VarTimeMultiExper[E any] interface {
	VarTimeMultiExp(bases []E, k Scalars) E
}

// A Precomputer is a [Simple] group with tables for fixed bases.
type Precomputer[E any] interface {
	// Precompute is given from 1 to 512 bases; more gain too little for the
	// memory. It should put off work until the table is used.
	Precompute(bases []E) Table[E]
}

// A Table is a [Precomputer]'s side of a [FixedBase]. It must be safe for
// concurrent use. The vector k is never empty, but others may be.
type Table[E any] interface {
	MultiExp(k Scalars) E
	VarTimeMultiExp(k Scalars, others []E, l Scalars) E
}

// A Grainer is a [Simple] group that says how finely to share work among cores.
type Grainer interface {
	// Grain returns the fewest powers, and the fewest terms of a
	// multi-exponentiation, that are worth a goroutine.
	Grain() (powers, terms int)
}
