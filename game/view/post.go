package view

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/mentalpoker/protocol"
)

// A Post is something that a participant asks for out of turn. It names one of the
// view's [PostOption] values, and gives what that takes.
type Post struct {
	Name string `json:"post"`
	Text string `json:"text,omitempty"`
	// Seat is one of the option's targets.
	Seat *int `json:"seat,omitempty"`
}

// The names of the two ways to leave. Every other post is named by its [protocol.PostKind],
// or by its game.
const (
	// Leave gives up the seat. At an open table the rest of the hand is played as for an
	// absent player, and at any other the seat leaves when it is next asked.
	Leave = "leave"
	// LeaveAfterHand lets the player finish the hand first.
	LeaveAfterHand = "leave-after-hand"
)

// A PostOption is one thing that a participant may post now.
type PostOption struct {
	Name string `json:"name"`
	// Label words it for a person, and Key is the keyboard's usual key for it.
	Label string `json:"label"`
	Key   string `json:"key,omitempty"`
	// Urgent says that until it is posted the player is not dealt in, or the table waits.
	Urgent bool `json:"urgent,omitempty"`
	// Caution, if set, is why a person should confirm it.
	Caution string `json:"caution,omitempty"`
	// MaxText, unless 0, says that it takes a text of at most that many characters.
	MaxText int `json:"maxText,omitempty"`
	// Targets, if there are any, are those of which it takes one.
	Targets []Target `json:"targets,omitempty"`
}

// A Target is a player whom a post can name.
type Target struct {
	// Seat is the number to post. For a newcomer it is no seat yet, but a number in the queue.
	Seat int    `json:"seat"`
	Name string `json:"name"`
}

// A GamePost is a post of a game's own, which reaches [protocol.Break.Post] as Move.
type GamePost struct {
	PostOption
	Move protocol.Move
	// Refusal says why the seat may not post it now, if so.
	Refusal error
}

// A PostOfferer is a [Narrator] whose game has posts of its own.
type PostOfferer interface {
	Posts(story *Story) []GamePost
}

// A Connector is a [Display] that lets its user post. [Follow] hands it [Follower.Post].
type Connector interface {
	Connect(post func(Post) error)
}

// A desk decides which posts one participant may make. It has its own copy of what it needs, because
// a post can come at any moment, and the table may only be read by its own goroutine.
type desk struct {
	seat       int
	names      []string
	attendance protocol.Attendance
	gamePosts  []GamePost
	// connected says that posts can reach the table, and open that it will read them.
	connected, open bool
	// waiting says that the table is between hands until somebody posts.
	waiting     bool
	waitingWith protocol.Attendance
	over        bool

	// pending is the posts that were sent, and that the table has not yet read.
	pending []protocol.Post
	// absent says that the player's moves are made for it, since it ran out of time.
	absent bool
	// leaving says that the player has asked to go at once.
	leaving bool
}

var standardPosts = []PostOption{
	{Name: string(protocol.PostStart), Label: "start", Key: "g"},
	{Name: string(protocol.PostBack), Label: "deal me in", Key: "b"},
	{Name: string(protocol.PostSitOut), Label: "sit out", Key: "s"},
	{Name: string(protocol.PostChat), Label: "chat", Key: "t", MaxText: protocol.MaxChat},
	{Name: string(protocol.PostPause), Label: "pause the table", Key: "p"},
	{Name: string(protocol.PostAdmit), Label: "admit a newcomer", Key: "n", Urgent: true},
	{Name: string(protocol.PostRollCall), Label: "call the roll", Key: "c", Caution: "Whoever does not answer in time is marked away."},
	{Name: string(protocol.PostRemove), Label: "remove a player", Key: "x", Caution: "That seat cannot come back."},
	{Name: string(protocol.PostKeepOut), Label: "keep a player out", Key: "k", Caution: "That seat cannot come back."},
	{Name: string(protocol.PostEnd), Label: "end the night", Key: "e", Caution: "The table closes for everyone once no hand is being played."},
	{Name: LeaveAfterHand, Label: "leave after this hand", Key: "a", Caution: "This seat cannot come back."},
	{Name: Leave, Label: "leave", Key: "q", Caution: "This seat cannot come back."},
}

// options lists the posts that would be taken now.
func (d *desk) options() (options []PostOption) {
	var all []PostOption
	for _, own := range d.gamePosts {
		all = append(all, own.PostOption)
	}
	for _, option := range append(all, standardPosts...) {
		post := Post{Name: option.Name}
		switch kind := protocol.PostKind(option.Name); kind {
		case protocol.PostAdmit, protocol.PostRemove, protocol.PostKeepOut:
			option.Targets = d.targets(kind)
			if len(option.Targets) > 0 {
				post.Seat = &option.Targets[0].Seat
			}
		case protocol.PostStart:
			option.Urgent = true
			if d.attendance.Started {
				option.Label = "go on"
			}
		case protocol.PostBack:
			option.Urgent = true
		default:
		}
		if _, err := d.judge(post); err == nil {
			options = append(options, option)
		}
	}
	return options
}

func (d *desk) targets(kind protocol.PostKind) (targets []Target) {
	consider := func(seat int, name string) {
		if _, err := d.judge(Post{Name: string(kind), Seat: &seat}); err == nil {
			targets = append(targets, Target{seat, Clean(name)})
		}
	}
	if kind == protocol.PostAdmit {
		for _, newcomer := range d.attendance.Waiting {
			consider(newcomer.Number, newcomer.Name)
		}
		return targets
	}
	for seat, name := range d.names {
		consider(seat, name)
	}
	return targets
}

// expected returns the attendance as it will be once the pending posts are read.
func (d *desk) expected() protocol.Attendance {
	a := d.attendance
	a.Seats = slices.Clone(a.Seats)
	for _, post := range d.pending {
		switch post.Kind {
		case protocol.PostSitOut, protocol.PostBack:
			a.Seats[d.seat].SittingOut = post.Kind == protocol.PostSitOut
		case protocol.PostStart, protocol.PostPause:
			a.Started, a.Paused = true, post.Kind == protocol.PostPause
		default:
		}
	}
	return a
}

func (d *desk) pendingIndex(post protocol.Post) int {
	return slices.IndexFunc(d.pending, func(p protocol.Post) bool {
		return p.Kind == post.Kind && p.Seat == post.Seat && slices.Equal(p.Move, post.Move)
	})
}

func (d *desk) isPending(kind protocol.PostKind) bool {
	return d.pendingIndex(protocol.Post{Kind: kind}) >= 0
}

// seated reports whether the participant has a seat that is not out for good.
func (d *desk) seated() bool {
	return d.seat >= 0 && d.seat < len(d.attendance.Seats) && !d.attendance.Seats[d.seat].Gone
}

// judge returns a post as the table takes it, or says why it is not allowed now.
func (d *desk) judge(request Post) (protocol.Post, error) {
	post, err := d.translate(request)
	switch {
	case err != nil:
		return post, err
	case d.over:
		return post, errors.New("the table is over")
	case request.Name == Leave && d.leaving:
		return post, errors.New("you are leaving already")
	case request.Name == Leave:
		return post, nil
	case !d.seated():
		return post, errors.New("only a player who has a seat can post")
	case !d.connected || !d.open && post.Kind != protocol.PostChat:
		return post, fmt.Errorf("this table takes no %s", request.Name)
	case post.Kind == protocol.PostChat:
		return post, nil
	}
	return post, d.allows(post)
}

func (d *desk) translate(request Post) (protocol.Post, error) {
	kind := protocol.PostKind(request.Name)
	takesSeat := kind == protocol.PostAdmit || kind == protocol.PostRemove || kind == protocol.PostKeepOut
	own := slices.IndexFunc(d.gamePosts, func(p GamePost) bool { return p.Name == request.Name })
	switch {
	case own < 0 && !slices.ContainsFunc(standardPosts, func(p PostOption) bool { return p.Name == request.Name }):
		return protocol.Post{}, fmt.Errorf("there is no post %.40q: %s", request.Name, d.choices())
	case request.Text != "" && kind != protocol.PostChat:
		return protocol.Post{}, fmt.Errorf("%s takes no text", request.Name)
	case request.Seat != nil && !takesSeat:
		return protocol.Post{}, fmt.Errorf("%s takes no seat", request.Name)
	case own >= 0:
		return protocol.Post{Kind: protocol.PostGame, Move: d.gamePosts[own].Move}, d.gamePosts[own].Refusal
	case request.Name == LeaveAfterHand:
		return protocol.Post{Kind: protocol.PostLeave}, nil
	case !takesSeat:
		return protocol.Post{Kind: kind, Text: request.Text}, nil
	case request.Seat == nil:
		return protocol.Post{}, fmt.Errorf("%s needs a seat", request.Name)
	}
	return protocol.Post{Kind: kind, Seat: *request.Seat}, nil
}

func (d *desk) choices() string {
	var names []string
	for _, option := range d.options() {
		names = append(names, option.Name)
	}
	if len(names) == 0 {
		return "nothing can be posted now"
	}
	return "you can post " + strings.Join(names, ", ")
}

// allows applies the table's own rules, and also refuses a post that would change nothing.
func (d *desk) allows(post protocol.Post) error {
	a := d.expected()
	if err := a.Allows(d.seat, post); err != nil {
		return err
	}
	switch post.Kind {
	case protocol.PostSitOut:
		return refuseIf(a.Seats[d.seat].SittingOut, "you are sitting out already")
	case protocol.PostBack:
		return refuseIf(!a.Seats[d.seat].SittingOut, "you are not sitting out")
	case protocol.PostStart, protocol.PostPause:
		return nil
	case protocol.PostRollCall:
		if !d.waiting || len(a.Present()) < 2 {
			return errors.New("the roll can be called only while the table waits for others")
		}
	case protocol.PostLeave:
		if d.waiting {
			return errors.New("no hand is being played: post leave")
		}
	default:
	}
	return refuseIf(d.pendingIndex(post) >= 0, "that is posted already, and takes effect after this hand")
}

func refuseIf(refused bool, reason string) error {
	if refused {
		return errors.New(reason)
	}
	return nil
}

// own says how the participant's seat stands, and what it is waiting for.
func (d *desk) own() string {
	switch {
	case !d.open || d.over || !d.connected:
		return ""
	case d.seat == protocol.Spectator:
		return "You will be seated as soon as the table can take you."
	case !d.seated():
		return ""
	case d.isPending(protocol.PostLeave):
		return "You leave after this hand."
	case d.attendance.Seats[d.seat].Away:
		return "You were timed out, and are dealt in again at the next hand."
	case d.absent:
		return "Your time ran out, so you are sitting out."
	case d.isPending(protocol.PostEnd):
		return "The night ends after this hand."
	}
	now, next := d.attendance, d.expected()
	switch was, will := now.Seats[d.seat].SittingOut, next.Seats[d.seat].SittingOut; {
	case next.Paused && !now.Paused:
		return "The table pauses after this hand."
	case was && will:
		return "You are sitting out."
	case will:
		return "You sit out after this hand."
	case was:
		return "You are back for the next hand."
	case len(d.pending) > 0 && !d.waiting:
		return "What you asked for takes effect after this hand."
	}
	return ""
}
