package bench

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/mentalpoker/internal/delay"
)

// A Network is a model, on which the messages and CPU times of a real hand are
// replayed. Each seat has one core, and its own link to a relay that orders the
// messages and sends each to every seat. The model has no loss, jitter, framing,
// slow start or disk, so a real network is slower.
type Network struct {
	// Latency is one way, between a seat and the relay. A round trip takes two.
	Latency time.Duration `json:"latency_ns"`
	// Bandwidth is each link's, in bits a second in each direction. Zero is unlimited.
	Bandwidth int64 `json:"bandwidth_bits_per_second"`
}

func checkNetworks(networks []Network) error {
	for i, n := range networks {
		if n.Latency < 0 || n.Bandwidth < 0 {
			return errors.New("neither latency nor bandwidth can be negative")
		}
		if slices.Contains(networks[:i], n) {
			return fmt.Errorf("a network with a latency of %v is listed twice", n.Latency)
		}
	}
	return nil
}

// A processor says what the seats compute on in a replay.
type processor uint8

const (
	// instant takes no time, which leaves only the network's.
	instant processor = iota
	// coreEach is how players meet, each on a machine of their own.
	coreEach
	// oneCore is how the seats run when a [Relay] is measured. They take turns on it.
	oneCore
)

// A link is one direction between a seat and the relay, and is busy until a time.
type link time.Duration

// carry queues a message at the given time, and returns when it has arrived.
func (n Network) carry(l *link, at time.Duration, size int) time.Duration {
	at = max(at, time.Duration(*l)) + delay.Link(n).Transmission(size)
	*l = link(at)
	return at + n.Latency
}

// replay returns how much later the last seat ends each phase than the one before.
func (n Network) replay(t trace, p processor) []time.Duration {
	seats := make([]struct {
		now      time.Duration
		up, down link
	}, t.seats)
	relayed := map[uint64]time.Duration{}
	ends := make([]time.Duration, len(t.phases))
	if p == oneCore {
		// A real core is shared in slices, so a seat with little left of one phase does
		// not wait while another does a long move of the next.
		t.events = slices.Clone(t.events)
		slices.SortStableFunc(t.events, func(a, b event) int { return a.phase - b.phase })
	}
	var coreFree time.Duration
	for _, e := range t.events {
		s := &seats[e.seat]
		switch e.kind {
		case computed:
			if p == oneCore {
				s.now = max(s.now, coreFree)
			}
			if p != instant {
				s.now += e.cpu
			}
			coreFree = s.now
		case sent:
			relayed[e.message] = n.carry(&s.up, s.now, e.size)
		case deposited:
			// The receipt goes out as the deposit arrives, and the release as the last one does.
			relayed[e.message] = n.carry(&s.up, s.now, e.size)
			relayed[e.release] = max(relayed[e.release], relayed[e.message])
		case received:
			s.now = max(s.now, n.carry(&s.down, relayed[e.message], e.size))
		}
		ends[e.phase] = max(ends[e.phase], s.now)
	}
	return lengths(ends)
}

// lengths turns the time at which each phase ends into the time that it adds.
func lengths(ends []time.Duration) []time.Duration {
	for phase := len(ends) - 1; phase > 0; phase-- {
		ends[phase] -= ends[phase-1]
	}
	return ends
}

// hops counts the round trips on each phase's critical path, as its time on a network
// where nothing else takes any.
func (t trace) hops() (hops []int) {
	const unit = time.Second
	for _, d := range (Network{Latency: unit / 2}).replay(t, instant) {
		hops = append(hops, int(d/unit))
	}
	return hops
}
