// Twoplayers is the classic scheme on package cipher alone: two five-card hands,
// and then the showdown check.
package main

import (
	"fmt"
	"log"
	"slices"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/group/modp"
)

func main() {
	g := modp.New2048()
	tokens := cipher.NewTokens(g, 52)
	alice, bob := cipher.NewKey(g), cipher.NewKey(g)

	// Each encrypts and shuffles in turn, so neither knows the order.
	deck := bob.Shuffle(alice.Shuffle(tokens.Deck()))

	// The other player takes a layer off first, so only the recipient sees the hand.
	alices := must(tokens.Faces(alice.Decrypt(bob.Decrypt(deck.Slice(0, 5)))))
	bobs := must(tokens.Faces(bob.Decrypt(alice.Decrypt(deck.Slice(5, 10)))))
	fmt.Printf("Alice holds %v\n", game.Standard().Cards(alices))
	fmt.Printf("Bob holds   %v\n", game.Standard().Cards(bobs))

	// At the showdown both reveal their exponents, and anyone can check the deal.
	faces := must(tokens.Verify(deck,
		must(cipher.KeyFromExponent(g, alice.Exponent())),
		must(cipher.KeyFromExponent(g, bob.Exponent()))))
	if !slices.Equal(faces[:10], slices.Concat(alices, bobs)) {
		log.Fatal("a card was substituted while it was dealt")
	}
	fmt.Println("The deck holds each of the 52 cards once, and both hands came from it.")
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
