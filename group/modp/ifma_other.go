//go:build !amd64 || purego

package modp

import "math/big"

func fastest(p *big.Int) field { return newPortable(p) }
