// Package curve computes on edwards25519, and so in ristretto255.
//
// Its algorithms are written once, for batches with any number of lanes, above
// the kernels of each kind of CPU: eight lanes with AVX-512 IFMA, four with AVX2,
// and one in WebAssembly and plain Go.
//
// Everything runs in constant time unless its name says VarTime. docs/curves.md
// explains the design and the limb bounds.
package curve

//go:generate go run -C _asm . -out ../kernels_amd64.s
