//go:build purego || !(amd64 || wasm)

package curve

func generated() []Curve { return nil }
