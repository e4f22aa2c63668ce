package main

import (
	"crypto/sha256"
	"fmt"
	"math/big"
	"math/rand/v2"
)

const deckSize = 52

// A toy is the classic scheme modulo a safe prime p = 2q + 1. Neither attack takes
// a logarithm, so a prime of real size would fare no better.
type toy struct{ p, q *big.Int }

// newToy takes the first safe prime above 2^62.
func newToy() toy {
	for n := int64(1)<<61 + 1; ; n += 2 {
		if p, q := big.NewInt(2*n+1), big.NewInt(n); q.ProbablyPrime(0) && p.ProbablyPrime(0) {
			return toy{p, q}
		}
	}
}

func (t toy) mul(a, b *big.Int) *big.Int {
	product := new(big.Int).Mul(a, b)
	return product.Mod(product, t.p)
}

// An encoding gives the number that stands for card i.
type encoding func(t toy, i int) *big.Int

func counted(_ toy, i int) *big.Int { return big.NewInt(int64(i)) }
func squared(_ toy, i int) *big.Int { return big.NewInt(int64((i + 2) * (i + 2))) }

// hashed squares its hash, so that every token is a residue.
func hashed(t toy, i int) *big.Int {
	sum := sha256.Sum256(fmt.Append(nil, "card ", i))
	root := new(big.Int).SetBytes(sum[:])
	return t.mul(root, root)
}

// A deal is a deck before and after two players have encrypted and shuffled it.
type deal struct {
	plain, sealed []*big.Int
	faces         []int // behind sealed, and used only to score an attack
}

func (t toy) deal(encode encoding, random *rand.Rand) (d deal) {
	for i := range deckSize {
		d.plain, d.sealed, d.faces = append(d.plain, encode(t, i)), append(d.sealed, encode(t, i)), append(d.faces, i)
	}
	for range 2 {
		// An odd key below q is coprime to p − 1, and so can be undone.
		key := big.NewInt(2*random.Int64N(t.q.Int64()/2) + 1)
		for _, card := range d.sealed {
			card.Exp(card, key, t.p)
		}
		random.Shuffle(deckSize, func(i, j int) {
			d.sealed[i], d.sealed[j] = d.sealed[j], d.sealed[i]
			d.faces[i], d.faces[j] = d.faces[j], d.faces[i]
		})
	}
	return d
}
