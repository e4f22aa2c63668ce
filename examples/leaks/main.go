// Leaks shows why tokens are hashed to the group. It encrypts and shuffles a deck
// twice under each of three encodings, and measures what an onlooker with no key
// learns from quadratic residues and from products.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
)

func main() {
	t, random := newToy(), rand.New(rand.NewPCG(1, 2))
	fmt.Printf("Modulo %v. A card is worth %.2f bits.\n\n", t.p, math.Log2(deckSize))
	fmt.Printf("%-10s %-28s %s\n", "card i is", "residues give away", "products give away")
	for _, row := range []struct {
		name   string
		encode encoding
	}{{"i", counted}, {"(i+2)²", squared}, {"hash(i)²", hashed}} {
		d := t.deal(row.encode, random)
		fmt.Printf("%-10s %-28v %v\n", row.name, t.measure(residues, d), t.measure(products, d))
	}
}

func (l leak) String() string { return fmt.Sprintf("%.2f bits a card, %2d named", l.bits, l.named) }
