package protocol

import (
	"context"
	"io"
	"slices"
	"sync"
	"time"

	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/internal/chain"
)

// Memory returns n connections to a new log in this process. If record is not
// nil it is given every entry, and its error ends the log.
//
// The log runs in lock step on a virtual clock. Only when every connection is
// waiting or closed does it take in what they appended, in their order; if that
// is nothing, the clock jumps to the end of the shortest wait. So runs repeat
// exactly, a slow seat is never timed out, and a vanished one is at once.
//
// It can hold rounds. Each connection must be read or closed. Entries that all have
// read are freed.
func Memory(n int, record func(Entry) error) []*MemoryLog {
	h := &hub{now: time.Unix(0, 0), tail: &node{}, running: n, record: record}
	for range n {
		h.logs = append(h.logs, &MemoryLog{hub: h, read: h.tail, wake: make(chan struct{}, 1)})
	}
	return append([]*MemoryLog(nil), h.logs...)
}

// A MemoryLog is one of [Memory]'s connections.
type MemoryLog struct {
	hub     *hub
	read    *node // nil once closed
	outbox  []submission
	waiting bool
	// idle says that it waits for a post, which its own player may be about to make.
	idle     bool
	deadline time.Time
	wake     chan struct{}
}

// A node is one entry of the log, which is a linked list.
type node struct {
	entry Entry
	next  *node
}

// A submission is data to append, or else a deposit.
type submission struct {
	data    []byte
	deposit *hold.Deposit
}

// A hub is the log that the connections share.
type hub struct {
	sync.Mutex
	logs    []*MemoryLog
	running int
	tail    *node
	now     time.Time
	silence int // jumps of the clock since the last entry
	escrow  hold.Escrow
	record  func(Entry) error
	err     error
}

// A table waits out its time limit in about ten waits, so after this many for
// each connection nobody is going to write again.
const maxSilence = 100

// Append implements [Log].
func (l *MemoryLog) Append(_ context.Context, data []byte) error {
	l.submit(submission{data: data})
	return nil
}

// Holds implements [Holder].
func (l *MemoryLog) Holds() bool { return true }

// Deposit implements [Holder].
func (l *MemoryLog) Deposit(_ context.Context, deposit hold.Deposit) error {
	l.submit(submission{deposit: &deposit})
	return nil
}

func (l *MemoryLog) submit(s submission) {
	l.hub.Lock()
	defer l.hub.Unlock()
	l.outbox = append(l.outbox, s)
}

// Next implements [Log]. A wait of [Forever] holds the clock still.
func (l *MemoryLog) Next(ctx context.Context, wait time.Duration) (Entry, error) {
	h := l.hub
	h.Lock()
	defer h.Unlock()
	if l.read == nil {
		return Entry{}, io.ErrClosedPipe
	}
	if l.read.next == nil && h.err == nil && wait > 0 && ctx.Err() == nil {
		l.sleep(ctx, wait)
	}
	switch {
	case ctx.Err() != nil:
		return Entry{}, ctx.Err()
	case l.read.next != nil:
		l.read = l.read.next
		return l.read.entry, nil
	case h.err != nil:
		return Entry{}, h.err
	}
	return Entry{}, ErrQuiet
}

func (l *MemoryLog) sleep(ctx context.Context, wait time.Duration) {
	h := l.hub
	if wait != Forever {
		l.waiting, l.idle, l.deadline = true, wait == chain.Idle, h.now.Add(wait)
		h.pause()
	}
	h.Unlock()
	select {
	case <-l.wake:
	case <-ctx.Done():
	}
	h.Lock()
	l.rouse()
	select {
	case <-l.wake:
	default:
	}
}

// Close lets the others go on without this connection.
func (l *MemoryLog) Close() {
	l.hub.Lock()
	defer l.hub.Unlock()
	if l.read != nil {
		l.read = nil
		l.hub.pause()
	}
}

func (l *MemoryLog) rouse() {
	if l.waiting {
		l.waiting = false
		l.hub.running++
		l.wake <- struct{}{}
	}
}

// pause notes that a connection has stopped running, and steps if it was the last.
func (h *hub) pause() {
	h.running--
	if h.running > 0 {
		return
	}
	before := h.tail
	for _, l := range h.logs {
		for _, s := range l.outbox {
			h.takeIn(s)
		}
		l.outbox = nil
	}
	// While a person may be about to post, the clock stands still, as it does for a move.
	if h.tail == before && !slices.ContainsFunc(h.logs, func(l *MemoryLog) bool { return l.waiting && l.idle }) {
		h.jump()
	}
	for _, l := range h.logs {
		if h.tail != before || h.err != nil || !l.deadline.After(h.now) {
			l.rouse()
		}
	}
}

func (h *hub) takeIn(s submission) {
	if s.deposit == nil {
		h.append(hold.MarkNone, s.data)
		return
	}
	receipt, release, _ := h.escrow.Take(*s.deposit) // one that is refused is as if lost
	if receipt != nil {
		h.append(hold.MarkReceipt, receipt)
	}
	if release != nil {
		h.append(hold.MarkRelease, release)
	}
}

func (h *hub) append(mark Mark, data []byte) {
	entry := Entry{Time: h.now, Data: data, Mark: mark}
	if h.err == nil && h.record != nil {
		h.err = h.record(entry)
	}
	if h.err == nil {
		h.tail.next = &node{entry: entry}
		h.tail, h.silence = h.tail.next, 0
	}
}

func (h *hub) jump() {
	first := true
	for _, l := range h.logs {
		if l.waiting && (first || l.deadline.Before(h.now)) {
			h.now, first = l.deadline, false
		}
	}
	h.silence++
	if h.silence > maxSilence*len(h.logs) && h.err == nil {
		h.err = io.EOF
	}
}
