package cutandchoose

import (
	"errors"
	"io"
	"testing"

	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/cipher/proof/prooftest"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/ristretto255"
)

func TestConformance(t *testing.T) { prooftest.Run(t, ristretto255.New(), Argument{}) }

// A zeroProver answers zero in every round, which fits either challenge.
type zeroProver struct {
	Argument
	scheme
}

func (zeroProver) Setup(g group.Group, _ int) proof.Scheme { return zeroProver{scheme: scheme{g}} }

func (z zeroProver) Prove(t *proof.Transcript, s proof.Statement, _ proof.Witness, _ io.Reader) []byte {
	zeros := z.g.Field().Zeros(rounds)
	for i := range rounds {
		z.commit(t, s.Y.Exp(zeros.At(i)), s.Out.Exp(zeros.At(i)))
	}
	return zeros.Append(challenge(t))
}

func TestAnswersOfZeroAreRefused(t *testing.T) {
	g := ristretto255.New()
	context := proof.Context{Group: g}
	unrelated := proof.Statement{
		B: g.Generator(), Y: g.Hash("lock", nil),
		In: g.Hash("in", []byte{0}, []byte{1}), Out: g.Hash("out", []byte{0}, []byte{1}),
	}
	forged := proof.NewShuffler(g, zeroProver{}, 2).Prove(context, unrelated, proof.Witness{X: g.Field().Uint(2)})
	if err := proof.NewShuffler(g, Argument{}, 2).Verify(context, unrelated, forged); !errors.Is(err, proof.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}
