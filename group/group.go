// Package group defines the prime-order groups that the engine computes in.
//
// Callers work on whole vectors, [Elements] and [Scalars], so that the group is
// chosen at run time and a back end can batch its work. Groups are written
// multiplicatively, with generator g and prime order q.
//
// To add a group, implement [Simple] on one element type, pass it to [Adapt],
// and run package grouptest on the result.
//
// Every value here is immutable and safe for concurrent use. Bad bytes return
// errors; only misuse panics, such as mixing groups or vectors of two lengths.
// In a group whose [Info] says ConstantTime, running time depends on lengths
// alone, unless a method's name or comment says otherwise.
package group

import "errors"

// ErrEncoding reports bytes that do not encode a valid element or scalar.
var ErrEncoding = errors.New("invalid encoding")

// Info describes a group.
type Info struct {
	// Name identifies the group and its encoding in proofs and logs.
	Name string
	// SecurityBits estimates the cost of a discrete logarithm.
	SecurityBits int
	// ElementSize is the length in bytes of every encoded element.
	ElementSize int
	// ConstantTime says whether the back end hides secrets from timing.
	ConstantTime bool
	// Path names the code in use on this CPU. It never affects results.
	Path string
}

// A Group is a cyclic group of prime order in which the decisional
// Diffie–Hellman problem is hard.
type Group interface {
	Info() Info
	// Field returns the exponents: the integers modulo q.
	Field() *Field
	// Identity returns a vector of the identity alone.
	Identity() Elements
	// Generator returns a vector of g alone.
	Generator() Elements
	// Hash maps each public message to an element whose discrete logarithm
	// nobody knows. The domain is a non-empty RFC 9380 separation tag.
	Hash(domain string, messages ...[]byte) Elements
	// Decode parses n elements. It returns ErrEncoding unless each is the one
	// canonical encoding of a group member other than the identity, so no later
	// step needs to check again. Its running time may depend on b, which is public.
	Decode(b []byte, n int) (Elements, error)
	// Concat joins vectors, in order.
	Concat(vectors ...Elements) Elements
}

// Elements is a vector of group elements. A single element is a vector of one.
type Elements interface {
	Len() int
	// Append appends the fixed-width encodings to dst.
	Append(dst []byte) []byte
	// Equal reports whether both vectors hold the same elements in one order.
	Equal(other Elements) bool
	// Slice returns the elements from index from up to, but excluding, to.
	Slice(from, to int) Elements
	// Gather returns the elements at the given indices, which must be public.
	Gather(indices []int) Elements
	// Mul multiplies two vectors, element by element.
	Mul(other Elements) Elements
	// Exp raises every element to k.
	Exp(k Scalar) Elements
	// MultiExp returns the one element Π v[i]^k[i].
	MultiExp(k Scalars) Elements
	// VarTimeMultiExp is MultiExp for public inputs.
	VarTimeMultiExp(k Scalars) Elements
	// Precompute prepares public elements for repeated use as bases.
	Precompute() FixedBase
}

// A FixedBase is a vector of public bases b, with whatever tables make their
// powers cheaper. Its methods use the first k.Len() bases.
type FixedBase interface {
	// MultiExp returns Π b[i]^k[i].
	MultiExp(k Scalars) Elements
	// VarTimeMultiExp returns Π b[i]^k[i] · Π others[j]^l[j], for public inputs. The
	// others are taken end to end, which saves the caller a copy of them all.
	VarTimeMultiExp(k Scalars, others []Elements, l Scalars) Elements
}
