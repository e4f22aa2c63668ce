//go:build !amd64 || purego

package ristretto255

import "example.com/mentalpoker/group"

func newVectorized() (g group.Group, ok bool) { return nil, false }
