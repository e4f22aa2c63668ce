//go:build !wasm

package e2e

import (
	"slices"
	"strconv"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"
)

// BenchmarkDeal reports the time that the page states, which covers every seat's
// work in the one worker: of the first deal after the page loads, and of later ones.
// On a busy machine trust cpu-s, which counts all the threads of the page's process.
func BenchmarkDeal(b *testing.B) {
	s := newSite(b)
	for _, group := range []string{"ristretto255", "modp2048"} {
		for _, seats := range []string{"2", "6", "10"} {
			b.Run(group+"/"+seats, func(b *testing.B) {
				p := s.open(b)
				p.choose("group", group)
				p.choose("players", seats)
				loaded := p.cpuSeconds()
				first, total := p.timedDeal(), 0.0
				warm := p.cpuSeconds()
				for b.Loop() {
					total += p.timedDeal()
				}
				b.ReportMetric(0, "ns/op") // it would include the driver's clicks
				b.ReportMetric(first, "s/first-deal")
				b.ReportMetric(total/float64(b.N), "s/deal")
				b.ReportMetric(warm-loaded, "cpu-s/first-deal")
				b.ReportMetric((p.cpuSeconds()-warm)/float64(b.N), "cpu-s/deal")
			})
		}
	}
}

func (p page) timedDeal() float64 {
	p.deal()
	seconds, err := strconv.ParseFloat(p.expect("#story", `every proof holds.* took ([\d.]+)`)[1], 64)
	if err != nil {
		p.Fatal(err)
	}
	return seconds
}

// cpuSeconds returns the processor time that the page's process has used.
func (p page) cpuSeconds() float64 {
	if _, err := chromedp.Call(p.ctx, performance.Enable, performance.EnableParams{}); err != nil {
		p.Fatal(err)
	}
	result, err := chromedp.Call(p.ctx, performance.GetMetrics, cdp.Empty{})
	if err != nil {
		p.Fatal(err)
	}
	i := slices.IndexFunc(result.Metrics, func(m *performance.Metric) bool { return m.Name == "ProcessTime" })
	if i < 0 {
		p.Fatal("the browser does not report ProcessTime")
	}
	return result.Metrics[i].Value
}
