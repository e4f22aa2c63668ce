package proof

import (
	"fmt"
	"math"
	"slices"

	"example.com/mentalpoker/group"
)

const relockName = "relock"

// RelockSize returns the length of every relock proof in g.
func RelockSize(g group.Group) int { return 2*g.Info().ElementSize + g.Field().Size() }

// ProveRelock proves that Y = B^x and Out[i] = In[i]^x. It is Chaum and
// Pedersen's proof, on a random combination of the cards.
func ProveRelock(c Context, s Statement, w Witness) []byte {
	t := newTranscript(c, relockName, s)
	ρ := c.Group.Field().Draw(t.nonces(w), 1).At(0)
	C := s.In.VarTimeMultiExp(t.Weights("u", s.In.Len()))
	R := c.Group.Concat(s.B, C).Exp(ρ)
	t.Elements("R", R)
	e := t.Challenge("e")
	return append(R.Append(nil), ρ.Add(e.Mul(w.X)).Bytes()...)
}

// VerifyRelock returns ErrInvalid unless the proof shows s, in this context.
func VerifyRelock(c Context, s Statement, proof []byte) error {
	return VerifyRelocks(c, []Statement{s}, proof)
}

// VerifyRelocks is [VerifyRelock] for all the statements of one message, and costs
// less than checking each. Their proofs lie end to end, and their indices count up
// from c.Index.
func VerifyRelocks(c Context, statements []Statement, proofs []byte) error {
	if want := len(statements) * RelockSize(c.Group); len(proofs) != want {
		return fmt.Errorf("%w: %d bytes of proof, not %d", ErrInvalid, len(proofs), want)
	}
	if len(statements) == 0 {
		return nil
	}
	t, equations, err := relockEquations(c, statements, proofs)
	if err != nil {
		return err
	}
	return verify(t, proofs, c.Group.Concat().Precompute(), equations)
}

// relockEquations returns the verifier's two checks of each statement, and a
// transcript that depends on every statement.
func relockEquations(c Context, statements []Statement, proofs []byte) (t *Transcript, equations []equation, err error) {
	g, f := c.Group, c.Group.Field()
	commitments, responses, err := parseRelocks(g, proofs, len(statements))
	if err != nil {
		return nil, nil, err
	}
	var challenges []byte
	for i, s := range statements {
		if err := s.check(1, math.MaxInt); err != nil {
			return nil, nil, err
		}
		R, response := commitments.Slice(2*i, 2*i+2), responses.At(i)
		t = newTranscript(c, relockName, s)
		u := t.Weights("u", s.In.Len())
		t.Elements("R", R)
		e := t.Challenge("e")
		equations = append(equations,
			schnorr(f, s.B, s.Y, R.Slice(0, 1), e, response),
			schnorrOnCards(f, s, u, R.Slice(1, 2), e, response))

		// Each challenge is a hash of its statement, so it can stand in for it.
		challenges = append(challenges, e.Bytes()...)
		c.Index++
	}
	t.Bytes("challenges", challenges)
	return t, equations, nil
}

// parseRelocks decodes n proofs at once, which is faster than one by one.
func parseRelocks(g group.Group, proofs []byte, n int) (commitments group.Elements, responses group.Scalars, err error) {
	cut := 2 * g.Info().ElementSize
	var elements, scalars []byte
	for proof := range slices.Chunk(proofs, RelockSize(g)) {
		elements, scalars = append(elements, proof[:cut]...), append(scalars, proof[cut:]...)
	}
	return parse(g, append(elements, scalars...), 2*n, n)
}

// schnorrOnCards is the equation C^s = R · D^e, for C = Π In[i]^u[i] and D = Π Out[i]^u[i].
//
// Computing C and D first keeps the cards' exponents short, but takes two runs of
// squarings of their own. That pays only for more than a few cards.
func schnorrOnCards(f *group.Field, st Statement, u group.Scalars, R group.Elements, e, s group.Scalar) equation {
	const bitsPerProduct = 5 // about what one multiplication handles of an exponent
	n, short, long := u.Len(), u.Bits(), 8*f.Size()
	if (n-1)*long > (n+bitsPerProduct)*short {
		return schnorr(f, st.In.VarTimeMultiExp(u), st.Out.VarTimeMultiExp(u), R, e, s)
	}
	return equation{f.Zeros(0), []group.Elements{st.In, st.Out, R}, u.Scale(s.Neg()).Concat(u.Scale(e), f.Vector(f.Uint(1)))}
}
