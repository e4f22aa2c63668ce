//go:build !purego

package modp

import "golang.org/x/sys/cpu"

// vectorPaths returns the paths in assembly that this CPU can run, fastest first.
func vectorPaths() (paths []path) {
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512IFMA {
		paths = append(paths, newIFMA)
	}
	if cpu.X86.HasAVX2 {
		paths = append(paths, newAVX2)
	}
	return paths
}

// first is the bounds check that assembly lacks: it returns the address of n words.
func first(words []uint64, n int) *uint64 {
	_ = words[n-1]
	return &words[0]
}
