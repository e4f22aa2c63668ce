package main

import (
	"crypto/rand"
	"errors"
	"math/big"
	mathrand "math/rand/v2"
	"slices"
)

// integers returns the safe prime of a modp fixture, its subgroup's order and its deck.
func integers(f fixture) (p, q *big.Int, deck []*big.Int) {
	q = f.group.Field().Order()
	p = new(big.Int).Lsh(q, 1)
	for card := range slices.Chunk(f.Deck, f.group.Info().ElementSize) {
		deck = append(deck, new(big.Int).SetBytes(card))
	}
	return p.SetBit(p, 0, 1), q, deck
}

// bigEncrypt is spared decoding and the membership check, which our side pays for.
func bigEncrypt(f fixture) (func() error, error) {
	p, _, deck := integers(f)
	k, power := new(big.Int).SetBytes(f.Key.Exponent()), new(big.Int)
	size, out := f.group.Info().ElementSize, make([]byte, len(f.Deck))
	return matchingEncrypt(f, func() ([]byte, error) {
		for i, card := range deck {
			power.Exp(card, k, p).FillBytes(out[i*size : (i+1)*size])
		}
		return out, nil
	})
}

// bigDeal is the classic deal, with no proofs, signatures or encoding: 6·52
// powers to shuffle, 6·17 to deal, and 6·52 for each seat to check the deck at
// the showdown under the product of all the keys.
func bigDeal(f fixture) (func() error, error) {
	p, q, tokens := integers(f)
	face := func(card *big.Int) int {
		return slices.IndexFunc(tokens, func(token *big.Int) bool { return token.Cmp(card) == 0 })
	}
	return func() error {
		deck, inverses := slices.Clone(tokens), make([]*big.Int, seats)
		for seat := range seats {
			k, err := rand.Int(rand.Reader, q)
			if err != nil {
				return err
			}
			inverses[seat] = new(big.Int).ModInverse(k, q)
			for i, card := range deck {
				deck[i] = new(big.Int).Exp(card, k, p)
			}
			mathrand.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		}
		var views [seats][]int
		for i, card := range deck[:allDealt] {
			for _, inverse := range inverses {
				card = new(big.Int).Exp(card, inverse, p)
			}
			for seat := range seats {
				if sees(seat, i) {
					views[seat] = append(views[seat], face(card))
				}
			}
		}
		for range seats {
			all, power := big.NewInt(1), new(big.Int)
			for _, inverse := range inverses {
				all.Mod(all.Mul(all, inverse), q)
			}
			var seen [deckSize]bool
			for _, card := range deck {
				i := face(power.Exp(card, all, p))
				if i < 0 || seen[i] {
					return errors.New("the classic deck does not verify")
				}
				seen[i] = true
			}
		}
		return checkDeal(views)
	}, nil
}
