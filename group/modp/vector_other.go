//go:build !amd64 || purego

package modp

func vectorPaths() []path { return nil }
