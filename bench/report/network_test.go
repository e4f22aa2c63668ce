package report

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/mentalpoker/bench"
)

// rivals has one group dealt in each way, and with a dropout. Dealing in turn is fastest.
func rivals() bench.Report {
	r := bench.Report{Networks: []bench.Network{{Latency: 10 * time.Millisecond}, {Latency: 50 * time.Millisecond}}}
	r.Network = &r.Networks[0]
	add := func(dealing string, cpu time.Duration, phases ...string) {
		one := result("curve", 128, true, 6, 52, cpu)
		one.Argument, one.Dealing, one.Dropout = "plain", dealing, phases[0] == bench.PhaseRecover
		one.Phases, one.Networks = nil, nil
		for i, name := range phases {
			one.Phases = append(one.Phases, bench.Cost{Name: name, CPU: one.Deal.CPU, Hops: 7 + i})
		}
		for _, n := range r.Networks {
			one.Networks = append(one.Networks, bench.NetworkTimes{
				Network:  n,
				Modelled: waits(10*n.Latency, len(phases)), OneCore: waits(20*n.Latency, len(phases)), Measured: waits(22*n.Latency, len(phases)),
				MeasuredCPU: waits(4*time.Second, 0).Deal,
			})
		}
		r.Results = append(r.Results, one)
	}
	add("together", 2*time.Second, bench.PhaseSeal, bench.PhaseFlop)
	add("together", 3*time.Second, bench.PhaseRecover, bench.PhaseFlop)
	add("in-turn", time.Second, bench.PhaseFlop)
	return r
}

func waits(t time.Duration, phases int) bench.Waits {
	e := bench.Estimate{Median: t, Low: t, High: t, Runs: 1, Samples: []time.Duration{t}}
	w := bench.Waits{FirstCard: e, Deal: e}
	for range phases {
		w.Phases = append(w.Phases, e)
	}
	return w
}

func TestDealingsMeetInOneTable(t *testing.T) {
	text := regexp.MustCompile(" +").ReplaceAllString(written(t, Table, rivals()), " ")
	contains(t, text,
		"TABLE FIRST CARD SEAL RECOVER FLOP WHOLE DEAL\n",
		"6 players, proved mode, dealt together – 7 – 8 0\n",
		"6 players, proved mode, dealt in turn – – – 7 0\n",
		"with a dropout\nGROUP CPU 95% CI BUSIEST SEAT BYTES ROUND TRIPS\ncurve 3 s",
		"curve / together / dropout model, one core 200 ms – 200 ms 200 ms 200 ms",
		"curve / in-turn measured 1.1 s – – 1.1 s 1.1 s – +10% 4 s\n")
	if strings.Count(text, "SECURITY") != 1 || strings.Contains(text, "Fastest") {
		t.Errorf("the dealings are in separate tables, or one is advised:\n%s", text)
	}
}

func TestEveryFormatHasEveryNetwork(t *testing.T) {
	contains(t, written(t, CSV, rivals()), ",measured,flop,1100000000,", ",measured,cpu,4000000000,", ",model-one-core,deal,200000000,", ",50000000,0,false,", ",together,true,0,0\n")
	contains(t, written(t, Benchstat, rivals()), "BenchmarkMeasured/step=flop/latency=50ms/bandwidth=0/group=curve/", "/dealing=in-turn/dropout=false 1 1100000000 ns/op")
	contains(t, written(t, JSON, rivals()), `"dealing": "in-turn"`, `"measured": {`, `"latency_ns": 50000000`)
	contains(t, written(t, HTML, rivals()), "Growth with latency", "curve / in-turn, measured", "A whisker is", "<td class=\"word\">whole deal</td>")
}
