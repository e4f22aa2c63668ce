package timing

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

// simulate returns runs of 10 µs with noise, and now and then a long interruption.
func simulate(leak time.Duration) []sample {
	random, samples := rand.New(rand.NewPCG(1, 2)), make([]sample, 20000)
	for i := range samples {
		s := sample{i%2 == 0, time.Duration(10000 + 200*random.NormFloat64())}
		if s.fixed {
			s.time += leak
		}
		if random.IntN(50) == 0 {
			s.time += time.Duration(random.IntN(4e6))
		}
		samples[i] = s
	}
	return samples
}

func TestASmallLeakShowsThroughInterruptions(t *testing.T) {
	if r := compare(simulate(0)); r.Leaks() {
		t.Error("no leak:", r)
	}
	if r := compare(simulate(30)); !r.Leaks() || r.T < 0 {
		t.Error("a leak of 30 ns:", r)
	}
}

func TestMomentsOnKnownValues(t *testing.T) {
	var m moments
	for _, x := range []float64{2, 4, 4, 4, 5, 5, 7, 9} {
		m.add(x)
	}
	if math.Abs(m.mean-5) > 1e-12 || math.Abs(m.varianceOfMean()-32.0/7/8) > 1e-12 {
		t.Errorf("mean %v, with variance %v", m.mean, m.varianceOfMean())
	}
}

func TestEqualTimesDoNotLeak(t *testing.T) {
	samples := make([]sample, 100)
	for i := range samples {
		samples[i] = sample{i%2 == 0, 500}
	}
	if r := compare(samples); r.T != 0 {
		t.Error(r)
	}
}
