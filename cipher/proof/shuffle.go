package proof

import (
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/domain"
)

// BayerGroth is Bayer and Groth's shuffle argument (Eurocrypt 2012) with one row,
// adapted from ElGamal re-encryption to a common exponent. A proof for n cards is
// 7 elements and 2n+1 scalars.
type BayerGroth struct{}

// Name implements [Argument].
func (BayerGroth) Name() string { return "bayer-groth" }

// Setup implements [Argument]. The commitment key is hashed to the group, so
// nobody knows a relation among its elements.
func (BayerGroth) Setup(g group.Group, maxCards int) Scheme {
	return bayerGroth{g, g.Field(), g.Hash(domain.Commitment, domain.Numbers(1+maxCards)...).Precompute()}
}

type bayerGroth struct {
	g   group.Group
	f   *group.Field
	key group.FixedBase // h, G[0], G[1], …
}

// opening returns the exponents of com(v; r) = h^r · Π G[i]^v[i].
func (bg bayerGroth) opening(v group.Scalars, r group.Scalar) group.Scalars {
	return bg.f.Vector(r).Concat(v)
}

// powersAfter absorbs cA, and returns c^(j+1).
func powersAfter(t *Transcript, cA group.Elements, n int) group.Scalars {
	t.Elements("cA", cA)
	return t.Challenge("c").Powers(n)
}

// factorsAfter absorbs cB, and returns w[j] = y·(j+1) + c^(j+1) − z.
func factorsAfter(t *Transcript, cB group.Elements, powers group.Scalars) (w group.Scalars, y, z group.Scalar) {
	t.Elements("cB", cB)
	y, z = t.Challenge("y"), t.Challenge("z")
	return y.Multiples(powers.Len()).Add(powers).Shift(z.Neg()), y, z
}

// challengeAfter absorbs the third message, and returns e.
func challengeAfter(t *Transcript, masks group.Elements) group.Scalar {
	t.Elements("cD cL cH K E", masks)
	return t.Challenge("e")
}

const shuffleElements = 7

func (bg bayerGroth) Verify(t *Transcript, s Statement, proof []byte) error {
	equations, err := bg.equations(t, s, proof)
	if err != nil {
		return err
	}
	return verify(t, proof[shuffleElements*bg.g.Info().ElementSize:], bg.key, equations)
}

// equations returns the verifier's four checks.
func (bg bayerGroth) equations(transcript *Transcript, st Statement, proof []byte) ([]equation, error) {
	g, f, n := bg.g, bg.f, st.In.Len()
	sent, responses, err := parse(g, proof, shuffleElements, 2*n+1)
	if err != nil {
		return nil, err
	}
	one := func(i int) group.Elements { return sent.Slice(i, i+1) }
	cA, cB, cD, cL, cH, K, E := one(0), one(1), one(2), one(3), one(4), one(5), one(6)
	V, inner := responses.Slice(0, n), responses.Slice(n, 2*n-2)
	r, s, t := responses.At(2*n-2), responses.At(2*n-1), responses.At(2*n)

	w, y, z := factorsAfter(transcript, cB, powersAfter(transcript, cA, n))
	e := challengeAfter(transcript, sent.Slice(2, shuffleElements))
	P := V.Slice(0, 1).Concat(inner, f.Vector(e.Mul(w.Product())))

	unit := f.Uint(1)
	return []equation{
		// 1. cA^(e·y) · cB^e · cD = com(V[i] + e·z; r)
		{bg.opening(V.Shift(e.Mul(z)), r), []group.Elements{cA, cB, cD}, f.Vector(e.Mul(y), e, unit)},
		// 2. cH^e · cL = com(e·P[i+1] − P[i]·V[i+1]; s)
		{bg.opening(tail(P).Scale(e).Sub(lead(P).Mul(tail(V))), s), []group.Elements{cH, cL}, f.Vector(e, unit)},
		// 3. Y^e · K = B^t
		schnorr(f, st.B, st.Y, K, e, t),
		// 4. Π out[i]^V[i] = E · Π in[j]^(t·w[j])
		{f.Zeros(0), []group.Elements{st.Out, E, st.In}, V.Concat(f.Vector(unit.Neg()), w.Scale(t.Neg()))},
	}, nil
}

// lead and tail return v[i] and v[i+1], for i < n−1.
func lead(v group.Scalars) group.Scalars { return v.Slice(0, v.Len()-1) }
func tail(v group.Scalars) group.Scalars { return v.Slice(1, v.Len()) }
