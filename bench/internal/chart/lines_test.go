package chart

import "testing"

func TestEveryAxisHasEnoughTicks(t *testing.T) {
	for low := 1.0; low < 1e10; low *= 1.37 {
		for _, ratio := range []float64{1, 1.01, 1.1, 1.5, 2, 3, 5, 9, 30, 1000} {
			s := newScale([]float64{low, low * ratio}, 0, 1)
			ticks := s.ticks()
			if len(ticks) < 3 || len(ticks) > 9 || ticks[0] < s.low*0.999 || ticks[len(ticks)-1] > s.high {
				t.Errorf("from %v to %v: %v", s.low, s.high, ticks)
			}
		}
	}
}
