package bench

import (
	"context"
	"hash/maphash"
	"runtime"
	"sync"
	"time"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/cputime"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/hold"
)

// An event is a stretch of one seat's computing, or a message that it sent or received.
type event struct {
	seat, phase int
	cpu         time.Duration
	kind        eventKind
	// message is a digest of an entry, which pairs each reading with its sending. For
	// a deposit it is that of the receipt, and release is that of the round's release.
	message, release uint64
	size             int
}

type eventKind uint8

const (
	computed eventKind = iota
	sent
	deposited
	received
)

// A trace is one hand's events. Every cause in it comes before its effects.
type trace struct {
	seats  int
	phases []string
	events []event
}

// A meter lets one seat compute at a time, so that whatever the process uses
// between two of that seat's calls on its log is that seat's.
type meter struct {
	baton sync.Mutex
	trace
	counts []Counts // by phase
	seed   maphash.Seed
	moved  func(phase string)

	// counter is nil in a run that is only timed, since counting disturbs the clock.
	counter *counter
	memory  runtime.MemStats
	since   time.Duration
}

func newMeter(seats int, counting bool, moved func(phase string)) *meter {
	m := &meter{trace: trace{seats: seats, phases: []string{PhaseOpen}}, counts: make([]Counts, 1), seed: maphash.MakeSeed(), moved: moved}
	if counting {
		m.counter = &counter{}
	}
	return m
}

// play runs one table. It is [protocol.Local], but for the metered logs and groups.
func (m *meter) play(ctx context.Context, config protocol.Config, part script) error {
	config.Group = m.watch(config.Group)
	logs := protocol.Memory(config.Seats, nil)
	return allSeats(ctx, config.Seats, func(ctx context.Context, seat int, fail func(error)) {
		defer logs[seat].Close()
		s := &seatMeter{meter: m, log: logs[seat], seat: seat}
		s.start()
		defer s.stop()
		fail(part.playOn(ctx, s, config, seat, s.enter))
	})
}

func (m *meter) watch(g group.Group) group.Group {
	if m.counter == nil {
		return g
	}
	return countedGroup{g, m.counter}
}

// A seatMeter is a seat's [protocol.Holder]. Its clock runs between the seat's calls.
type seatMeter struct {
	meter       *meter
	log         protocol.Holder
	seat, phase int
}

// start takes the baton, after noting any entries read since the seat last held it.
func (s *seatMeter) start(read ...protocol.Entry) {
	m := s.meter
	m.baton.Lock()
	for _, entry := range read {
		s.noteReading(entry)
	}
	if m.counter != nil {
		runtime.ReadMemStats(&m.memory)
	}
	m.since = cputime.Now()
}

// stop charges the seat for its stretch, and passes the baton.
func (s *seatMeter) stop() {
	s.charge()
	s.meter.baton.Unlock()
}

func (s *seatMeter) charge() {
	m := s.meter
	cpu := cputime.Now() - m.since
	if m.counter != nil {
		objects, bytes := m.memory.Mallocs, m.memory.TotalAlloc
		runtime.ReadMemStats(&m.memory)
		used := m.counter.take()
		used.Allocations += int64(m.memory.Mallocs - objects)
		used.AllocatedBytes += int64(m.memory.TotalAlloc - bytes)
		m.counts[s.phase].add(used)
	}
	s.record(event{kind: computed, cpu: cpu})
}

func (s *seatMeter) record(e event) {
	e.seat, e.phase = s.seat, s.phase
	s.meter.events = append(s.meter.events, e)
}

// noteReading records an entry's arrival. The log is counted as the host reads it,
// since no seat sends a receipt or a release.
func (s *seatMeter) noteReading(entry protocol.Entry) {
	m, name := s.meter, entry.Data
	if entry.Mark == hold.MarkRelease {
		// A depositor cannot know the release's bytes, but does know its ticket.
		release, _ := hold.ParseRelease(entry.Data)
		name = release.Ticket[:]
	}
	s.record(event{kind: received, message: m.digest(name), size: len(entry.Data)})
	if s.seat == 0 {
		m.counts[s.phase].add(Counts{Messages: 1, Bytes: int64(len(entry.Data))})
	}
}

func (m *meter) digest(data []byte) uint64 { return maphash.Bytes(m.seed, data) }

// aside runs work with the clock stopped.
func (s *seatMeter) aside(work func(m *meter)) {
	s.charge()
	work(s.meter)
	s.meter.baton.Unlock()
	s.start()
}

// enter begins the seat's next phase, and names it if no other seat has yet.
func (s *seatMeter) enter(phase string) {
	s.aside(func(m *meter) {
		if s.phase++; s.phase == len(m.phases) {
			m.phases, m.counts = append(m.phases, phase), append(m.counts, Counts{})
		}
	})
}

func (s *seatMeter) Append(ctx context.Context, data []byte) (err error) {
	s.aside(func(m *meter) {
		s.record(event{kind: sent, message: m.digest(data), size: len(data)})
		m.moved(m.phases[s.phase])
		err = s.log.Append(ctx, data)
	})
	return err
}

func (s *seatMeter) Holds() bool { return true }

func (s *seatMeter) Deposit(ctx context.Context, d hold.Deposit) (err error) {
	s.aside(func(m *meter) {
		ticket := d.Ticket.ID()
		receipt := hold.Receipt{Ticket: ticket, Key: d.Key}.Encode()
		size := len(d.Ticket.Encode()) + len(d.Key) + len(d.Signature) + len(d.Data)
		s.record(event{kind: deposited, message: m.digest(receipt), release: m.digest(ticket[:]), size: size})
		m.counts[s.phase].add(Counts{Deposits: 1, DepositBytes: int64(size)})
		m.moved(m.phases[s.phase])
		err = s.log.Deposit(ctx, d)
	})
	return err
}

func (s *seatMeter) Next(ctx context.Context, wait time.Duration) (protocol.Entry, error) {
	if wait == protocol.Forever { // the seat's player is computing meanwhile, and nothing can arrive
		return s.log.Next(ctx, wait)
	}
	s.stop()
	entry, err := s.log.Next(ctx, wait)
	if err != nil {
		s.start()
	} else {
		s.start(entry)
	}
	return entry, err
}
