package signed

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestDigitsAddUp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for width := 2; width <= MaxWidth; width++ {
		for bits := 1; bits <= MaxBits; bits++ {
			for _, allOnes := range []bool{true, false} {
				digits, want, got := Digits{4: random.Uint64()}, new(big.Int), new(big.Int)
				for bit := range bits {
					if allOnes || random.IntN(2) == 1 {
						digits[bit/64] |= 1 << (bit % 64)
						want.SetBit(want, bit, 1)
					}
				}
				digits.Recode(width)
				for i := Windows(bits, width) - 1; i >= 0; i-- {
					got.Lsh(got, uint(width)).Add(got, big.NewInt(int64(digits.At(i, width))))
				}
				if got.Cmp(want) != 0 {
					t.Fatalf("width %d: the digits of %x add up to %x", width, want, got)
				}
			}
		}
	}
}
