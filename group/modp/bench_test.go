package modp

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"

	"example.com/mentalpoker/group"
)

// workload returns n elements and n full-length scalars.
func workload(g group.Group, n int) (group.Elements, group.Scalars) {
	messages := make([][]byte, n)
	for i := range messages {
		messages[i] = fmt.Append(nil, i)
	}
	return g.Hash("benchmark", messages...), g.Field().Draw(rand.NewChaCha8([32]byte{}), n)
}

func run(b *testing.B, name string, op func()) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			op()
		}
	})
}

func BenchmarkEncrypt52(b *testing.B) {
	for _, size := range sizes() {
		g := size.public()
		deck, k := workload(g, 52)
		run(b, size.name+"/modp", func() { deck.Exp(k.At(0)) })

		p, key, cards := size.p(), toBig(k.At(0).Bytes()), integers(g, deck)
		run(b, size.name+"/big", func() {
			for _, card := range cards {
				new(big.Int).Exp(card, key, p)
			}
		})
	}
}

func BenchmarkExp(b *testing.B) {
	for _, n := range []int{1, 5, 8} {
		v, k := workload(New2048(), n)
		run(b, fmt.Sprint(n), func() { v.Exp(k.At(0)) })
	}
}

func BenchmarkMultiExp(b *testing.B) {
	g := New2048()
	for _, n := range []int{1, 6, 53, 166, 2048} {
		v, k := workload(g, n)
		run(b, fmt.Sprint("constant/", n), func() { v.MultiExp(k) })
		run(b, fmt.Sprint("VarTime/", n), func() { v.VarTimeMultiExp(k) })
	}
	v, _ := workload(g, 15)
	weights := g.Field().DrawShort(rand.NewChaCha8([32]byte{}), 15)
	run(b, "constant/15short", func() { v.MultiExp(weights) })
	run(b, "VarTime/15short", func() { v.VarTimeMultiExp(weights) })
}

func BenchmarkDecode52(b *testing.B) {
	g := New2048()
	deck, _ := workload(g, 52)
	encoded, p, cards := deck.Append(nil), sizes()[0].p(), integers(g, deck)
	run(b, "modp", func() { _, _ = g.Decode(encoded, 52) })
	run(b, "big", func() {
		for _, card := range cards {
			big.Jacobi(card, p)
		}
	})
}

func BenchmarkHash(b *testing.B) {
	g := New2048()
	for b.Loop() {
		g.Hash("benchmark", nil)
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		New2048()
	}
}

func BenchmarkKernel(b *testing.B) {
	for _, size := range sizes() {
		for _, path := range paths() {
			g := newResidues(size.prime, size.security, path)
			for _, kern := range kernels(g.field) {
				memory, release := g.scratch.borrow(kern.shape(), 1<<expWidth+2)
				table, rest := memory.cut(1 << expWidth)
				z, x := rest.at(0), rest.at(1)
				prefix := fmt.Sprint(size.name, "/", g.info.Path, "/lanes=", kern.shape().lanes)
				run(b, prefix+"/mul", func() { kern.mul(z, z, x) })
				run(b, prefix+"/square", func() { kern.square(z, z) })
				run(b, prefix+"/scan", func() { kern.scan(z, table, 0) })
				release()
			}
		}
	}
}
