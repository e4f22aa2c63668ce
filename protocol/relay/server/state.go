package server

import (
	"cmp"
	"encoding/binary"
	"slices"
	"time"

	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/relay/internal/frame"
	"example.com/mentalpoker/protocol/relay/server/internal/store"
)

const (
	stateVersion = 1
	// maxHeld is how many deposits one place may have under tickets that are not released.
	maxHeld = 32
	// maxReleased is how many tickets are remembered after their release, so that a
	// deposit that is sent again adds nothing.
	maxReleased = 64
	// relayWriter is the writer of a release, which no player writes.
	relayWriter = "relay"
)

// A state is what a table's records add up to. It follows from them alone, so every
// relay on a cluster comes to the same one, and so does a relay that restarts. A relay
// decides on the next record from its state, and the store takes that record only if
// the state was the latest. That is all the locking that relays need between them.
type state struct {
	Version int `json:"version"`
	// Last and Time are those of the last record.
	Last uint64    `json:"last"`
	Time time.Time `json:"time"`
	// Clock is the time since the table began, as its seats count it. A gap between two
	// records counts for at most a fifth of the time limit, so an outage ends no round.
	Clock  time.Duration       `json:"clock"`
	Places map[string]*account `json:"seats"`
	// Held has the deposits that are not released, from the oldest.
	Held     []held   `json:"held"`
	Released [][]byte `json:"released"`
}

// An account is what a place has written, as its last record gives it: the bytes that count
// towards its quota, the bytes of its ticks, and which write that was.
type account struct {
	Written uint64    `json:"written"`
	Waited  uint64    `json:"waited"`
	Run     uint64    `json:"run"`
	Counter uint64    `json:"counter"`
	Time    time.Time `json:"time"`
}

// A depositHead begins the data of a deposit's record, before its envelope. That record
// is the receipt too: readers are sent only the ticket and the key.
type depositHead struct {
	Ticket hold.ID
	Key    [32]byte
	// Index is the key's position among the ticket's Keys, and Size is the ticket's.
	Index, Keys uint16
	Size        uint32
}

func parseDeposit(r store.Record) (head depositHead, envelope []byte, ok bool) {
	size, err := binary.Decode(r.Data, binary.BigEndian, &head)
	return head, r.Data[size:], err == nil && r.Mark == hold.MarkReceipt
}

// parseRelease returns the numbers of the deposits' records, in the ticket's order. A
// release holds no more than that, so its size is not limited by the store's.
func parseRelease(r store.Record) (numbers []uint64) {
	for b := r.Data; len(b) >= 8; b = b[8:] {
		numbers = append(numbers, binary.BigEndian.Uint64(b))
	}
	return numbers
}

// held is a deposit that waits for the others under its ticket.
type held struct {
	Ticket []byte `json:"ticket"`
	Index  uint16 `json:"index"`
	Keys   uint16 `json:"keys"`
	Seat   string `json:"seat"`
	Number uint64 `json:"number"`
	// Clock is the state's when the deposit was made.
	Clock time.Duration `json:"clock"`
}

func newState() state { return state{Version: stateVersion, Places: map[string]*account{}} }

// apply adds the next record.
func (s *state) apply(r store.Record, timeLimit time.Duration) {
	s.Clock += min(r.Time.Sub(s.Time), timeLimit/5)
	s.Last, s.Time = r.Number, r.Time
	if r.Mark == hold.MarkRelease {
		if complete := s.complete(); complete != nil {
			ticket := complete[0].Ticket
			s.Held = slices.DeleteFunc(s.Held, func(h held) bool { return slices.Equal(h.Ticket, ticket) })
			s.Released = append(s.Released[max(len(s.Released)+1-maxReleased, 0):], ticket)
		}
		return
	}
	if r.Replaces != "" {
		// Its deposits go with the place, since their rounds may still be on.
		delete(s.Places, r.Replaces)
		for i := range s.Held {
			if s.Held[i].Seat == r.Replaces {
				s.Held[i].Seat = r.Seat
			}
		}
	}
	s.Places[r.Seat] = &account{r.Written, r.Waited, r.Run, r.Counter, r.Time}
	if head, _, ok := parseDeposit(r); ok {
		s.Held = slices.DeleteFunc(s.Held, func(h held) bool { return h.Number == r.Forgets })
		s.Held = append(s.Held, held{head.Ticket[:], head.Index, head.Keys, r.Seat, r.Number, s.Clock})
	}
}

func (s *state) heldWhere(match func(held) bool) (found []held) {
	for _, h := range s.Held {
		if match(h) {
			found = append(found, h)
		}
	}
	return found
}

// complete returns all the deposits under the latest deposit's ticket, or nil if any is missing.
func (s *state) complete() []held {
	if len(s.Held) == 0 {
		return nil
	}
	latest := s.Held[len(s.Held)-1]
	deposits := s.heldWhere(func(h held) bool { return slices.Equal(h.Ticket, latest.Ticket) })
	if len(deposits) != int(latest.Keys) {
		return nil
	}
	return deposits
}

// release returns the release that is due, if one is. No relay writes anything else
// until that is stored, so it follows the last receipt at once, even across a crash.
func (s *state) release() (r store.Record, due bool) {
	deposits := s.complete()
	slices.SortFunc(deposits, func(a, b held) int { return cmp.Compare(a.Index, b.Index) })
	for _, h := range deposits {
		r.Data = binary.BigEndian.AppendUint64(r.Data, h.Number)
	}
	r.Seat, r.Mark = relayWriter, hold.MarkRelease
	return r, deposits != nil
}

// has reports whether a key's deposit under a ticket has been taken before.
func (s *state) has(d depositHead) bool {
	isTicket := func(ticket []byte) bool { return slices.Equal(ticket, d.Ticket[:]) }
	return slices.ContainsFunc(s.Released, isTicket) ||
		slices.ContainsFunc(s.Held, func(h held) bool { return isTicket(h.Ticket) && h.Index == d.Index })
}

// roomFor checks that a place may hold one more deposit, and returns the number of any
// that it must forget for that.
//
// Forgetting a deposit whose round is still on would leave that round with every receipt
// and no release, which nobody could end. So one is forgotten only after twice the time
// limit, when any honest seat has long since deposited or made its timeout claim.
func (s *state) roomFor(place string, d depositHead, timeLimit time.Duration) (forgets uint64, err error) {
	own := s.heldWhere(func(h held) bool { return h.Seat == place })
	switch {
	case slices.ContainsFunc(own, func(h held) bool { return slices.Equal(h.Ticket, d.Ticket[:]) }):
		return 0, frame.Refuse(frame.Denied, "a place can make only one deposit under a ticket")
	case len(own) < maxHeld:
		return 0, nil
	case (s.Clock-own[0].Clock)/goneAfter > timeLimit:
		return own[0].Number, nil
	}
	return 0, frame.Refuse(frame.Dropped, "this place has %d deposits waiting already", len(own))
}
