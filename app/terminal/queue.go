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
	// room is that of the latest view, however far behind the screen is, and chat has the
	// messages of all the views.
	room view.Room
	chat []heard
	// send makes a post. It is nil until a table has connected the screen.
	send func(view.Post) error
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

// push adds an item. One that is behind replaces those that are waiting, and a refresh
// only brings its room.
func (q *queue) push(next *item) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return
	}
	defer q.signal()
	q.hear(next)
	if next.view.Refresh {
		return
	}
	if next.view.Behind {
		q.items = nil
	} else if len(q.items) == mostQueued {
		q.items = slices.Clone(q.items[mostQueued/2:])
	}
	q.items = append(q.items, next)
	if q.isIdle {
		q.idle, q.isIdle = nil, false
	}
}

// hear takes the room of a view. Appending never changes the chat that the screen holds.
func (q *queue) hear(next *item) {
	q.room = next.view.Room
	for _, message := range q.room.Chat {
		if len(q.chat) > 0 && message.ID <= q.chat[len(q.chat)-1].ID {
			continue
		}
		h := heard{Message: message}
		if !next.view.Behind { // An old message is not news.
			h.at = next.arrived
		}
		q.chat = append(q.chat[max(0, len(q.chat)-chatKept+1):], h)
	}
}

func (q *queue) currentRoom() view.Room {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.room
}

func (q *queue) currentChat() []heard {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.chat
}

func (q *queue) connect(send func(view.Post) error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.send = send
}

// post is called only for a post that a view has offered, so the screen is connected.
func (q *queue) post(post view.Post) error {
	q.mu.Lock()
	send := q.send
	q.mu.Unlock() // A post shows a view, which takes the lock.
	return send(post)
}

// jumps reports whether the next item is one that ends any pause.
func (q *queue) jumps() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.items) > 0 && q.items[0].view.Behind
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
