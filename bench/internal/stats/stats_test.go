package stats

import (
	"math"
	"testing"
)

// The ranks and probabilities are those of the sign test.
func TestInterval(t *testing.T) {
	for _, c := range []struct {
		n, rank    int
		confidence float64
	}{{1, 1, 0}, {2, 1, 0.5}, {5, 1, 0.9375}, {6, 1, 0.96875}, {9, 2, 0.9609}, {20, 6, 0.9586}, {100, 40, 0.9648}} {
		sample := make([]float64, c.n)
		for i := range sample {
			sample[i] = float64(c.n - i)
		}
		low, high, confidence := Interval(sample)
		if low != float64(c.rank) || high != float64(c.n+1-c.rank) || math.Abs(confidence-c.confidence) > 1e-4 {
			t.Errorf("%d values: from %v to %v with probability %v", c.n, low, high, confidence)
		}
		if got := Median(sample); got != float64(c.n+1)/2 {
			t.Errorf("%d values: median %v", c.n, got)
		}
	}
}
