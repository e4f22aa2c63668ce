//go:build !purego

package mont

import "golang.org/x/sys/cpu"

//go:generate go run -C _asm . -out ../adx_amd64.s

func hasADX() bool { return cpu.X86.HasADX && cpu.X86.HasBMI2 }

//go:noescape
func adxMul4(z, x, y, m *four, neg uint64)

//go:noescape
func adxDivide4(z, x, m *four, neg uint64)

// adxAddMul adds x·y to z, and returns the word that is left over. The length is a multiple of 8.
//
//go:noescape
func adxAddMul(z, y *uint64, x uint64, words int) (carry uint64)
