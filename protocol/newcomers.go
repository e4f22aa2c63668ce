package protocol

import (
	"fmt"
	"slices"

	"example.com/mentalpoker/protocol/internal/chain"
	"example.com/mentalpoker/protocol/internal/wire"
)

// requestOf parses a request that the chain has checked.
func requestOf(encoded []byte) wire.Request {
	request, _ := wire.ParseRequest(encoded)
	return request
}

// hasRoom reports whether a newcomer could have a chair and a seat number.
func (u *usher) hasRoom() bool {
	return !u.NoEntry && len(u.Seats) < MaxSeats && len(u.attendance().Present()) < u.table.config.Seats
}

// isWaiting reports whether a newcomer is waiting for the host's order.
func (u *usher) isWaiting(key []byte) bool {
	return slices.ContainsFunc(u.Waiting, func(q queued) bool { return slices.Equal(requestOf(q.Request).Key, key) })
}

// considerRequest seats a newcomer, or has it wait for the host. If there is no room, the
// request is dropped, and the newcomer's own copy of the table tells it why.
func (u *usher) considerRequest(encoded []byte, b Break) {
	request := requestOf(encoded)
	isMember := slices.ContainsFunc(u.table.referee.chain.Roster(), func(m wire.Member) bool { return m.Key.Equal(request.Key) })
	switch {
	case isMember || u.isWaiting(request.Key) || !u.hasRoom():
	case !u.AnyRemoved && len(u.Seats) < max(MaxSeats/2, u.table.config.Seats):
		u.seat(request, b)
	default:
		// The oldest makes way, and asks again if it is still there. Otherwise requests that
		// nobody stands behind could shut the queue for good.
		const longestQueue = 16
		u.Waiting = append(u.Waiting[max(0, len(u.Waiting)-longestQueue+1):], queued{u.Queued, encoded})
		u.Queued++
	}
}

func (u *usher) seat(request wire.Request, b Break) {
	seat := len(u.Seats)
	u.table.referee.addSeat()
	u.Seats = append(u.Seats, presence{Bot: request.Bot})
	u.table.referee.chain.AddMember(request.Member)
	if b.Seated != nil {
		b.Seated(seat)
	}
	u.table.Tell(Seated{seat})
}

// errand returns what a participant at an open table should post unasked, going by the log
// so far. For one that has no seat, that is a request.
func (u *usher) errand(player Seat) chain.Errand {
	r := u.table.referee
	if seat := r.Seat(); seat != Spectator {
		return u.seatsErrand(seat, player.Bot)
	}
	key := r.chain.Signer().Public()
	switch {
	case r.chain.HasRequest(key) || u.isWaiting(key) || len(u.Seats) < player.After:
		return chain.Errand{}
	case u.NoEntry:
		return chain.Errand{Err: fmt.Errorf("%w: it takes no newcomers once play has begun", ErrFull)}
	case !u.hasRoom():
		return chain.Errand{Err: ErrFull}
	}
	return chain.Errand{Kind: wire.Ask, Payload: wire.Request{Bot: player.Bot, Member: wire.Member{Key: key, Name: player.Name}}.Encode()}
}

// seatsErrand returns the post that a seat which was away is back. Otherwise it corrects the
// table on whether a bot plays the seat. A newcomer's request says that, but the host made
// none, and a player can restart with or without a bot.
func (u *usher) seatsErrand(seat int, bot bool) chain.Errand {
	r, kind := u.table.referee, PostPerson
	switch {
	case r.isAway(seat):
		kind = PostReturn
	case !u.table.config.Open || r.out[seat] != nil || u.Seats[seat].Bot == bot:
		return chain.Errand{}
	case bot:
		kind = PostBot
	}
	payload, _ := Post{Kind: kind}.payload() // which has no numbers to refuse
	if r.chain.HasPost(seat, payload) {
		return chain.Errand{}
	}
	return chain.Errand{Kind: wire.Post, Payload: payload}
}
