// Package chain reads a table's log: who is seated, who has answered the present
// round, how much time has passed, and the head that sums up all that came before.
// It knows nothing of cards, and never looks inside the body of a move.
//
// A [Chain] is a pure step machine, which is given entries one at a time. A [Signer]
// keeps a seat's secrets, and sees that it never contradicts an earlier answer. A
// [Participant] joins the two to a log, and decides what to send and when.
//
// One rule governs everything here: equal heads mean equal states. A seat signs its
// answer over a head, and is convicted if the answer is wrong for that state. So
// whatever a reader's state depends on must be hashed into its head, or a relay that
// showed two readers different entries could get an honest seat convicted.
package chain

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"example.com/mentalpoker/internal/scout"
	"example.com/mentalpoker/internal/signature"
	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/internal/seats"
	"example.com/mentalpoker/protocol/internal/wire"
)

// An Entry is one record of the log.
type Entry struct {
	Time time.Time
	Data []byte
	Mark hold.Mark
}

// Terms are those of a table's terms that the chain needs.
type Terms struct {
	Version int
	// Seats is how many seats must be taken before play or, if the table is Open, how
	// many can be taken at once.
	Seats int
	Open  bool
	Limit time.Duration
}

// A Chain is one participant's reading of the log. The zero Chain has read nothing.
type Chain struct {
	Terms
	// OnHead, if set, is told each new head.
	OnHead func(height int, head wire.Head)
	// OnChat, if set, is told each line of chat as it is read.
	OnChat func(seat int, text string)
	// Role is nil unless an audit is spread over several cores.
	Role *scout.Role

	head   wire.Head
	height int
	roster []wire.Member
	// identity is the head after the table's first message. Posts are signed on it.
	identity wire.Head
	// out is the seats that have no part in rounds. Those that are also gone can never
	// come back, and cannot post. The others are away.
	out, gone seats.Set

	senders  []sender // by seat
	requests stream
	// unread is the posts that the game has yet to read, and bound is how many of them
	// the head covers already.
	unread []wire.Message
	bound  int

	round round
	sides []*Side
	plans int // how many side chains were ever begun

	// waited is how much time counts against the seats that the round awaits.
	waited time.Duration
	latest Entry
	// short is the time limit for now, or zero for that of the terms.
	short time.Duration

	entries int
	bytes   int64

	// own has the latest messages that this participant signed. It need not check their signatures.
	own struct{ answer, step []byte }
}

// Head returns the hash of the table's history.
func (c *Chain) Head() wire.Head { return c.head }

// Height returns the number of steps that the head covers.
func (c *Chain) Height() int { return c.height }

// Roster returns the members by seat. The caller must not change it.
func (c *Chain) Roster() []wire.Member { return c.roster }

// Counts returns how many entries have been read, and their size.
func (c *Chain) Counts() (entries int, bytes int64) { return c.entries, c.bytes }

// Expel takes a seat out of the rounds. If that is final, nothing that it signs counts
// any more, and otherwise only its posts and claims do.
func (c *Chain) Expel(seat int, final bool) {
	c.out.Add(seat)
	if final {
		c.gone.Add(seat)
	}
}

// Readmit undoes an expulsion that was not final.
func (c *Chain) Readmit(seat int) { c.out.Remove(seat) }

// Shorten sets the time limit of the rounds to come. Zero restores that of the terms.
func (c *Chain) Shorten(limit time.Duration) { c.short = limit }

func (c *Chain) limit() time.Duration { return cmp.Or(c.short, c.Limit) }

// TimeLeft returns how much more time can pass before a claim is valid.
func (c *Chain) TimeLeft() time.Duration { return c.limit() - c.waited }

// note counts an entry and its time, and returns its message. That is the zero one
// if the entry is junk, or was made by the log itself.
func (c *Chain) note(entry Entry) wire.Message {
	// A gap counts for at most a fifth of the limit, so that an outage of the log
	// times nobody out.
	gap := max(entry.Time.Sub(c.latest.Time), 0)
	c.waited += min(gap, c.limit()/5)
	c.latest = entry
	c.entries++
	c.bytes += int64(len(entry.Data))
	if entry.Mark != hold.MarkNone {
		return wire.Message{}
	}
	m, _ := wire.Parse(entry.Data)
	return m
}

// advance moves the head on by some steps, and starts the clock again.
func (c *Chain) advance(head wire.Head, steps int) {
	c.head = head
	c.height += steps
	c.waited = 0
	if c.OnHead != nil {
		c.OnHead(c.height, head)
	}
}

// authentic reports whether m is signed by the seat that it names, and that seat is
// not out.
func (c *Chain) authentic(m *wire.Message) bool {
	return m.Seat < len(c.roster) && !c.out.Has(m.Seat) && c.signedBy(m, c.roster[m.Seat].Verifier)
}

func (c *Chain) signedBy(m *wire.Message, key *signature.Key) bool {
	digest, signed := [32]byte(m.Digest()), m.Signature() // The check may run later, when m has changed.
	return c.isOwn(m) || scout.Check(c.Role, m.Bytes, true, func() bool { return key.Verify(digest[:], signed) })
}

func (c *Chain) isOwn(m *wire.Message) bool {
	return bytes.Equal(m.Bytes, c.own.answer) || bytes.Equal(m.Bytes, c.own.step)
}

// admit gives the next seat to the sender of a Create or Join.
func (c *Chain) admit(m *wire.Message, member wire.Member) {
	c.addMember(member)
	c.advance(m.Next(), 1)
	if m.Kind == wire.Create {
		c.identity = c.head
	}
}

func (c *Chain) addMember(member wire.Member) {
	c.roster = append(c.roster, member)
	c.senders = append(c.senders, sender{})
}

// readJoin admits the sender of m if it is due the next seat.
func (c *Chain) readJoin(m *wire.Message) {
	if m.Kind != wire.Join || m.Head != c.head || m.Seat != len(c.roster) {
		return
	}
	member, err := wire.ParseMember(m.Body, c.Version)
	if err != nil || c.seatOf(member.Key) != seats.Spectator {
		return
	}
	if c.signedBy(m, member.Verifier) {
		c.admit(m, member)
	}
}

// seatOf returns the seat that has a signing key, or Spectator.
func (c *Chain) seatOf(key []byte) int {
	return slices.IndexFunc(c.roster, func(m wire.Member) bool { return bytes.Equal(m.Key, key) })
}
