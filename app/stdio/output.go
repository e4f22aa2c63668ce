package stdio

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// backlog is how many lines may wait for the program, which is some dozens of
	// hands. So the table goes on while a program thinks, or is slow to start.
	backlog = 4096
	// patience is how long a seat waits for the program to read, once the backlog is full, and at the end.
	// It is short because the other seats may be waiting for this one's shuffle.
	patience = 5 * time.Second
)

// ErrNotReading reports that the program has stopped taking its lines.
var ErrNotReading = errors.New("the program has stopped reading standard output")

// An output writes lines from a goroutine of its own, so that a full pipe does not
// hold up the table. No line is ever dropped: if one cannot be written, it fails.
type output struct {
	ctx   context.Context
	lines chan []byte
	// patient makes a full backlog wait for as long as the reader takes.
	patient atomic.Bool
	// written counts the lines that have gone out, and drained is closed after the last.
	written atomic.Int64
	drained chan struct{}

	// mu keeps a line from being queued after the last one.
	mu    sync.Mutex
	ended bool

	failOnce sync.Once
	failed   chan struct{}
	err      error
	onFail   func(error)
}

func newOutput(ctx context.Context, w io.Writer, onFail func(error)) *output {
	o := &output{ctx: ctx, lines: make(chan []byte, backlog), drained: make(chan struct{}), failed: make(chan struct{}), onFail: onFail}
	go func() {
		defer close(o.drained)
		for line := range o.lines {
			if _, err := w.Write(line); err != nil {
				o.fail(fmt.Errorf("cannot write to standard output: %w", err))
				return
			}
			o.written.Add(1)
		}
	}()
	return o
}

func (o *output) setPatient(patient bool) { o.patient.Store(patient) }

func (o *output) fail(err error) {
	o.failOnce.Do(func() {
		o.err = err
		close(o.failed)
		if o.onFail != nil {
			o.onFail(err)
		}
	})
}

// failure returns why the output failed, if it has.
func (o *output) failure() error {
	select {
	case <-o.failed:
		return o.err
	default:
		return nil
	}
}

func (o *output) write(line any) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.enqueue(line)
}

// writeLast writes a line, if there is one, and then takes no more.
func (o *output) writeLast(line any) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if line != nil {
		o.enqueue(line)
	}
	if !o.ended {
		o.ended = true
		close(o.lines)
	}
}

func (o *output) enqueue(line any) {
	if o.ended || o.failure() != nil {
		return
	}
	var encoded bytes.Buffer
	if err := json.NewEncoder(&encoded).Encode(line); err != nil {
		o.fail(fmt.Errorf("cannot write a view as JSON: %w", err))
		return
	}
	select {
	case o.lines <- encoded.Bytes():
	default:
		o.await(o.lines, encoded.Bytes(), nil)
	}
}

// await waits until a line can be sent or done is closed. It fails the output if the
// program reads nothing for too long.
func (o *output) await(lines chan<- []byte, line []byte, done <-chan struct{}) {
	for {
		before := o.written.Load()
		select {
		case lines <- line:
			return
		case <-done:
			return
		case <-o.failed:
			return
		case <-time.After(patience):
		}
		// After an interruption even a spectator stops waiting for a reader that is stuck.
		if o.written.Load() == before && (!o.patient.Load() || o.ctx.Err() != nil) {
			o.fail(ErrNotReading)
			return
		}
	}
}

func (o *output) close() error {
	o.writeLast(nil)
	o.await(nil, nil, o.drained)
	return o.failure()
}
