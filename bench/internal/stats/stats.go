// Package stats summarises timings without assuming how they are distributed.
package stats

import (
	"math"
	"slices"
)

// Median returns the middle of a sample that is not empty.
func Median[T ~int64 | ~float64](sample []T) T {
	sorted := slices.Sorted(slices.Values(sample))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Interval returns the narrowest pair of order statistics that holds the true
// median with probability 0.95, and the exact probability. Fewer than six values
// cannot reach 0.95, so they give their whole range.
func Interval[T ~int64 | ~float64](sample []T) (low, high T, confidence float64) {
	sorted, n := slices.Sorted(slices.Values(sample)), len(sample)
	// The number of values below the median is binomial.
	k, tail := 0, halfBinomial(n, 0)
	for next := tail + halfBinomial(n, 1); 2*next <= 0.05; next += halfBinomial(n, k+1) {
		k, tail = k+1, next
	}
	return sorted[k], sorted[n-1-k], 1 - 2*tail
}

// halfBinomial is the probability of k heads in n fair tosses.
func halfBinomial(n, k int) float64 {
	logFactorial := func(m int) float64 {
		l, _ := math.Lgamma(float64(m + 1))
		return l
	}
	return math.Exp(logFactorial(n) - logFactorial(k) - logFactorial(n-k) - float64(n)*math.Ln2)
}
