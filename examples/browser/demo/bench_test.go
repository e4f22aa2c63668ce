package demo

import "testing"

// BenchmarkDeal is the workload of ../wasm/default.pgo.
func BenchmarkDeal(b *testing.B) {
	for b.Loop() {
		if err := Deal(b.Context(), Request{Group: "ristretto255", Players: 6}, func(Event) {}); err != nil {
			b.Fatal(err)
		}
	}
}
