package modp_test

import (
	"crypto/rand"
	"fmt"
	"math/big"

	"example.com/mentalpoker/group/modp"
)

// Encodings are plain integers, so math/big can check an encryption.
func Example() {
	g := modp.New2048()
	card := g.Hash("example", []byte("ace of spades"))
	key := g.Field().Draw(rand.Reader, 1).At(0)
	locked := card.Exp(key)

	integer := func(b []byte) *big.Int { return new(big.Int).SetBytes(b) }
	p := new(big.Int).Lsh(g.Field().Order(), 1)
	p.SetBit(p, 0, 1) // 2q + 1
	power := new(big.Int).Exp(integer(card.Append(nil)), integer(key.Bytes()), p)
	fmt.Println("math/big agrees:", power.Cmp(integer(locked.Append(nil))) == 0)
	// Output: math/big agrees: true
}
