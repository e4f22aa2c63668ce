package view

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/mentalpoker/protocol"
)

// A Display shows views to one participant, and gets its answers. The table waits
// for both methods.
type Display interface {
	// Show takes the next view, and returns at once. Its calls never overlap, but one
	// for a [View.Refresh] can come from any goroutine, and during Ask.
	Show(View)
	// Ask takes a view with a question, and returns the answer, or
	// [protocol.ErrLeave]. It must return when ctx ends: the question has lapsed.
	Ask(context.Context, View) (Answer, error)
}

// ShowFunc makes a [Display] of a function, for a spectator or a seat that a bot
// plays. If it is asked anything, it leaves the table.
type ShowFunc func(View)

// Show calls f.
func (f ShowFunc) Show(v View) { f(v) }

// Ask returns [protocol.ErrLeave].
func (ShowFunc) Ask(context.Context, View) (Answer, error) { return Answer{}, protocol.ErrLeave }

// Ended is the last event of a match.
type Ended struct {
	// Result is what the game's function returned.
	Result any
}

// String words the result.
func (e Ended) String() string {
	switch result := e.Result.(type) {
	case nil, struct{}:
		return "the game is over"
	case fmt.Stringer, string:
		return fmt.Sprint(result)
	}
	return fmt.Sprintf("the result is %+v", e.Result)
}

// A Follower turns one participant's events and questions into views. Its Observe
// method is that participant's [protocol.Observer], and it is a [protocol.Player].
//
// Set its fields before the table begins.
type Follower struct {
	// Timed says that others are waiting, so that views have a [Clock].
	Timed bool
	// StandIn moves for a player at an open table who is out of time, or leaving.
	StandIn protocol.Player
	// Behind, if set, reports that the participant is still reading old entries of the log.
	Behind func() bool

	// Only the table's goroutine uses these. introduced counts the seats whose names have been
	// told, and asked the questions so far.
	narrator   Narrator
	story      Story
	introduced int
	asked      int
	over       bool
	earlier    []*PlayedHand

	last   atomic.Pointer[View]
	poster protocol.Poster
	// leaving ends, by a call of quit, when the participant gives up its seat.
	leaving context.Context
	quit    context.CancelFunc

	// mu guards the rest, and is held during each call of the display's Show.
	mu      sync.Mutex
	display Display
	desk    desk
	chairs  int
	chat    []Message
	said    int
}

// Follow returns a follower for one run of one participant. The deck says what is
// printed on each card.
func Follow(narrator Narrator, deck []Card, display Display) *Follower {
	f := &Follower{narrator: narrator, display: display, story: Story{deck: deck}, desk: desk{seat: protocol.Spectator}}
	f.leaving, f.quit = context.WithCancel(context.Background())
	f.keep(View{Seat: protocol.Spectator})
	if connector, ok := display.(Connector); ok {
		connector.Connect(f.Post)
	}
	return f
}

func (f *Follower) keep(v View) { f.last.Store(&v) }

// Last returns the latest view. Any goroutine may call it at any time.
func (f *Follower) Last() View { return *f.last.Load() }

// Observe is a [protocol.Observer].
func (f *Follower) Observe(sees protocol.View, event protocol.Event) {
	s := &f.story
	f.meet(sees)
	shuffles := s.verified()
	changed := f.hear(event)
	pause := f.narrator.Hear(s, event)
	if pause == Unchanged {
		if !changed && len(s.news) == 0 && s.verified() == shuffles {
			return
		}
		pause = NoPause
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	v := f.snapshot()
	if !v.Behind {
		v.Pause = pause
	}
	f.display.Show(v)
}

// hear takes in the events that every game has, and reports whether one needs a new view.
func (f *Follower) hear(event protocol.Event) (changed bool) {
	s := &f.story
	switch event := event.(type) {
	case protocol.Step:
		if event.Action == protocol.Shuffling && event.Cards == s.Sees.Config().Cards {
			s.fresh++
		}
		changed = s.waiting && event.Action != protocol.Reporting
		s.waiting = s.waiting && !changed
		return changed
	case *protocol.Fault:
		f.tellFault(event)
	case protocol.Seated:
		s.announced = append(s.announced, s.Does(event.Seat, "sits down."))
	case protocol.Posted:
		f.tellPost(event)
	case protocol.Asking:
		changed, s.waiting = s.waiting, false
		return changed
	case protocol.Waiting:
		s.waiting, s.waitingWith = true, s.Sees.Attendance()
	case Accounts:
		s.SetAccounts(event)
	case Ended:
		s.Done, f.over, s.waiting = true, true, false
	default:
		return false
	}
	return true
}

// snapshot returns the present view, and keeps it as the latest. The caller holds the lock.
func (f *Follower) snapshot() View {
	s, config, attendance := &f.story, f.story.Sees.Config(), f.story.Sees.Attendance()
	v := View{Game: config.Game, Proved: config.Mode == protocol.Proved, Table: f.narrator.Draw(s)}
	f.describeSeats(&v.Table, attendance)
	s.fill(&v)
	if v.Record != nil && (!f.over || len(f.earlier) == 0) { // The match's result is not one more hand.
		// Appending never changes the hands that earlier views hold.
		f.earlier = append(f.earlier[max(0, len(f.earlier)-handsKept+1):], &PlayedHand{v.Hand, v.Table, v.Story, v.Result})
	}
	v.Earlier = slices.Clip(f.earlier)
	v.Behind = f.Behind != nil && f.Behind()
	if !v.Behind && slices.ContainsFunc(v.Seats, func(seat Seat) bool { return seat.Turn }) {
		v.Clock = f.clock(s.Sees)
	}
	f.updateRoom(config, attendance)
	v.Room = f.room()
	f.keep(v)
	return v
}

// updateRoom copies to the desk what it needs to know of the table.
func (f *Follower) updateRoom(config protocol.Config, attendance protocol.Attendance) {
	s, d := &f.story, &f.desk
	d.seat, d.names, d.attendance, d.waiting, d.over = s.Seat(), s.Names(), attendance, s.waiting, f.over
	d.waitingWith = s.waitingWith
	d.open, d.connected = config.Open, d.connected && config.Version != 1
	if config.Open {
		f.chairs = config.Seats
	}
	if offerer, ok := f.narrator.(PostOfferer); ok {
		d.gamePosts = offerer.Posts(s)
	}
	for _, text := range s.announced {
		f.say(Message{Seat: protocol.Spectator, Text: text})
	}
	s.announced = nil
	_ = f.postLeave() // If too many posts are queued, the next view tries again.
}

// Move implements [protocol.Player]. It asks the display until the answer is legal.
func (f *Follower) Move(ctx context.Context, sees protocol.View, question protocol.Question) (protocol.Move, error) {
	return f.Guard(protocol.PlayerFunc(f.ask)).Move(ctx, sees, question)
}

func (f *Follower) ask(ctx context.Context, sees protocol.View, question protocol.Question) (protocol.Move, error) {
	f.meet(sees)
	offer := f.narrator.Ask(&f.story, question)
	problem, clock := sees.Refusal(), f.clock(sees)
	if problem == nil {
		f.asked++
	}
	for {
		f.mu.Lock()
		v := f.snapshot()
		f.mu.Unlock()
		v.Seats = slices.Clone(v.Seats)
		v.Seats[v.Seat].Turn, v.Question, v.Clock = true, forDisplay(offer, f.asked, problem), clock
		answer, err := f.display.Ask(ctx, v)
		if err != nil {
			return nil, err
		}
		var move protocol.Move
		move, problem = offer.resolve(answer, sees, question)
		if problem == nil {
			return move, nil
		}
	}
}

// forDisplay returns a copy of a question that is nothing but data.
func forDisplay(q Question, id int, problem error) *Question {
	q.ID, q.Options = id, slices.Clone(q.Options)
	for i := range q.Options {
		q.Options[i].Move = nil
	}
	if problem != nil {
		q.Problem = Clean(problem.Error())
	}
	return &q
}

// resolve returns the move for an answer, provided that the table would accept it.
func (q Question) resolve(answer Answer, sees protocol.View, question protocol.Question) (protocol.Move, error) {
	option, err := q.Check(answer)
	if err != nil {
		return nil, err
	}
	if option.Move == nil {
		return nil, fmt.Errorf("the game gave the option %s no move", option.Name)
	}
	move, err := option.Move(answer)
	if err != nil {
		return nil, err
	}
	return move, sees.Check(question, move)
}
