package ristretto255_test

import (
	"crypto/rand"
	"fmt"

	"example.com/mentalpoker/group/ristretto255"
)

// Two players lock the same cards, and can unlock them in either order.
func Example() {
	g := ristretto255.New()
	cards := g.Hash("example", []byte("ace of spades"), []byte("king of hearts"))
	keys := g.Field().Draw(rand.Reader, 2)
	alice, bob := keys.At(0), keys.At(1)

	locked := cards.Exp(alice).Exp(bob)
	fmt.Println(len(locked.Append(nil)), "bytes")
	fmt.Println("Alice alone reads them:", locked.Exp(alice.Inverse()).Equal(cards))
	fmt.Println("Both together do:", locked.Exp(alice.Inverse()).Exp(bob.Inverse()).Equal(cards))
	// Output:
	// 64 bytes
	// Alice alone reads them: false
	// Both together do: true
}
