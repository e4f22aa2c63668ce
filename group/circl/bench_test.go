package circl

import (
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/mentalpoker/group"
)

const cards = 52

func deck(g group.Group) (group.Elements, group.Scalars) {
	messages := make([][]byte, cards)
	for i := range messages {
		messages[i] = []byte{byte(i)}
	}
	return g.Hash("bench", messages...), g.Field().Draw(rand.NewChaCha8([32]byte{}), cards)
}

// BenchmarkEncrypt decodes, encrypts and encodes a deck, through the adapter
// and in CIRCL directly.
func BenchmarkEncrypt(b *testing.B) {
	for _, c := range curves() {
		v, k := deck(c)
		wire := v.Append(nil)
		b.Run(c.Info().Name+"/adapted", func(b *testing.B) {
			for b.Loop() {
				in, err := c.Decode(wire, cards)
				if err != nil {
					b.Fatal(err)
				}
				in.Exp(k.At(0)).Append(nil)
			}
		})
		b.Run(c.Info().Name+"/direct", func(b *testing.B) {
			key, e := c.lib.HashToScalar(nil, []byte("bench")), c.lib.NewElement()
			for b.Loop() {
				for card := range slices.Chunk(wire, c.Info().ElementSize) {
					if err := e.UnmarshalBinary(card); err != nil {
						b.Fatal(err)
					}
					if _, err := e.Mul(e, key).MarshalBinaryCompress(); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}

func BenchmarkMultiExp(b *testing.B) {
	for _, c := range curves() {
		v, k := deck(c)
		b.Run(c.Info().Name+"/secret", func(b *testing.B) {
			for b.Loop() {
				v.MultiExp(k)
			}
		})
		b.Run(c.Info().Name+"/public", func(b *testing.B) {
			for b.Loop() {
				v.VarTimeMultiExp(k)
			}
		})
	}
}
