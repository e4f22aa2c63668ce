package proof

import (
	"math"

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
	if err := s.check(1, math.MaxInt); err != nil {
		return err
	}
	g := c.Group
	R, response, err := parse(g, proof, 2, 1)
	if err != nil {
		return err
	}
	t := newTranscript(c, relockName, s)
	u := t.Weights("u", s.In.Len())
	C, D := s.In.VarTimeMultiExp(u), s.Out.VarTimeMultiExp(u)
	t.Elements("R", R)
	e := t.Challenge("e")
	return verify(t, proof[2*g.Info().ElementSize:], g.Concat().Precompute(), []equation{
		schnorr(g.Field(), s.B, s.Y, R.Slice(0, 1), e, response.At(0)),
		schnorr(g.Field(), C, D, R.Slice(1, 2), e, response.At(0)),
	})
}
