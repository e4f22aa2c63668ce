package proof

import (
	"io"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/parallel"
)

func (bg bayerGroth) Prove(t *Transcript, s Statement, w Witness, nonces io.Reader) []byte {
	a := w.Order.Indices()
	for i := range a {
		a[i]++
	}
	permute := func(v group.Scalars) group.Scalars { return w.Order.Scalars(bg.f, v) }
	return bg.prove(t, s, w.X, nonces, arrangement{bg.f.Uints(a, uint64(len(a))), permute, permute})
}

// An arrangement is π as the prover uses it. Its three parts are separate so
// that tests can play a prover whose parts disagree.
type arrangement struct {
	a    group.Scalars                     // π(i)+1
	b, v func(group.Scalars) group.Scalars // apply π to the powers of c, and to w
}

// A shuffle of this many bytes takes long enough to gain from a second core.
const heavyShuffle = 8 << 10

func (bg bayerGroth) prove(transcript *Transcript, st Statement, x group.Scalar, nonces io.Reader, π arrangement) []byte {
	g, f, n := bg.g, bg.f, st.In.Len()
	com := func(v group.Scalars, r group.Scalar) group.Elements { return bg.key.MultiExp(bg.opening(v, r)) }
	heavy := n*g.Info().ElementSize >= heavyShuffle

	blinds := f.Draw(nonces, 6)
	rA, rB, rD, rL, rH := blinds.At(0), blinds.At(1), blinds.At(2), blinds.At(3), blinds.At(4)
	σ := blinds.At(5) // ρ/x, drawn in place of ρ to save an inversion
	ρ := σ.Mul(x)
	d := f.Draw(nonces, n)
	m := d.Slice(0, 1).Concat(f.Draw(nonces, n-2), f.Zeros(1))

	// These two depend on no challenge.
	var cD, cL group.Elements
	waitForMasks := parallel.Start(heavy, func() { cD, cL = com(d, rD), com(lead(m).Mul(tail(d)).Neg(), rL) })

	// Apart from rA, cA's exponents are tiny; one product would run them at full length.
	cA := com(f.Zeros(0), rA).Mul(bg.key.MultiExp(f.Uints([]uint64{0}, 0).Concat(π.a)))
	powers := powersAfter(transcript, cA, n)
	cB := com(π.b(powers), rB)
	w, y, _ := factorsAfter(transcript, cB, powers)

	v := π.v(w)
	p := v.RunningProducts()
	var E group.Elements
	waitForE := parallel.Start(heavy, func() { E = st.Out.MultiExp(d.Sub(v.Scale(σ))) })
	cH := com(tail(m).Sub(tail(v).Mul(lead(m))).Sub(lead(p).Mul(tail(d))), rH)
	K := st.B.Exp(ρ)
	waitForMasks()
	waitForE()
	masks := g.Concat(cD, cL, cH, K, E)
	e := challengeAfter(transcript, masks)

	V := v.Scale(e).Add(d)
	P := p.Scale(e).Add(m)
	r := e.Mul(y.Mul(rA).Add(rB)).Add(rD)
	s := e.Mul(rH).Add(rL)
	t := e.Mul(x).Add(ρ)
	return V.Concat(P.Slice(1, n-1), f.Vector(r, s, t)).Append(g.Concat(cA, cB, masks).Append(nil))
}
