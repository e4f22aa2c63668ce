package view

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"example.com/mentalpoker/protocol"
)

// A Display shows views to one participant, and gets its answers. The table waits
// for both methods.
type Display interface {
	// Show takes the next view, and returns at once.
	Show(View)
	// Ask takes a view with a question, and returns the answer, or
	// [protocol.ErrLeave]. It must return when ctx ends: the seat has timed out.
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
type Follower struct {
	narrator Narrator
	display  Display
	story    Story

	introduced bool
	asked      int
	last       atomic.Pointer[View]
}

// Follow returns a follower for one run of one participant. The deck says what is
// printed on each card.
func Follow(narrator Narrator, deck []Card, display Display) *Follower {
	f := &Follower{narrator: narrator, display: display, story: Story{deck: deck}}
	f.last.Store(&View{Seat: protocol.Spectator})
	return f
}

// Last returns the latest view. Any goroutine may call it at any time.
func (f *Follower) Last() View { return *f.last.Load() }

// Observe is a [protocol.Observer].
func (f *Follower) Observe(sees protocol.View, event protocol.Event) {
	s := &f.story
	f.meet(sees)
	shuffles := s.verified()
	switch event := event.(type) {
	case protocol.Step:
		if event.Action == protocol.Shuffling && event.Cards == sees.Config().Cards {
			s.fresh++
		}
	case *protocol.Fault:
		f.tellFault(event)
	case Ended:
		s.Done = true
	}
	pause := f.narrator.Hear(s, event)
	if pause == Unchanged {
		if _, over := event.(Ended); !over && len(s.news) == 0 && s.verified() == shuffles {
			return
		}
		pause = NoPause
	}
	v := f.snapshot()
	v.Pause = pause
	f.display.Show(v)
}

// meet begins the story with who sits where, since faults give only seats' numbers.
func (f *Follower) meet(sees protocol.View) {
	s := &f.story
	s.Sees = sees
	if f.introduced {
		return
	}
	f.introduced = true
	for seat, given := range sees.Names() {
		if given != "" {
			s.Add(Remark, fmt.Sprintf("Seat %d is %s.", seat, s.Names()[seat]))
		}
	}
}

func (f *Follower) tellFault(fault *protocol.Fault) {
	text := f.story.Name(fault.Seat) + " " + outBecause(fault)
	if fault.Cause == protocol.Cheated {
		text += ": " + fault.Reason.Error()
	}
	f.story.add(Line{Kind: Fault, Text: Clean(text + "."), Detail: Clean(fault.Error())})
}

func outBecause(fault *protocol.Fault) string {
	if fault.Cause == protocol.TimedOut {
		return "timed out"
	}
	return string(fault.Cause)
}

// snapshot returns the present view, and keeps it as the latest.
func (f *Follower) snapshot() View {
	s, config := &f.story, f.story.Sees.Config()
	v := View{Game: config.Game, Proved: config.Mode == protocol.Proved, Table: f.narrator.Draw(s)}
	seats := make([]Seat, len(s.Names()))
	copy(seats, v.Seats)
	for seat, name := range s.Names() {
		seats[seat].Name = name
	}
	// The table is asked who is out, because a resumed seat does not hear old faults.
	for _, fault := range s.Sees.Out() {
		seats[fault.Seat].Status, seats[fault.Seat].Turn = outBecause(fault), false
		if fault.Seat == s.Seat() {
			s.Out, s.Done = true, true
		}
	}
	v.Seats = seats
	s.fill(&v)
	kept := v
	f.last.Store(&kept)
	return v
}

// Move implements [protocol.Player]. It asks the display until the answer is legal.
func (f *Follower) Move(ctx context.Context, sees protocol.View, question protocol.Question) (protocol.Move, error) {
	f.meet(sees)
	offer := f.narrator.Ask(&f.story, question)
	problem := sees.Refusal()
	if problem == nil {
		f.asked++
	}
	for {
		v := f.snapshot()
		v.Seats = slices.Clone(v.Seats)
		v.Seats[v.Seat].Turn, v.Question = true, forDisplay(offer, f.asked, problem)
		answer, err := f.display.Ask(ctx, v)
		if err != nil {
			return nil, err
		}
		var move protocol.Move
		move, problem = offer.resolve(answer, question)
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

// resolve returns the move for an answer, provided that the game's question accepts it.
func (q Question) resolve(answer Answer, question protocol.Question) (protocol.Move, error) {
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
	_, err = question.Check(slices.Clone(move))
	return move, err
}
