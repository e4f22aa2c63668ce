package chain

import (
	"bytes"
	"encoding/binary"
	"slices"
	"time"

	"example.com/mentalpoker/protocol/internal/wire"
)

// The limits on messages out of turn.
const (
	// maxPayload bounds a post, after its header.
	maxPayload = 128
	// maxUnread bounds one seat's posts that the game has yet to read.
	maxUnread = 8
	// A seat may send a burst of posts, and as many chats, and then one each interval.
	burst, interval = 20, time.Second

	// Posts and chat begin with a counter. A post then has its sender's number of answers.
	counterSize    = 8
	postHeaderSize = counterSize + 4
)

// A Post is a message out of turn that counted: a seat's, or a stranger's request for
// a seat. It is signed over the table's identity and not a head, so it never goes stale
// while it travels, and nobody is ever blamed for one.
//
// A seat's post says how many answers the seat had given, and counts only in a log that has
// as many. Otherwise whoever keeps a log could move "I leave" back to an earlier hand, and
// pass that off as the end.
type Post struct {
	// Request says that the sender has no seat, and the payload is a [wire.Request].
	Request bool
	Seat    int
	Payload []byte
}

func postOf(m wire.Message) Post {
	if m.Kind == wire.Ask {
		return Post{Request: true, Payload: m.Body}
	}
	return Post{Seat: m.Seat, Payload: m.Body[postHeaderSize:]}
}

// A stream is what the chain remembers of one seat's posts, or of its chat.
type stream struct {
	// Counter is that of the latest message, which the next must exceed. So a relay
	// cannot repeat a message, or swap two.
	Counter uint64 `json:"counter"`
	// Due limits the rate. Each message puts it one interval later, and it may be at most a
	// burst of intervals ahead of the log's clock. It is a time in nanoseconds.
	Due int64 `json:"due"`
}

// A sender is what decides whether one seat's posts and chat count.
type sender struct {
	Posts stream `json:"posts"`
	Chat  stream `json:"chat"`
	// Answers is how many rounds the seat has answered.
	Answers uint32 `json:"answers"`
}

// hasRoom reports whether the stream's rate allows one more message now.
func (s *stream) hasRoom(now time.Time, burst int) bool {
	return s.Due-int64(burst-1)*int64(interval) <= now.UnixNano()
}

func (s *stream) spend(now time.Time) { s.Due = max(s.Due, now.UnixNano()) + int64(interval) }

// readOutOfTurn takes a post, a chat or a request. None of them touches the clock.
func (c *Chain) readOutOfTurn(m *wire.Message) {
	switch {
	case m.Head != c.identity:
	case m.Kind == wire.Ask:
		c.readRequest(m)
	case m.Seat >= len(c.roster) || c.gone.Has(m.Seat) || len(m.Body) <= counterSize:
	case m.Kind == wire.Chat:
		text := string(m.Body[counterSize:])
		if wire.CheckChat(text) == nil && c.counts(m, &c.senders[m.Seat].Chat) && c.OnChat != nil {
			c.OnChat(m.Seat, text)
		}
	case len(m.Body) <= postHeaderSize || len(m.Body) > postHeaderSize+maxPayload:
	case binary.BigEndian.Uint32(m.Body[counterSize:]) > c.senders[m.Seat].Answers:
	case c.countUnread(wire.Post, m.Seat) < maxUnread && c.counts(m, &c.senders[m.Seat].Posts):
		c.keep(*m)
	}
}

// counts reports whether m is the authentic next message of a stream, and if so notes it.
func (c *Chain) counts(m *wire.Message, s *stream) bool {
	counter := binary.BigEndian.Uint64(m.Body)
	if counter <= s.Counter || !s.hasRoom(c.latest.Time, burst) || !c.roster[m.Seat].Verifier.Verify(m.Digest(), m.Signature()) {
		return false
	}
	s.Counter = counter
	s.spend(c.latest.Time)
	return true
}

// readRequest takes a stranger's request for a seat. Keys cost nothing, so all
// strangers have one rate and one limit between them.
func (c *Chain) readRequest(m *wire.Message) {
	if !c.Open || m.Seat != 0 || c.countUnread(wire.Ask, 0) >= c.Seats || !c.requests.hasRoom(c.latest.Time, burst+c.Seats) {
		return
	}
	request, err := wire.ParseRequest(m.Body)
	if err != nil || c.seatOf(request.Key) >= 0 || c.HasRequest(request.Key) || !request.Verifier.Verify(m.Digest(), m.Signature()) {
		return
	}
	c.requests.spend(c.latest.Time)
	c.keep(*m)
}

// keep stores a post until the round ends, which hashes it into the head. Only
// then may the game read it, so that every copy reads the same posts at the same step.
func (c *Chain) keep(m wire.Message) {
	c.unread = append(c.unread, m)
	c.round.ended = c.round.ended || c.round.Idle
}

func (c *Chain) countUnread(kind wire.Kind, seat int) (n int) {
	for _, m := range c.unread {
		if m.Kind == kind && m.Seat == seat {
			n++
		}
	}
	return n
}

// HasRequest reports whether the log has a request by this key that the game has not read.
func (c *Chain) HasRequest(key []byte) bool {
	return slices.ContainsFunc(c.unread, func(m wire.Message) bool { return m.Kind == wire.Ask && bytes.HasPrefix(m.Body[1:], key) })
}

// HasPost reports whether the log has this post, and the game has not read it.
func (c *Chain) HasPost(seat int, payload []byte) bool {
	return slices.ContainsFunc(c.unread, func(m wire.Message) bool {
		return m.Kind == wire.Post && m.Seat == seat && bytes.Equal(m.Body[postHeaderSize:], payload)
	})
}

// TakePosts returns the posts that the game has not read, in order. It must be called
// between rounds, when the head covers all of them.
func (c *Chain) TakePosts() (posts []Post) {
	for _, m := range c.unread {
		posts = append(posts, postOf(m))
	}
	c.unread, c.bound = nil, 0
	return posts
}
