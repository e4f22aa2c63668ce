package bench

import (
	"runtime"
	"runtime/debug"
	"time"

	"example.com/mentalpoker/bench/internal/stats"
	"example.com/mentalpoker/internal/cputime"
)

// A Report is what [Run] measured. In JSON, times are nanoseconds.
type Report struct {
	Machine Machine `json:"machine"`
	Streets bool    `json:"streets"`
	// Networks are all that the plan has, and Network is the first of them.
	Network  *Network  `json:"network_model,omitempty"`
	Networks []Network `json:"networks,omitempty"`
	// Partial says that the run was cut short, so that cases or figures may be missing.
	Partial bool     `json:"partial"`
	Results []Result `json:"results"`
}

// A Machine is where a report was measured.
type Machine struct {
	CPU  string `json:"cpu"`
	OS   string `json:"os"`
	Arch string `json:"arch"`
	Go   string `json:"go"`
	// Commit is that of the running program, or else its version, or "unknown".
	Commit string `json:"commit"`
	// Clock is "CPU time", or "elapsed time" on a system with no fine clock of that.
	Clock string `json:"clock"`
}

func thisMachine() Machine {
	m := Machine{cputime.Model(), runtime.GOOS, runtime.GOARCH, runtime.Version(), "unknown", cputime.Clock}
	build, ok := debug.ReadBuildInfo()
	if !ok {
		return m
	}
	settings := map[string]string{}
	for _, s := range build.Settings {
		settings[s.Key] = s.Value
	}
	if revision := settings["vcs.revision"]; revision != "" {
		if m.Commit = revision[:min(12, len(revision))]; settings["vcs.modified"] == "true" {
			m.Commit += "+dirty"
		}
	} else if version := build.Main.Version; version != "" && version != "(devel)" {
		m.Commit = version
	}
	return m
}

// A Setting is all of a [Case] but its group. Groups are compared within one.
type Setting struct {
	// Game is "deal" for the reference deal.
	Game     string `json:"game"`
	Argument string `json:"argument"`
	Mode     string `json:"mode"`
	Dealing  string `json:"dealing"`
	Players  int    `json:"players"`
	Deck     int    `json:"deck"`
	Dropout  bool   `json:"dropout"`
}

// A Result is the figures of one [Case].
type Result struct {
	Group        string `json:"group"`
	SecurityBits int    `json:"security_bits"`
	ConstantTime bool   `json:"constant_time"`
	Path         string `json:"code_path"`
	Setting

	// Encrypt decodes, encrypts and encodes the deck.
	Encrypt Estimate `json:"encrypt,omitzero"`
	// Prove shuffles the deck and proves it, and Verify decodes and checks that.
	// Showdown mode has neither.
	Prove  Estimate `json:"prove,omitzero"`
	Verify Estimate `json:"verify,omitzero"`
	// ProofBytes is the length of that proof.
	ProofBytes int `json:"proof_bytes,omitzero"`
	// Strip takes a seat's lock off the board and the others' cards, with any proof.
	// Sealing them is the same work.
	Strip Estimate `json:"strip,omitzero"`

	// Deal is the whole table, from opening to closing: all of its Phases.
	Deal   Cost   `json:"deal,omitzero"`
	Phases []Cost `json:"phases,omitempty"`
	// FirstCard is the modelled time from the start of the shuffle until every seat
	// has read its private cards, in the reference deal, on the report's first network.
	// FirstCardHops is the round trips that it takes.
	FirstCard     Estimate `json:"first_card,omitzero"`
	FirstCardHops int      `json:"first_card_hops,omitzero"`
	// Networks has the times on each of the report's networks.
	Networks []NetworkTimes `json:"networks,omitempty"`
}

// NetworkTimes are how long the players wait on one network.
type NetworkTimes struct {
	Network
	// Modelled gives each seat a core of its own, as players have.
	Modelled Waits `json:"modelled"`
	// Measured is the elapsed time over the plan's [Relay], if it has one. All seats
	// then share one core, so OneCore is the model to compare it with.
	OneCore  Waits `json:"modelled_on_one_core,omitzero"`
	Measured Waits `json:"measured,omitzero"`
	// MeasuredCPU is all that the process computed meanwhile. What it has beyond the
	// deal's own CPU is the work of the relay and its clients, which the model leaves out.
	MeasuredCPU Estimate `json:"measured_cpu,omitzero"`
}

// Waits are the elapsed times of a table. Their names mean what they do in a [Result].
type Waits struct {
	FirstCard Estimate `json:"first_card,omitzero"`
	Deal      Estimate `json:"deal"`
	// Phases says how much later the last seat ends each phase than the one before.
	Phases []Estimate `json:"phases"`
}

// The phases of a table, in order. The reference deal has either PhaseCards or the
// streets from PhaseSeal to PhaseRiver, and PhaseReveal only in showdown mode. Any other
// [Game] has only PhasePlay between opening and closing.
const (
	PhaseOpen    = "open" // join, and confirm the terms
	PhaseShuffle = "shuffle"
	PhaseCards   = "cards" // private cards and board together
	PhaseSeal    = "seal"  // for all four streets; not when dealing in turn
	PhaseHole    = "hole"
	PhaseRecover = "recover" // with a dropout: a seat leaves, and the stock is drawn again
	PhaseFlop    = "flop"
	PhaseTurn    = "turn"
	PhaseRiver   = "river"
	PhaseReveal  = "reveal" // give up the keys, and check the hand against them
	PhasePlay    = "play"
	PhaseClose   = "close"
	// WholeDeal is the name of their sum.
	WholeDeal = "deal"
)

// A Cost is what one phase took, or all of them.
type Cost struct {
	Name string `json:"name"`
	// CPU is the sum over all seats, PerSeat their mean, Busiest the most that any
	// took, and Seats each one's own.
	CPU     Estimate   `json:"cpu"`
	PerSeat Estimate   `json:"cpu_per_seat"`
	Busiest Estimate   `json:"cpu_busiest_seat"`
	Seats   []Estimate `json:"cpu_by_seat"`
	Counts
	// Hops is the round trips on the critical path: the length of the longest chain of
	// messages, each of which goes to the relay and out again before the next can start.
	Hops int `json:"hops"`
	// Modelled is how much later the last seat ends this phase than the one before,
	// on the report's first [Network].
	Modelled Estimate `json:"modelled,omitzero"`
}

// Counts are sums over all seats, in one run: the first for allocations and
// operations, and the one with the median log for the rest.
type Counts struct {
	Allocations    int64      `json:"allocations"`
	AllocatedBytes int64      `json:"allocated_bytes"`
	Operations     Operations `json:"operations"`
	// Messages and Bytes are what went into the log, which every seat reads whole. For
	// a held round that is a receipt for each deposit, and one release of them all.
	Messages int64 `json:"messages"`
	Bytes    int64 `json:"bytes"`
	// Deposits and DepositBytes are what the seats handed in for held rounds, with the
	// tickets and signatures that only the log sees.
	Deposits     int64 `json:"deposits"`
	DepositBytes int64 `json:"deposit_bytes"`
}

func (c *Counts) add(d Counts) {
	c.Allocations += d.Allocations
	c.AllocatedBytes += d.AllocatedBytes
	c.Operations.add(d.Operations)
	c.Messages += d.Messages
	c.Bytes += d.Bytes
	c.Deposits += d.Deposits
	c.DepositBytes += d.DepositBytes
}

// An Estimate is a median time. With no Runs, it was not measured.
type Estimate struct {
	Median time.Duration `json:"median_ns"`
	// The true median is from Low to High with probability Confidence, whatever the
	// distribution of independent runs. That is at least 0.95 from six runs on.
	Low        time.Duration `json:"low_ns"`
	High       time.Duration `json:"high_ns"`
	Confidence float64       `json:"confidence"`
	Runs       int           `json:"runs"`
	// Samples are the runs, in order.
	Samples []time.Duration `json:"-"`
}

func estimate(samples []time.Duration) Estimate {
	if len(samples) == 0 {
		return Estimate{}
	}
	e := Estimate{Median: stats.Median(samples), Runs: len(samples), Samples: samples}
	e.Low, e.High, e.Confidence = stats.Interval(samples)
	return e
}
