package prooftest

import (
	"crypto/rand"
	"errors"
	"io"
	"strings"
	"testing"

	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/ristretto255"
	"example.com/mentalpoker/internal/failures"
)

// A flawed argument is Bayer–Groth with one mistake.
type flawed struct {
	proof.Scheme
	flaw string
}

func (flawed) Name() string { return "flawed" }

func (f flawed) Setup(g group.Group, maxCards int) proof.Scheme {
	return flawed{proof.BayerGroth{}.Setup(g, maxCards), f.flaw}
}

func (f flawed) Prove(t *proof.Transcript, s proof.Statement, w proof.Witness, nonces io.Reader) []byte {
	switch f.flaw {
	case "own randomness":
		nonces = rand.Reader
	case "fixed nonces":
		nonces = strings.NewReader(strings.Repeat("not very random", 1000))
	}
	return f.Scheme.Prove(t, s, w, nonces)
}

func (f flawed) Verify(t *proof.Transcript, s proof.Statement, message []byte) error {
	switch f.flaw {
	case "accepts all":
		return nil
	case "refuses all":
		return errors.New("no")
	case "no length check":
		_ = message[100]
	}
	return f.Scheme.Verify(t, s, message)
}

func TestCommonFlawsAreNamed(t *testing.T) {
	for _, c := range []struct {
		flaw, want string
		check      func(suite)
	}{
		{"own randomness", "all its randomness from nonces", suite.completeness},
		{"fixed nonces", "ignores its nonces", suite.completeness},
		{"refuses all", "is refused: invalid proof: no", suite.completeness},
		{"accepts all", "another seat's proof", suite.context},
		{"accepts all", "a repeated card", suite.falseStatements},
		{"accepts all", "a change in byte 0", suite.damage},
		{"no length check", "panics on the first 0 of", suite.damage},
	} {
		got := failures.Of(t, func(t testing.TB) { c.check(newSuite(t, ristretto255.New(), flawed{flaw: c.flaw})) })
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q", c.flaw, got)
		}
	}
}
