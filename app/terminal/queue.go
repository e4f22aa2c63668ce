package terminal

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.com/mentalpoker/game/view"
)

// mostQueued bounds the memory of a screen that is not being watched. It is far
// more views than any hand has.
const mostQueued = 2048

// An item is a view on its way to the screen.
type item struct {
	view    view.View
	arrived time.Time
	// answer is set if the view has a question, and has room for one answer.
	answer chan view.Answer
	// withdrawn says that the table no longer waits for that answer.
	withdrawn atomic.Bool
}

// A queue carries everything from the table's goroutine to the screen's, and never
// makes the table wait.
type queue struct {
	// changed holds a token whenever the screen has something new to look at.
	changed chan struct{}

	mu            sync.Mutex
	items         []*item
	alert         string
	ended, closed bool
	// idle is closed while the screen has nothing left to show, and nil otherwise
	// until somebody waits for it.
	idle   chan struct{}
	isIdle bool
}

func newQueue() *queue { return &queue{changed: make(chan struct{}, 1)} }

func (q *queue) signal() {
	select {
	case q.changed <- struct{}{}:
	default:
	}
}

// push adds an item. With skip, it replaces those that are waiting.
func (q *queue) push(next *item, skip bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return
	}
	if skip {
		q.items = nil
	} else if len(q.items) == mostQueued {
		q.items = slices.Clone(q.items[mostQueued/2:])
	}
	q.items = append(q.items, next)
	if q.isIdle {
		q.idle, q.isIdle = nil, false
	}
	q.signal()
}

// pop removes the next item. If there is none the screen is idle, and ended says
// whether that is for good.
func (q *queue) pop() (next *item, ended bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.items) > 0 {
		next, q.items[0] = q.items[0], nil
		q.items = q.items[1:]
		return next, false
	}
	if !q.isIdle {
		close(q.idleChannel())
		q.isIdle = true
	}
	return nil, q.ended
}

// oldest returns when the next item arrived, if there is one.
func (q *queue) oldest() (arrived time.Time, found bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.items) == 0 {
		return arrived, false
	}
	return q.items[0].arrived, true
}

func (q *queue) idleChannel() chan struct{} {
	if q.idle == nil {
		q.idle = make(chan struct{})
	}
	return q.idle
}

// whenIdle returns a channel that is closed once the screen has nothing left to show.
func (q *queue) whenIdle() <-chan struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.idleChannel()
}

func (q *queue) setAlert(text string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.alert = text
	q.signal()
}

func (q *queue) currentAlert() string {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.alert
}

func (q *queue) end() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.ended = true
	q.signal()
}

// close lets go of the views, since nothing will show them.
func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.items, q.closed = nil, true
}
