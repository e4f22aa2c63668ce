package protocol

import (
	"crypto/ed25519"
	"crypto/sha256"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"example.com/mentalpoker/protocol/internal/wire"
)

func TestAPostReadsBackAndJunkDoesNot(t *testing.T) {
	for _, post := range []Post{{Kind: PostBack}, {Kind: PostRemove, Seat: 7}, {Kind: PostGame, Move: Move{-1, 2}}} {
		payload, _ := post.payload()
		if read, ok := parsePost(payload); !ok || !reflect.DeepEqual(read, post) {
			t.Errorf("%v reads as %v", post, read)
		}
	}
	for name, payload := range map[string][]byte{
		"an unknown kind":      {byte(len(postKinds)), 0, 0},
		"no move":              {0},
		"bytes after the move": {0, 0, 0, 0},
		"numbers with sit-out": Move{1}.append([]byte{0}),
		"no seat to remove":    Move{}.append([]byte{10}),
		"two seats to remove":  Move{1, 2}.append([]byte{10}),
		"a long move":          make(Move, maxPostMove+1).append([]byte{6}),
	} {
		if _, ok := parsePost(payload); ok {
			t.Errorf("%s was read", name)
		}
	}
	for _, post := range []Post{
		{Kind: "dance"}, {Kind: PostGame, Move: make(Move, maxPostMove+1)},
		{Kind: PostChat}, {Kind: PostChat, Text: "a\nb"}, {Kind: PostChat, Text: strings.Repeat("é", MaxChat+1)},
	} {
		if new(Poster).Post(post) == nil {
			t.Errorf("%+v was queued", post)
		}
	}
}

func TestWhoMayPostWhat(t *testing.T) {
	const host, guest, away, gone, bot = 0, 1, 2, 3, 4
	playing := Attendance{Started: true, Waiting: []Newcomer{{0, "Wren"}}, Seats: []Attendee{
		{}, {Timeouts: 2}, {Away: true, Timeouts: 3}, {Gone: true, Timeouts: 3}, {Bot: true},
	}}
	hostless, paused := playing, playing
	hostless.Host, paused.Paused = Nobody, true
	for i, c := range []struct {
		at      Attendance
		seat    int
		post    Post
		allowed bool
	}{
		{playing, away, Post{Kind: PostReturn}, true},
		{playing, guest, Post{Kind: PostReturn}, false},
		{playing, gone, Post{Kind: PostReturn}, false},
		{playing, host, Post{Kind: PostStart}, false},
		{paused, host, Post{Kind: PostStart}, true},
		{paused, guest, Post{Kind: PostStart}, false},
		{paused, host, Post{Kind: PostPause}, false},
		{Attendance{Seats: []Attendee{{}}}, host, Post{Kind: PostStart}, false},
		{playing, host, Post{Kind: PostAdmit}, true},
		{playing, host, Post{Kind: PostAdmit, Seat: 1}, false},
		{playing, host, Post{Kind: PostAdmit, Seat: -1}, false},
		{playing, guest, Post{Kind: PostAdmit}, false},
		{playing, host, Post{Kind: PostRemove, Seat: away}, true},
		{playing, host, Post{Kind: PostRemove, Seat: host}, false},
		{playing, host, Post{Kind: PostRemove, Seat: gone}, false},
		{playing, host, Post{Kind: PostRemove, Seat: 99}, false},
		{playing, guest, Post{Kind: PostKeepOut, Seat: away}, true},
		{playing, host, Post{Kind: PostKeepOut, Seat: guest}, false},
		{playing, away, Post{Kind: PostKeepOut, Seat: away}, false},
		{playing, bot, Post{Kind: PostEnd}, false},
		{hostless, bot, Post{Kind: PostEnd}, true},
		{hostless, away, Post{Kind: PostEnd}, false},
		{hostless, bot, Post{Kind: PostRemove, Seat: away}, false},
	} {
		if err := c.at.Allows(c.seat, c.post); (err == nil) != c.allowed {
			t.Errorf("case %d, %s by seat %d: %v", i, c.post.Kind, c.seat, err)
		}
	}
}

// hosted returns an open table with its host alone, and a way to ask it for a seat.
func hosted(t *testing.T, chairs int) (table *Table, ask func(name string)) {
	member := func(name string) wire.Member {
		seed := sha256.Sum256([]byte(name))
		return wire.Member{Name: name, Key: ed25519.NewKeyFromSeed(seed[:]).Public().(ed25519.PublicKey)}
	}
	lobby, err := Host(Memory(1, nil)[0], Config{Seats: chairs, Open: true})
	if err != nil {
		t.Fatal(err)
	}
	lobby.chain.AddMember(member("host"))
	table = newTable(lobby, Seat{})
	return table, func(name string) { table.usher.considerRequest(wire.Request{Member: member(name)}.Encode(), Break{}) }
}

// Otherwise the player could come straight back under a new key, with no timeouts to its name.
func TestOnceAPlayerIsRemovedNewcomersNeedTheHostsOrder(t *testing.T) {
	for kind, waiting := range map[PostKind]int{PostLeave: 0, PostRemove: 1, PostKeepOut: 1} {
		table, ask := hosted(t, 3)
		ask("pest")
		table.usher.obey(1, Post{Kind: kind, Seat: 1}, Break{})
		ask("pest again")
		if a := table.Attendance(); len(a.Waiting) != waiting || len(a.Seats) != 3-waiting {
			t.Errorf("after %s, %d have sat down and %v wait", kind, len(a.Seats), a.Waiting)
		}
	}
}

// An honest newcomer would not ask in these cases, so the table must refuse for itself.
func TestANewcomerNeedsAChairASeatNumberAndATableThatTakesThem(t *testing.T) {
	table, ask := hosted(t, 2)
	ask("second")
	if ask("third"); table.Seats() != 2 {
		t.Error("three sit on two chairs")
	}
	table.usher.obey(0, Post{Kind: PostRemove, Seat: 1}, Break{})
	ask("third")
	ask("fourth")
	admit := func() {
		table.usher.obey(0, Post{Kind: PostAdmit, Seat: table.Attendance().Waiting[0].Number}, Break{})
	}
	admit()
	if admit(); len(table.Attendance().Present()) != 2 {
		t.Error("the host's order seated three on two chairs")
	}
	for table.Seats() < MaxSeats {
		table.usher.obey(table.Seats()-1, Post{Kind: PostLeave}, Break{})
		ask(fmt.Sprint("guest ", table.Seats()))
		admit()
	}
	table.usher.obey(MaxSeats-1, Post{Kind: PostLeave}, Break{})
	if ask("last"); len(table.Attendance().Waiting) > 0 {
		t.Error("a newcomer waits for a seat number that does not exist")
	}

	table, ask = hosted(t, 3)
	ask("second")
	table.usher.choose(Break{Start: 2, NoLateEntry: true})
	if ask("late"); table.Seats() != 2 {
		t.Error("a latecomer was seated at a table that takes none")
	}
}

func TestATableDoesNotWaitForAnOrderThatNobodyCanGive(t *testing.T) {
	table, ask := hosted(t, 3)
	ask("second")
	for _, post := range []Post{{Kind: PostStart}, {Kind: PostPause}, {Kind: PostBot}} {
		table.usher.obey(0, post, Break{})
	}
	table.usher.obey(1, Post{Kind: PostBot}, Break{})
	if dealt, _ := table.usher.choose(Break{}); len(dealt) != 2 {
		t.Error("bots stay paused")
	}
	table, _ = hosted(t, 3)
	table.usher.obey(0, Post{Kind: PostLeave}, Break{})
	if _, over := table.usher.choose(Break{}); !over {
		t.Error("an empty table waits to be started")
	}
}

func TestComingAndGoingCannotUseUpTheSeatNumbers(t *testing.T) {
	table, ask := hosted(t, 3)
	for visit := range 2 * MaxSeats {
		seat := table.Seats()
		ask(fmt.Sprint("pest ", visit))
		if table.Seats() > seat {
			table.usher.obey(seat, Post{Kind: PostLeave}, Break{})
		}
	}
	ask("pest 0") // A key that had a seat never gets another.
	ask("friend")
	ask("friend")
	waiting := table.Attendance().Waiting
	if last := len(waiting) - 1; table.Seats() != MaxSeats/2 || waiting[last].Name != "friend" || waiting[last-1].Name != "pest 511" {
		t.Fatalf("%d seats, and %v wait", table.Seats(), waiting)
	}
	ask("a pest who moves the queue up while the order is on its way")
	table.usher.obey(0, Post{Kind: PostAdmit, Seat: waiting[len(waiting)-1].Number}, Break{})
	if table.Name(MaxSeats/2) != "friend" {
		t.Error("the host could not seat a friend")
	}
}
