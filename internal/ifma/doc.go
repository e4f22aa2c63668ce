// Package ifma computes on edwards25519, and so in ristretto255, with AVX-512 IFMA,
// eight lanes at a time. It is empty except on amd64 without the purego tag.
//
// Everything runs in constant time unless its name says VarTime. docs/curves.md
// explains the design and the limb bounds.
package ifma

//go:generate go run -C _asm . -out ../kernels_amd64.s
