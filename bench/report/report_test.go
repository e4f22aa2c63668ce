package report

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/mentalpoker/bench"
)

const awkward = "=1+1 <script>\"a/b\",\x1b[2J\n</script>"

var slow = bench.Network{Latency: time.Millisecond, Bandwidth: 1e7}

func result(name string, bits int, constant bool, players, deck int, t time.Duration) bench.Result {
	e := bench.Estimate{Median: t, Low: t * 9 / 10, High: t * 11 / 10, Confidence: 0.75, Runs: 3, Samples: []time.Duration{t * 9 / 10, t, t * 11 / 10}}
	cost := func(name string) bench.Cost {
		return bench.Cost{Name: name, CPU: e, PerSeat: e, Busiest: e, Modelled: e, Counts: bench.Counts{Bytes: int64(bits * deck)}}
	}
	return bench.Result{
		Group: name, SecurityBits: bits, ConstantTime: constant, Path: name,
		Setting: bench.Setting{Game: "deal", Argument: awkward, Mode: "proved", Dealing: "together", Players: players, Deck: deck},
		Encrypt: e, Prove: e, Verify: e, Strip: e, FirstCard: e,
		Deal: cost(bench.WholeDeal), Phases: []bench.Cost{cost(bench.PhaseShuffle)},
		Networks: []bench.NetworkTimes{{Network: slow, Modelled: bench.Waits{FirstCard: e, Deal: e, Phases: []bench.Estimate{e}}}},
	}
}

func sample() bench.Report {
	const ms = time.Millisecond
	return bench.Report{Network: &slow, Networks: []bench.Network{slow}, Partial: true, Results: []bench.Result{
		result("weak", 112, true, 6, 52, 50*ms), result("fast", 128, true, 6, 52, 20*ms),
		result("strong", 192, false, 6, 52, 200*ms), result(awkward, 152, true, 6, 52, 300*ms),
		result("fast", 128, true, 2, 52, 3*ms), result("fast", 128, true, 6, 104, 35*ms),
		{Group: "cut short", Setting: bench.Setting{Argument: awkward}, Encrypt: bench.Estimate{Median: ms, Runs: 1}},
	}}
}

func written(t *testing.T, write func(io.Writer, bench.Report) error, r bench.Report) string {
	t.Helper()
	var b strings.Builder
	if err := write(&b, r); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in\n%s", part, text)
		}
	}
}

func TestTable(t *testing.T) {
	text := written(t, Table, sample()) + written(t, Phases, sample())
	contains(t, text, "cut short", "This is a model", "10 Mbit/s", "20 ms", "±10%*",
		"up to 128-bit security: fast.\nFastest for up to 192-bit security: strong, which is not constant-time (=1+1")
	if strings.Contains(text, "\x1b") || strings.Contains(text, "security: weak") {
		t.Error(text)
	}
}

func TestAStarIsBesideItsOwnCountOfRuns(t *testing.T) {
	r := result("curve", 128, true, 6, 52, time.Second)
	r.Deal.CPU.Runs, r.Deal.CPU.Confidence = 16, 0.98
	text := strings.Join(strings.Fields(written(t, Table, bench.Report{Results: []bench.Result{r}})), " ")
	contains(t, text, "1 s* 3 – 1 s ±10% 16 ")
}

func TestArgumentsMeetInOneTableAndPlot(t *testing.T) {
	r := bench.Report{Results: []bench.Result{result("curve", 128, true, 6, 52, time.Second), result("curve", 128, true, 6, 52, time.Millisecond)}}
	for i, name := range []string{"slow", "quick"} {
		r.Results[i].Argument, r.Results[i].Game, r.Results[i].ProofBytes = name, "snap", 3584
	}
	text := written(t, Table, r)
	contains(t, text, "proved mode, dealt together, playing snap", "security: curve / quick.", "1 ms*", "3.58 kB", "the whole game")
	if strings.Count(text, "SECURITY") != 1 {
		t.Error(text)
	}
	contains(t, written(t, SVG, r), "curve / slow", "curve / quick")
}

func TestHTML(t *testing.T) {
	page := written(t, HTML, sample())
	contains(t, page, "&lt;script&gt;", "A whole deal", "Time against bytes", "Growth with players: 52 cards", "Growth with deck size: 6 players")
	for _, bad := range []string{"<script", "src=", "href=", "NaN", "Inf"} {
		if strings.Contains(page, bad) {
			t.Errorf("the page has %q", bad)
		}
	}
	alone := sample()
	alone.Results = alone.Results[:1]
	contains(t, written(t, HTML, alone), "did not vary the players")
}

func TestSVGIsWellFormed(t *testing.T) {
	var plot struct {
		Text []string `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(written(t, SVG, sample())), &plot); err != nil || !slices.Contains(plot.Text, printable(awkward)) {
		t.Errorf("%q: %v", plot.Text, err)
	}
}

func TestCSV(t *testing.T) {
	rows, err := csv.NewReader(strings.NewReader(written(t, CSV, sample()))).ReadAll()
	if err != nil || len(rows) != 1+6*9+1 {
		t.Fatalf("%d rows: %v", len(rows), err)
	}
	row := rows[1+3*9+5]
	for name, want := range map[string]string{"group": "'" + awkward, "kind": "phase", "name": "deal", "median_ns": "300000000", "bytes": "7904", "partial": "true"} {
		if got := row[slices.Index(rows[0], name)]; got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestJSON(t *testing.T) {
	var back bench.Report
	if err := json.Unmarshal([]byte(written(t, JSON, sample())), &back); err != nil {
		t.Fatal(err)
	}
	if r := back.Results[3]; r.Group != awkward || r.Deal.CPU.Median != 300*time.Millisecond || r.Deal.Bytes != 7904 {
		t.Errorf("%+v", r)
	}
}

func TestBenchstat(t *testing.T) {
	runs := 0
	for line := range strings.Lines(written(t, Benchstat, sample())) {
		if fields := strings.Fields(line); strings.HasPrefix(line, "Benchmark") {
			keys := 9
			if strings.HasPrefix(line, "BenchmarkModel") {
				keys += 2 // latency and bandwidth
			}
			if runs++; len(fields)%2 != 0 || fields[3] != "ns/op" || strings.Count(fields[0], "/") != keys {
				t.Errorf("malformed: %q", line)
			}
		}
	}
	if runs != 6*9*3 {
		t.Errorf("%d runs", runs)
	}
}

func TestNothingMeasured(t *testing.T) {
	for _, write := range []func(io.Writer, bench.Report) error{Table, Phases, JSON, CSV, Benchstat, HTML} {
		written(t, write, bench.Report{Partial: true})
	}
	if SVG(io.Discard, bench.Report{}) == nil {
		t.Error("an empty plot was drawn")
	}
}

func TestUnits(t *testing.T) {
	for ns, want := range map[float64]string{0: "0 ns", 999: "999 ns", 999.7: "1 µs", 21340000: "21.3 ms", 4.2e12: "4200 s"} {
		if got := nanoseconds(ns); got != want {
			t.Errorf("%v is %q, want %q", ns, got, want)
		}
	}
}
