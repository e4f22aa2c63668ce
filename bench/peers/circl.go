package main

import (
	"math/big"
	"slices"

	lib "github.com/cloudflare/circl/group"
)

// circlEncrypt reuses one element, one scalar and one buffer.
func circlEncrypt(g lib.Group) contender {
	return func(f fixture) (func() error, error) {
		k := g.NewScalar().SetBigInt(new(big.Int).SetBytes(f.Key.Exponent()))
		e, out := g.NewElement(), make([]byte, 0, len(f.Deck))
		return matchingEncrypt(f, func() ([]byte, error) {
			out = out[:0]
			for card := range slices.Chunk(f.Deck, int(g.Params().CompressedElementLength)) {
				if err := e.UnmarshalBinary(card); err != nil {
					return nil, err
				}
				b, err := e.Mul(e, k).MarshalBinaryCompress()
				if err != nil {
					return nil, err
				}
				out = append(out, b...)
			}
			return out, nil
		})
	}
}
