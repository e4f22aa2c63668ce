package chain

import (
	"slices"

	"example.com/mentalpoker/internal/domain"
	"example.com/mentalpoker/internal/scout"
	"example.com/mentalpoker/internal/signature"
	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/internal/wire"
)

// depositSize returns a ticket's size: the next multiple of 64 above the longest
// honest message. The log sees it, and should not learn the exact length.
func depositSize(body int) int { return (wire.Overhead+body)/64*64 + 64 }

// CanHold reports whether n seats' answers fit in one release, if the longest has a
// body of this length.
func CanHold(n, body int) bool { return depositSize(body) <= hold.MaxTotal/n }

func (c *Chain) ticketFor(r Round) hold.Ticket {
	ticket := hold.Ticket{Tag: domain.Sum(domain.Tag, c.head[:]), Size: depositSize(r.HeldBody)}
	for _, seat := range r.Seats.List() {
		ticket.Keys = append(ticket.Keys, c.roster[seat].Key)
	}
	return ticket
}

// isTicket reports whether id names the present round. Anyone can deposit under
// other tickets, and what the log says of those is skipped.
func (r *round) isTicket(id hold.ID) bool { return r.HeldBody > 0 && id == r.ticketID }

// readReceipt notes that a seat has answered. Only the release or a claim ends the round.
func (c *Chain) readReceipt(data []byte) {
	receipt, ok := hold.ParseReceipt(data)
	if ok && c.round.isTicket(receipt.Ticket) && c.round.owing.Has(c.seatOf(receipt.Key)) {
		c.round.owing.Remove(c.seatOf(receipt.Key))
		c.round.receiptAt = c.waited
	}
}

// releaseIsOverdue reports whether the time limit has passed since the last receipt, with
// which the release should have come. No claim can end such a round, since no seat
// owes an answer.
func (c *Chain) releaseIsOverdue() bool {
	r := &c.round
	return r.HeldBody > 0 && !r.ended && r.owing.Empty() && c.waited-r.receiptAt >= c.Limit
}

// readRelease ends the round. A deposit is an answer only if it is that seat's move
// or leave on this head. The log does not check what a deposit holds, so a relay could
// show any other message of an honest seat in its place, and that must not convict it.
func (c *Chain) readRelease(data []byte) {
	r := &c.round
	release, ok := hold.ParseRelease(data)
	if !ok || !r.isTicket(release.Ticket) || len(release.Deposits) != r.Seats.Count() {
		return
	}
	var others []wire.Message
	var claimed []signature.Signed
	for i, seat := range r.Seats.List() {
		m, _ := wire.Parse(release.Deposits[i])
		switch {
		case m.Kind != wire.Move && m.Kind != wire.Leave, m.Seat != seat, m.Head != c.head:
		case c.isOwn(&m):
			r.answers[seat] = &m
		default:
			claimed = append(claimed, signature.Signed{Key: c.roster[seat].Verifier, Message: m.Digest(), Signature: m.Signature()})
			others = append(others, m)
		}
	}
	allValid := scout.Check(c.Role, data, true, func() bool { return !slices.Contains(signature.VerifyAll(claimed), false) })
	for i, s := range claimed {
		if allValid || s.Key.Verify(s.Message, s.Signature) {
			r.answers[others[i].Seat] = &others[i]
		}
	}
	r.owing = r.owing.Without(r.Seats)
	r.ended = true
}
