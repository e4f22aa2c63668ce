package main

import (
	"math/rand/v2"
	"regexp"
	"testing"

	"example.com/mentalpoker/examples/internal/exampletest"
)

func TestOnlyHashedTokensLeakNothing(t *testing.T) {
	toy := newToy()
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 0))
		if l := toy.measure(residues, toy.deal(counted, random)); l.bits < 0.9 {
			t.Errorf("residues of 0..51: %v", l)
		}
		squares := toy.deal(squared, random)
		if r, p := toy.measure(residues, squares), toy.measure(products, squares); r != (leak{}) || p.named < deckSize/2 {
			t.Errorf("squares: residues give %v, and products %v", r, p)
		}
		tokens := toy.deal(hashed, random)
		if r, p := toy.measure(residues, tokens), toy.measure(products, tokens); r != (leak{}) || p != (leak{}) {
			t.Errorf("hashed tokens: residues give %v, and products %v", r, p)
		}
	}
}

func TestWrongGuessesDoNotCount(t *testing.T) {
	toy := newToy()
	d := toy.deal(squared, rand.New(rand.NewPCG(0, 0)))
	d.faces = append(d.faces[1:], d.faces[0])
	if l := toy.measure(products, d); l.named != 0 {
		t.Errorf("scored against the wrong faces: %v", l)
	}
}

func TestPrintsEachEncoding(t *testing.T) {
	want := regexp.MustCompile(`\ni +[01]\.\d\d bits.*\n\(i\+2\)² +0\.00 bits.* [1-5]\d named\nhash\(i\)²( +0\.00 bits a card,  0 named){2}\n$`)
	if output := exampletest.Output(t, main); !want.MatchString(output) {
		t.Errorf("got:\n%s", output)
	}
}
