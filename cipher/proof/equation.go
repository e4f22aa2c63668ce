package proof

import (
	"fmt"

	"example.com/mentalpoker/group"
)

// An equation claims that a product of powers is a commitment, or with no key the identity.
type equation struct {
	// key holds the commitment's exponents, for the first bases of the commitment key.
	// They are kept apart so that several equations can share those terms.
	key       group.Scalars
	bases     []group.Elements // end to end
	exponents group.Scalars
}

// verify checks all the equations with one multi-exponentiation, each under a
// weight of its own. The weights come after the responses: a prover who knew
// them sooner could make the errors of two equations cancel. Only the ratios of
// the weights matter, so the last equation, which has the most terms, keeps weight 1.
func verify(t *Transcript, responses []byte, key group.FixedBase, equations []equation) error {
	t.Bytes("responses", responses)
	f, last := t.group.Field(), len(equations)-1
	weights := t.Weights("equations", last).Concat(f.Vector(f.Uint(1)))

	var bases []group.Elements
	keys, exponents := make([]group.Scalars, len(equations)), make([]group.Scalars, len(equations))
	for i, eq := range equations {
		bases = append(bases, eq.bases...)
		keys[i], exponents[i] = eq.key, eq.exponents
		if i < last {
			exponents[i] = eq.exponents.Scale(weights.At(i))
		}
	}
	onKey := f.Combine(weights.Neg(), keys) // the key moves to the other side, since −1 is a long exponent
	if !key.VarTimeMultiExp(onKey, bases, f.Zeros(0).Concat(exponents...)).Equal(t.group.Identity()) {
		return fmt.Errorf("%w: its equations do not hold", ErrInvalid)
	}
	return nil
}

// schnorr is the equation base^s = commitment · power^e.
func schnorr(f *group.Field, base, power, commitment group.Elements, e, s group.Scalar) equation {
	return equation{f.Zeros(0), []group.Elements{base, power, commitment}, f.Vector(s.Neg(), e, f.Uint(1))}
}
