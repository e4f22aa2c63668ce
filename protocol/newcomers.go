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
func (t *Table) hasRoom() bool {
	return !t.attendance.NoEntry && t.Seats() < MaxSeats && len(t.Attendance().Present()) < t.config.Seats
}

// isWaiting reports whether a newcomer is waiting for the host's order.
func (t *Table) isWaiting(key []byte) bool {
	return slices.ContainsFunc(t.attendance.Waiting, func(encoded []byte) bool { return slices.Equal(requestOf(encoded).Key, key) })
}

// considerRequest seats a newcomer, or has it wait for the host. One that finds no room is
// dropped, and sees that for itself.
func (t *Table) considerRequest(encoded []byte, b Break) {
	state, request := &t.attendance, requestOf(encoded)
	isMember := slices.ContainsFunc(t.referee.chain.Roster(), func(m wire.Member) bool { return m.Key.Equal(request.Key) })
	switch {
	case isMember || t.isWaiting(request.Key) || !t.hasRoom():
	case t.Seats() < max(MaxSeats/2, t.config.Seats):
		t.seat(request, b)
	default:
		// The oldest makes way, and asks again if it is still there. Otherwise requests that
		// nobody stands behind could shut the queue for good.
		const longestQueue = 16
		state.Waiting = append(state.Waiting[max(0, len(state.Waiting)-longestQueue+1):], encoded)
	}
}

func (t *Table) seat(request wire.Request, b Break) {
	seat := t.Seats()
	t.makeRoomForSeat()
	t.attendance.Seats = append(t.attendance.Seats, presence{Bot: request.Bot})
	t.referee.chain.AddMember(request.Member)
	if b.Seated != nil {
		b.Seated(seat)
	}
	t.Tell(Seated{seat})
}

func (t *Table) makeRoomForSeat() {
	t.referee.out = append(t.referee.out, nil)
	t.dealer.AddSeat()
}

// errand returns what a player at an open table should post by itself, going by the log
// so far. For one that has no seat, that is a request.
func (t *Table) errand(player Seat) chain.Errand {
	r := t.referee
	if seat := r.Seat(); seat != Spectator {
		return t.seatsErrand(seat, player.Bot)
	}
	key := r.chain.Signer().Public()
	switch {
	case r.chain.HasRequest(key) || t.isWaiting(key) || t.Seats() < player.After:
		return chain.Errand{}
	case t.attendance.NoEntry:
		return chain.Errand{Err: fmt.Errorf("%w: it takes no newcomers once play has begun", ErrFull)}
	case !t.hasRoom():
		return chain.Errand{Err: ErrFull}
	}
	return chain.Errand{Kind: wire.Ask, Payload: wire.Request{Bot: player.Bot, Member: wire.Member{Key: key, Name: player.Name}}.Encode()}
}

// seatsErrand says that a seat which was away is back, and whether a program plays it.
// The first host has made no request that could say so, and a seat can change hands.
func (t *Table) seatsErrand(seat int, bot bool) chain.Errand {
	r, kind := t.referee, PostPerson
	switch {
	case r.isAway(seat):
		kind = PostReturn
	case !t.config.Open || r.out[seat] != nil || t.attendance.Seats[seat].Bot == bot:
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
