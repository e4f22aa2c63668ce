package proof_test

import (
	"crypto/rand"
	"fmt"
	"testing"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/cipher/proof/prooftest"
	"example.com/mentalpoker/group/ristretto255"
)

func TestBayerGrothConforms(t *testing.T) { prooftest.Run(t, ristretto255.New(), proof.BayerGroth{}) }

func ExampleShuffler() {
	g := ristretto255.New()
	deck := cipher.NewTokens(g, 52).Deck().Elements()
	w := proof.Witness{X: cipher.NewKey(g).Scalar(), Order: cipher.DrawPermutation(rand.Reader, 52)}
	s := proof.Statement{B: g.Generator(), Y: g.Generator().Exp(w.X), In: deck, Out: w.Order.Elements(g, deck.Exp(w.X))}

	shuffler, here := proof.NewShuffler(g, proof.BayerGroth{}, 52), proof.Context{Group: g, Seat: 1}
	message := shuffler.Prove(here, s, w)
	fmt.Println(len(message), "bytes:", shuffler.Verify(here, s, message))
	fmt.Println("from another seat:", shuffler.Verify(proof.Context{Group: g, Seat: 2}, s, message))
	// Output:
	// 3584 bytes: <nil>
	// from another seat: invalid proof: its equations do not hold
}

func ExampleProveRelock() {
	g := ristretto255.New()
	key, cards := cipher.NewKey(g), cipher.NewTokens(g, 5).Deck()
	strip := proof.Statement{
		B: g.Generator().Exp(key.Scalar()), Y: g.Generator(),
		In: key.Encrypt(cards).Elements(), Out: cards.Elements(),
	}
	here := proof.Context{Group: g}
	message := proof.ProveRelock(here, strip, proof.Witness{X: key.Inverse()})
	fmt.Println(len(message), "bytes:", proof.VerifyRelock(here, strip, message))
	// Output: 96 bytes: <nil>
}
