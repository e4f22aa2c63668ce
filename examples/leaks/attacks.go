package main

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/big"
	"slices"
)

// An attack marks each card of a deck, with no key, in a way that encryption and
// shuffling do not change. A sealed card is then one of the plain cards with its mark.
type attack func(t toy, deck []*big.Int) (marks []string)

// residues marks a card with its Legendre symbol, which an odd power keeps.
func residues(t toy, deck []*big.Int) (marks []string) {
	for _, card := range deck {
		marks = append(marks, fmt.Sprint(big.Jacobi(card, t.p)))
	}
	return marks
}

// products marks a card by the equations a·b = c that it is in, which hold for the
// cards' powers too. Each pass refines a mark by those of the card's partners.
func products(t toy, deck []*big.Int) (marks []string) {
	equations := findProducts(t, deck)
	marks = make([]string, len(deck))
	for range deck {
		roles := make([][]string, len(deck))
		for _, e := range equations {
			roles[e.a] = append(roles[e.a], fmt.Sprint("times ", marks[e.b], " is ", marks[e.c], e.a == e.b))
			roles[e.c] = append(roles[e.c], fmt.Sprint("is ", marks[e.a], " times ", marks[e.b]))
		}
		for i := range marks {
			slices.Sort(roles[i])
			marks[i] = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, marks[i], roles[i])))
		}
	}
	return marks
}

// An equation holds the positions of three cards with a·b = c.
type equation struct{ a, b, c int }

func findProducts(t toy, deck []*big.Int) (equations []equation) {
	for a := range deck {
		for b := range deck {
			product := t.mul(deck[a], deck[b])
			if c := slices.IndexFunc(deck, func(card *big.Int) bool { return card.Cmp(product) == 0 }); c >= 0 {
				equations = append(equations, equation{a, b, c})
			}
		}
	}
	return equations
}

// A leak is what an attack learned, counting only what is true.
type leak struct {
	named int     // cards narrowed down to one face
	bits  float64 // for each card, on average
}

func (t toy) measure(mark attack, d deal) (l leak) {
	suspects := map[string][]int{}
	for face, m := range mark(t, d.plain) {
		suspects[m] = append(suspects[m], face)
	}
	for i, m := range mark(t, d.sealed) {
		if !slices.Contains(suspects[m], d.faces[i]) {
			continue
		}
		l.bits += math.Log2(deckSize/float64(len(suspects[m]))) / deckSize
		if len(suspects[m]) == 1 {
			l.named++
		}
	}
	return l
}
