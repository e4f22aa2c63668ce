package protocol

import (
	"errors"
	"fmt"
	"slices"

	"example.com/mentalpoker/protocol/internal/chain"
	"example.com/mentalpoker/protocol/internal/wire"
)

// A PostKind says what a [Post] asks for.
type PostKind string

// The kinds of post. All but chat take effect between hands, in [Table.NextHand].
const (
	PostSitOut   PostKind = "sit-out"   // not to be dealt in
	PostBack     PostKind = "back"      // to be dealt in again
	PostLeave    PostKind = "leave"     // to give up the seat for good, at no cost
	PostReturn   PostKind = "return"    // that a seat which was timed out is there again; it posts this unasked
	PostRollCall PostKind = "roll-call" // to time out whoever has gone, while the table waits
	PostKeepOut  PostKind = "keep-out"  // to remove Seat, which has been timed out three times
	PostGame     PostKind = "game"      // whatever the game makes of Move, such as a rebuy
	PostBot      PostKind = "bot"       // that a program now plays the seat; it posts this unasked, going by [Seat.Bot]
	PostPerson   PostKind = "person"    // that a person does, likewise

	PostStart  PostKind = "start"  // the host's order to begin, or to go on after a pause
	PostPause  PostKind = "pause"  // the host's order to deal no more hands for now
	PostEnd    PostKind = "end"    // the host's order to close the table, or a bot's while there is no host
	PostRemove PostKind = "remove" // the host's order to remove Seat
	PostAdmit  PostKind = "admit"  // the host's order to seat the [Newcomer] whose number is Seat

	PostChat PostKind = "chat" // Text, for the other players at once; see [Lobby.OnChat]
)

// postKinds gives each kind its number in the log, so it may only be added to.
var postKinds = [...]PostKind{
	PostSitOut, PostBack, PostLeave, PostReturn, PostRollCall, PostKeepOut, PostGame,
	PostStart, PostPause, PostEnd, PostRemove, PostAdmit, PostBot, PostPerson,
}

// MaxChat bounds a line of chat, in characters.
const MaxChat = wire.MaxChat

// maxPostMove bounds the numbers of a game's post.
const maxPostMove = 16

// A Post is something that a seat says out of turn. It is public, it never stops a
// clock, and nobody is blamed for one that is not allowed.
type Post struct {
	Kind PostKind
	// Seat, Move and Text are for the kinds that name them. The move has up to 16 numbers.
	Seat int
	Move Move
	Text string
}

func (k PostKind) namesSeat() bool { return k == PostKeepOut || k == PostRemove || k == PostAdmit }

// payload returns a post as the log has it: the number of its kind, and then a move.
func (p Post) payload() ([]byte, error) {
	var move Move
	if p.Kind.namesSeat() {
		move = Move{p.Seat}
	} else if p.Kind == PostGame {
		move = p.Move
	}
	number := slices.Index(postKinds[:], p.Kind)
	switch {
	case number < 0:
		return nil, fmt.Errorf("there is no post %q", p.Kind)
	case !move.fits(maxPostMove):
		return nil, fmt.Errorf("a post has at most %d numbers of 32 bits", maxPostMove)
	}
	return move.append([]byte{byte(number)}), nil
}

// parsePost reads what payload returned.
func parsePost(payload []byte) (p Post, ok bool) {
	if int(payload[0]) >= len(postKinds) { // the chain takes no empty post
		return p, false
	}
	p.Kind = postKinds[payload[0]]
	move, rest, err := parseMove(payload[1:])
	switch {
	case err != nil || len(rest) > 0:
		return p, false
	case p.Kind == PostGame:
		p.Move = move
		return p, len(move) <= maxPostMove
	case p.Kind.namesSeat() && len(move) == 1:
		p.Seat = move[0]
		return p, true
	}
	return p, len(move) == 0 && !p.Kind.namesSeat()
}

// A Poster sends one seat's posts. Give it to the [Seat], and call Post from any
// goroutine. The zero Poster is ready for use. Tables of protocol version 1 take no posts.
type Poster struct{ mailbox chain.Mailbox }

// Post queues a post and returns at once. The seat sends its posts in order, each until
// the log has it, but any that are still queued when its run ends are lost.
//
// Post refuses only what could never be sent. [Attendance.Allows] says whether the table
// would take a post now, and a [Posted] event says what became of it.
func (p *Poster) Post(post Post) error {
	kind, payload, err := wire.Chat, []byte(post.Text), wire.CheckChat(post.Text)
	if post.Kind != PostChat {
		kind = wire.Post
		payload, err = post.payload()
	}
	if err == nil && !p.mailbox.Put(kind, payload) {
		return errors.New("too many posts are waiting to be sent")
	}
	return err
}

// Posted is the [Event] that a seat's post has been read, between hands.
type Posted struct {
	Seat int
	Post Post
	// Refusal says why it had no effect, if it had none.
	Refusal error
}

// String names the seat and the post, and any refusal.
func (p Posted) String() string {
	text := fmt.Sprintf("seat %d posts %s", p.Seat, p.Post.Kind)
	if p.Post.Kind.namesSeat() {
		text += fmt.Sprint(" ", p.Post.Seat)
	} else if p.Post.Kind == PostGame {
		text += fmt.Sprint(" ", p.Post.Move)
	}
	if p.Refusal != nil {
		text += fmt.Sprint(", in vain: ", p.Refusal)
	}
	return text
}
