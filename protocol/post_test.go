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
	playing := Attendance{Started: true, Waiting: []string{"Wren"}, Seats: []Attendee{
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
func TestOnceAPlayerIsKeptOutNewcomersNeedTheHostsOrder(t *testing.T) {
	table, ask := hosted(t, 3)
	ask("pest")
	table.usher.obey(0, Post{Kind: PostKeepOut, Seat: 1}, Break{})
	ask("pest again")
	if waiting := table.Attendance().Waiting; table.Seats() != 2 || len(waiting) != 1 {
		t.Errorf("%d have sat down, and %v wait", table.Seats(), waiting)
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
	if last := len(waiting) - 1; table.Seats() != MaxSeats/2 || waiting[last] != "friend" || waiting[last-1] != "pest 511" {
		t.Fatalf("%d seats, and %v wait", table.Seats(), waiting)
	}
	table.usher.obey(0, Post{Kind: PostAdmit, Seat: len(waiting) - 1}, Break{})
	if table.Name(MaxSeats/2) != "friend" {
		t.Error("the host could not seat a friend")
	}
}
