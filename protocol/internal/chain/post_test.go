package chain

import (
	"bytes"
	"context"
	"encoding/binary"
	"math"
	"testing"
	"time"

	"example.com/mentalpoker/protocol/internal/wire"
)

// A postTable is a reader of an open table with two seats, and the signers of those and
// of some strangers.
type postTable struct {
	*Participant
	signers []*Signer
	now     time.Time
	chats   []string
	// sent is what the participant has appended.
	sent [][]byte
}

type postLog struct {
	Log
	table *postTable
}

func (l postLog) Append(_ context.Context, message []byte, _ time.Time) error {
	l.table.sent = append(l.table.sent, message)
	return nil
}

func newPostTable(t *testing.T) *postTable {
	p := &postTable{now: time.Unix(1000, 0)}
	p.Participant = NewParticipant(postLog{table: p})
	p.Terms, p.identity = Terms{Version: 2, Seats: 3, Open: true, Limit: time.Minute}, wire.Head{1}
	p.OnChat = func(_ int, text string) { p.chats = append(p.chats, text) }
	for seat := range 6 {
		signer, err := NewSigner(nil)
		if err != nil {
			t.Fatal(err)
		}
		p.signers = append(p.signers, signer)
		if seat < 2 {
			p.AddMember(wire.Member{Key: signer.Public()})
		}
	}
	p.Begin(Round{Idle: true})
	return p
}

func counted(counter uint64, payload string) []byte {
	return append(binary.BigEndian.AppendUint64(nil, counter), payload...)
}

// noAnswers begins a post by a seat that has answered no round.
const noAnswers = "\x00\x00\x00\x00"

func (p *postTable) signed(kind wire.Kind, seat int, counter uint64, payload string) []byte {
	if kind == wire.Post {
		payload = noAnswers + payload
	}
	return p.signers[seat].signUnstored(kind, seat, p.identity, counted(counter, payload))
}

func (p *postTable) request(stranger int) []byte {
	return p.signers[stranger].signUnstored(wire.Ask, 0, p.identity, p.requestBody(stranger))
}

func (p *postTable) requestBody(stranger int) []byte {
	return wire.Request{Member: wire.Member{Key: p.signers[stranger].Public()}}.Encode()
}

// takes reports whether a message counts as a post or as chat.
func (p *postTable) takes(message []byte) bool {
	before := len(p.unread) + len(p.chats)
	p.Read(Entry{Time: p.now, Data: message})
	return len(p.unread)+len(p.chats) > before
}

func TestWhichMessagesOutOfTurnCount(t *testing.T) {
	for name, refused := range map[string]func(*postTable) []byte{
		"another table's": func(p *postTable) []byte {
			return p.signers[1].signUnstored(wire.Post, 1, wire.Head{2}, counted(9, noAnswers+"x"))
		},
		"a forged post": func(p *postTable) []byte {
			return p.signers[0].signUnstored(wire.Post, 1, p.identity, counted(9, noAnswers+"x"))
		},
		"one after an answer that the log lacks": func(p *postTable) []byte {
			return p.signers[1].signUnstored(wire.Post, 1, p.identity, counted(9, "\x00\x00\x00\x01x"))
		},
		"chat with no counter": func(p *postTable) []byte { return p.signers[1].signUnstored(wire.Chat, 1, p.identity, []byte("x")) },
		"forged chat":          func(p *postTable) []byte { return p.signers[0].signUnstored(wire.Chat, 1, p.identity, counted(9, "x")) },
		"no seat's":            func(p *postTable) []byte { return p.signed(wire.Post, 2, 9, "x") },
		"an empty post":        func(p *postTable) []byte { return p.signed(wire.Post, 1, 9, "") },
		"a long post":          func(p *postTable) []byte { return p.signed(wire.Post, 1, 9, string(make([]byte, maxPayload+1))) },
		"a repeat":             func(p *postTable) []byte { return p.signed(wire.Post, 1, 5, "x") },
		"an older post":        func(p *postTable) []byte { return p.signed(wire.Post, 1, 4, "x") },
		"repeated chat":        func(p *postTable) []byte { return p.signed(wire.Chat, 1, 2, "hi") },
		"an escape":            func(p *postTable) []byte { return p.signed(wire.Chat, 1, 9, "\x1b[2J") },
		"a gone seat's":        func(p *postTable) []byte { p.Expel(1, true); return p.signed(wire.Post, 1, 9, "x") },
		"in version 1":         func(p *postTable) []byte { p.Version = 1; return p.signed(wire.Post, 1, 9, "x") },

		"a closed table's request": func(p *postTable) []byte { p.Open = false; return p.request(3) },
		"a member's request":       func(p *postTable) []byte { return p.request(1) },
		"a repeated request":       func(p *postTable) []byte { return p.request(2) },
		"a forged request":         func(p *postTable) []byte { return p.signers[4].signUnstored(wire.Ask, 0, p.identity, p.requestBody(3)) },
		"a request with a seat":    func(p *postTable) []byte { return p.signers[3].signUnstored(wire.Ask, 1, p.identity, p.requestBody(3)) },
		"a malformed request":      func(p *postTable) []byte { return p.signers[3].signUnstored(wire.Ask, 0, p.identity, []byte{0, 1}) },
		"more requests than chairs": func(p *postTable) []byte {
			p.takes(p.request(3))
			p.takes(p.request(4))
			return p.request(5)
		},
	} {
		p := newPostTable(t)
		p.Expel(1, false) // A seat that is away can still post, and chat has its own counter.
		if !p.takes(p.signed(wire.Post, 1, 5, "x")) || !p.takes(p.signed(wire.Chat, 1, 2, "hi")) || !p.takes(p.request(2)) {
			t.Fatal("an honest message was skipped")
		}
		if p.takes(refused(p)) {
			t.Errorf("%s counted", name)
		}
	}
}

func TestPostsAreLimitedInRateAndNumber(t *testing.T) {
	p, counter := newPostTable(t), uint64(0)
	flood := func(kind wire.Kind) (taken int) {
		for range 2 * burst {
			counter++
			if p.takes(p.signed(kind, 1, counter, "x")) {
				taken++
			}
		}
		return taken
	}
	if chats, posts := flood(wire.Chat), flood(wire.Post); chats != burst || posts != maxUnread {
		t.Errorf("%d chats and %d posts at once", chats, posts)
	}
	p.now = p.now.Add(3 * interval)
	if chats := flood(wire.Chat); chats != 3 {
		t.Errorf("%d chats after three intervals", chats)
	}
	requests := 0
	for p.TakePosts(); requests < 2*burst && p.takes(p.request(2)); p.TakePosts() {
		requests++
	}
	if requests != burst+p.Seats {
		t.Errorf("%d requests at once", requests)
	}
	if p.now = time.Unix(0, math.MaxInt64).Add(-2 * interval); !p.takes(p.signed(wire.Chat, 0, 1, "x")) {
		t.Error("the rate overflows near the end of the clock")
	}
}

func TestAPostIsBoundAndChatIsNot(t *testing.T) {
	heads := map[string]wire.Head{}
	p := newPostTable(t)
	for name, messages := range map[string][][]byte{
		"one":   {p.signed(wire.Post, 1, 2, "a")},
		"other": {p.signed(wire.Post, 1, 2, "b")},
		"chat":  {p.signed(wire.Chat, 1, 1, "hi"), p.signed(wire.Post, 1, 2, "a")},
	} {
		p.head, p.senders = wire.Head{}, make([]sender, 2)
		p.Begin(Round{Idle: true})
		for _, message := range messages {
			if p.Ended() {
				t.Error("chat ended the wait")
			}
			p.takes(message)
		}
		p.Finish()
		heads[name] = p.Head()
		p.TakePosts()
	}
	if heads["one"] == heads["other"] || heads["one"] != heads["chat"] {
		t.Errorf("the heads are %x", heads)
	}
}

func TestAPostStopsNoClock(t *testing.T) {
	p := newPostTable(t)
	round := Round{}
	round.Seats.Add(1)
	p.Begin(round)
	for counter := range uint64(6) {
		p.now = p.now.Add(p.Limit / 5)
		p.takes(p.signed(wire.Post, 1, counter+1, "x"))
	}
	if p.Ended() || !p.mayClaim(0) {
		t.Errorf("%v is left", p.TimeLeft())
	}
}

func TestASeatSendsEachPostUntilItCountsAndOnlyThenTheNext(t *testing.T) {
	p := newPostTable(t)
	p.signer, p.seat, p.Mailbox = p.signers[1], 1, &Mailbox{}
	p.takes(nil) // which sets the clock
	p.Mailbox.Put(wire.Post, []byte("a"))
	p.Mailbox.Put(wire.Post, []byte("b"))
	send := func() int {
		if err := p.doChores(t.Context()); err != nil {
			t.Fatal(err)
		}
		return len(p.sent)
	}
	if first, again := send(), send(); first != 1 || again != 1 {
		t.Fatalf("%d were sent before the first counted", again)
	}
	p.now = p.now.Add(p.Limit / 5)
	p.takes(nil)
	if send() != 2 || !bytes.Equal(p.sent[0], p.sent[1]) {
		t.Fatal("the lost post was not sent again")
	}
	if !p.takes(p.sent[1]) || send() != 3 || !p.takes(p.sent[2]) || p.hasMail() {
		t.Fatal("the second post did not follow")
	}
	p.Mailbox.Put(wire.Chat, []byte("hi"))
	p.Expel(1, true)
	if send() != 3 {
		t.Error("a seat that is gone wrote to the log")
	}
}

// It would act on a table that has since changed, such as by giving up on one that was full.
func TestASeatPostsNothingUntilItHasReadBackToWhereItWas(t *testing.T) {
	p := newPostTable(t)
	p.signer, p.seat, p.Mailbox = p.signers[1], 1, &Mailbox{}
	p.Mailbox.Put(wire.Post, []byte("a"))
	if p.signer.height = 1; p.hasMail() {
		t.Error("a seat that is behind has a post to send")
	}
}

func TestAMailboxIsBounded(t *testing.T) {
	var m Mailbox
	for range maxQueued {
		m.Put(wire.Chat, []byte("x"))
	}
	if m.Put(wire.Chat, []byte("x")) || !m.Put(wire.Post, []byte("x")) {
		t.Error("full chat must refuse chat, and only chat")
	}
}

func TestACounterOutlastsARestart(t *testing.T) {
	store := &memoryStore{}
	var last uint64
	for range 3 {
		signer, err := NewSigner(store)
		if err != nil {
			t.Fatal(err)
		}
		counter, err := signer.nextCounter()
		if err != nil || counter <= last {
			t.Fatalf("%d after %d: %v", counter, last, err)
		}
		last = counter
	}
}
