package proof

import (
	"errors"
	"slices"
	"testing"

	"example.com/mentalpoker/group/ristretto255"
)

// proveRelocks proves each statement under its own index, true or not.
func (x fixture) proveRelocks(statements []Statement) (proofs []byte) {
	for _, s := range statements {
		proofs = append(proofs, ProveRelock(x.c, s, x.w)...)
		x.c.Index++
	}
	return proofs
}

func TestCheatingRelocks(t *testing.T) {
	g := ristretto255.New()
	for _, n := range []int{3, 12} { // few cards and many are checked in different ways
		x, δ := relockOf(g, n), g.Generator()
		s := x.s
		for name, lie := range map[string]Statement{
			"another lock":       {s.B, s.Y.Mul(δ), s.In, s.Out},
			"a foreign card":     {s.B, s.Y, s.In, replace(g, s.Out, n-1, δ)},
			"another order":      {s.B, s.Y, s.In, replace(g, s.Out, 0, at(s.Out, 1), at(s.Out, 0))},
			"errors that cancel": {s.B, s.Y, s.In, replace(g, s.Out, 0, at(s.Out, 0).Mul(δ), at(s.Out, 1).Mul(δ.Exp(g.Field().Uint(1).Neg())))},
		} {
			for _, message := range [][]Statement{{lie}, {lie, s, s}, {s, lie, s}, {s, s, lie}} {
				if err := VerifyRelocks(x.c, message, x.proveRelocks(message)); !errors.Is(err, ErrInvalid) {
					t.Errorf("%s among %d cards: got %v", name, n, err)
				}
			}
		}
	}
}

func TestTheRelocksOfAMessageAreCheckedTogether(t *testing.T) {
	g := ristretto255.New()
	x, size := relockOf(g, 1), RelockSize(g)
	message := []Statement{x.s, x.s, relockOf(g, 3).s, relockOf(g, 12).s}
	proofs := x.proveRelocks(message)
	for n := range len(message) + 1 {
		if err := VerifyRelocks(x.c, message[:n], proofs[:n*size]); err != nil {
			t.Errorf("%d statements: %v", n, err)
		}
	}
	for name, wrong := range map[string][]byte{
		"one proof twice": slices.Concat(proofs[:size], proofs[:size], proofs[2*size:]),
		"a proof too few": proofs[:3*size],
		"a byte too many": append(slices.Clone(proofs), 0),
	} {
		if err := VerifyRelocks(x.c, message, wrong); !errors.Is(err, ErrInvalid) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if err := VerifyRelocks(x.c, nil, proofs[:size]); !errors.Is(err, ErrInvalid) {
		t.Errorf("a proof of nothing: got %v", err)
	}
}

// Otherwise a prover could work out the weights, and then choose an early statement whose
// error cancels that of a later one.
func TestTheWeightsOfAMessageDependOnEveryStatement(t *testing.T) {
	g := ristretto255.New()
	x, other := relockOf(g, 1), relockOf(g, 2).s
	proofs, seen := x.proveRelocks([]Statement{x.s, x.s, x.s}), map[string]bool{}
	for _, message := range [][]Statement{{x.s, x.s, x.s}, {other, x.s, x.s}, {x.s, other, x.s}, {x.s, x.s, other}} {
		transcript, _, err := relockEquations(x.c, message, proofs)
		if err != nil {
			t.Fatal(err)
		}
		seen[string(transcript.Challenge("next").Bytes())] = true
	}
	if len(seen) != 4 {
		t.Errorf("four messages give %d transcripts", len(seen))
	}
}

// If R were not hashed, anyone could pick the response first and solve for R.
func TestRelockCommitmentComesBeforeItsChallenge(t *testing.T) {
	g := ristretto255.New()
	x := relockOf(g, 1)
	x.s.Out = g.Generator()
	tr := newTranscript(x.c, relockName, x.s)
	u := tr.Weights("u", 1)
	e, s := tr.Challenge("e"), g.Field().Uint(9)
	R := g.Concat(x.s.B, x.s.In.MultiExp(u)).Exp(s).Mul(g.Concat(x.s.Y, x.s.Out.MultiExp(u)).Exp(e.Neg()))
	if VerifyRelock(x.c, x.s, append(R.Append(nil), s.Bytes()...)) == nil {
		t.Error("a simulated proof verifies")
	}
}
