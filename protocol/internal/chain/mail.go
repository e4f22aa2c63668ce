package chain

import (
	"context"
	"encoding/binary"
	"sync"
	"time"

	"example.com/mentalpoker/protocol/internal/seats"
	"example.com/mentalpoker/protocol/internal/wire"
)

// Idle is the wait that a seat passes to its log when it has nothing to do until someone posts.
const Idle = Forever - 1

// maxQueued bounds the posts, and the chats, that wait in a [Mailbox].
const maxQueued = 32

// A Mailbox has what a player wants to say out of turn, until the seat can send it.
// It is safe for concurrent use.
type Mailbox struct {
	mu           sync.Mutex
	posts, chats [][]byte
	// wake ends the seat's present wait for the log.
	wake func()
}

// Put queues the payload of a post or a chat. It returns false if too many are waiting.
func (m *Mailbox) Put(kind wire.Kind, payload []byte) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	queue := m.queue(kind)
	if len(*queue) == maxQueued {
		return false
	}
	*queue = append(*queue, payload)
	if m.wake != nil {
		m.wake()
	}
	return true
}

func (m *Mailbox) queue(kind wire.Kind) *[][]byte {
	if kind == wire.Chat {
		return &m.chats
	}
	return &m.posts
}

// has reports whether a message of this kind is waiting. A nil mailbox has none.
func (m *Mailbox) has(kind wire.Kind) bool {
	if m == nil {
		return false
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(*m.queue(kind)) > 0
}

// take removes the oldest message of a kind, which must be there.
func (m *Mailbox) take(kind wire.Kind) []byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	queue := m.queue(kind)
	payload := (*queue)[0]
	*queue = (*queue)[1:]
	return payload
}

// untilPut returns a context that also ends when something is put in the mailbox.
func (m *Mailbox) untilPut(ctx context.Context) (context.Context, context.CancelFunc) {
	if m == nil {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.wake = cancel
	return ctx, cancel
}

// An unconfirmed post is one that this seat has sent, and has not seen count. A seat has
// one at a time, because a post that arrives after a later one is skipped.
type unconfirmed struct {
	message wire.Message
	// sentAt is the time of the latest entry when it was sent, and stale says that the log
	// has been quiet for a while since.
	sentAt time.Time
	stale  bool
}

// An Errand is a post that a seat sends without its player's word: asking for a seat, or saying that
// it is back. The zero Errand is none.
type Errand struct {
	Kind    wire.Kind
	Payload []byte
	// Err says that what the player wants cannot be had, which ends its run.
	Err error
}

func (p *Participant) errand() Errand {
	if p.Errand == nil || p.posted.message.Bytes != nil {
		return Errand{}
	}
	return p.Errand()
}

// mayPost reports whether this participant is a seat that can post, even if it is away.
func (p *Participant) mayPost() bool { return p.seat != seats.Spectator && !p.gone.Has(p.seat) }

// hasMail reports whether there is anything to send out of turn.
func (p *Participant) hasMail() bool {
	if p.signer == nil || p.Version == 1 || p.Behind() {
		return false
	}
	p.confirmPost()
	errand := p.errand()
	return errand.Payload != nil || errand.Err != nil || p.postIsLost() ||
		p.mayPost() && (p.Mailbox.has(wire.Chat) || p.Mailbox.has(wire.Post) && p.posted.message.Bytes == nil)
}

// confirmPost forgets the unconfirmed post once it has counted, or never can.
func (p *Participant) confirmPost() {
	m := p.posted.message
	switch {
	case m.Kind == wire.Ask && (p.seat != seats.Spectator || p.HasRequest(p.signer.Public())),
		m.Kind == wire.Post && (!p.mayPost() || p.senders[p.seat].Posts.Counter >= binary.BigEndian.Uint64(m.Body)):
		p.posted = unconfirmed{}
	}
}

func (p *Participant) postIsLost() bool {
	return p.posted.message.Bytes != nil && (p.posted.stale || p.latest.Time.Sub(p.posted.sentAt) >= p.patience())
}

// sendMail sends all the chat that is waiting, and the next post.
func (p *Participant) sendMail(ctx context.Context) error {
	for p.mayPost() && p.Mailbox.has(wire.Chat) {
		message, err := p.signOutOfTurn(wire.Chat, p.Mailbox.take(wire.Chat))
		if err == nil {
			err = p.log.Append(ctx, message, time.Time{})
		}
		if err != nil {
			return err
		}
	}
	message, err := p.nextPost()
	if message == nil || err != nil {
		return err
	}
	p.posted = unconfirmed{sentAt: p.latest.Time}
	p.posted.message, _ = wire.Parse(message)
	return p.log.Append(ctx, message, time.Time{})
}

// nextPost returns the post to send now, or nil.
func (p *Participant) nextPost() ([]byte, error) {
	if p.postIsLost() && p.posted.message.Kind == wire.Ask {
		p.posted = unconfirmed{} // the table may have filled since, so think again
	}
	switch errand := p.errand(); {
	case p.postIsLost():
		return p.posted.message.Bytes, nil
	case errand.Err != nil:
		return nil, errand.Err
	case errand.Payload != nil:
		return p.signOutOfTurn(errand.Kind, errand.Payload)
	case p.posted.message.Bytes == nil && p.mayPost() && p.Mailbox.has(wire.Post):
		return p.signOutOfTurn(wire.Post, p.Mailbox.take(wire.Post))
	}
	return nil, nil
}

// signOutOfTurn stores the seat's counter, and with it a newcomer's seed, before it signs.
func (p *Participant) signOutOfTurn(kind wire.Kind, payload []byte) ([]byte, error) {
	counter, err := p.signer.nextCounter()
	switch {
	case err != nil:
		return nil, err
	case kind == wire.Ask:
		return p.signer.signUnstored(kind, 0, p.identity, payload), nil
	}
	header := binary.BigEndian.AppendUint64(nil, counter)
	if kind == wire.Post {
		header = binary.BigEndian.AppendUint32(header, p.senders[p.seat].Answers)
	}
	return p.signer.signUnstored(kind, p.seat, p.identity, append(header, payload...)), nil
}
