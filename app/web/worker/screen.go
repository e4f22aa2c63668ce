package worker

import (
	"context"
	"errors"
	"sync"
	"time"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// catchUpEvery is how often the page hears from a participant who is reading old hands.
const catchUpEvery = 200 * time.Millisecond

// A screen is the [view.Display] that posts to the page. The page does the pacing.
type screen struct {
	post func(Message)

	mu    sync.Mutex
	steps int
	// told is the number of the latest earlier hand that the page has.
	told int
	// submit is nil until the table has begun.
	submit func(view.Post) error
	// held is the latest of the old views, until it is time to post one.
	held *view.View
	// question is nil unless the table waits for an answer.
	question *view.Question
	answers  chan view.Answer
}

// Connect implements [view.Connector].
func (s *screen) Connect(submit func(view.Post) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.submit = submit
}

// request passes on a post. It lets go of the lock first, since a post leads to a view.
func (s *screen) request(post view.Post) error {
	s.mu.Lock()
	submit := s.submit
	s.mu.Unlock()
	if submit == nil {
		return errors.New("the table has not begun")
	}
	return submit(post)
}

// observe counts the steps, each of which has been verified by the time it is told.
func (s *screen) observe(_ protocol.View, event protocol.Event) {
	if _, isStep := event.(protocol.Step); isStep {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.steps++
	}
}

func (s *screen) Show(v view.View) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case v.Refresh && s.held == nil:
		s.post(Message{Room: &v.Room})
	case !v.Behind:
		s.send(v)
	case s.held == nil:
		s.held = &v
		time.AfterFunc(catchUpEvery, s.flush)
	default:
		s.held = &v
	}
}

// flush posts the view that is being held, if there is one.
func (s *screen) flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.held != nil {
		s.send(*s.held)
	}
}

func (s *screen) send(v view.View) {
	frame := &Frame{View: v, Steps: s.steps}
	for _, played := range v.Earlier {
		if played.Hand > s.told {
			frame.Played, s.told = append(frame.Played, played), played.Hand
		}
	}
	s.held = nil
	s.post(Message{Frame: frame})
}

func (s *screen) Ask(ctx context.Context, v view.View) (view.Answer, error) {
	answers := make(chan view.Answer, 1)
	s.mu.Lock()
	s.question, s.answers = v.Question, answers
	s.send(v)
	s.mu.Unlock()
	select {
	case answer := <-answers:
		return answer, nil
	case <-ctx.Done():
		s.mu.Lock()
		defer s.mu.Unlock()
		s.question = nil
		s.post(Message{Withdrawn: v.Question.ID})
		return view.Answer{}, ctx.Err()
	}
}

// answer takes an answer only for the question that is open, so that a late tap is never
// taken for the next move. The follower checks the rest, and asks again if need be.
func (s *screen) answer(id int, answer view.Answer) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.question == nil || s.question.ID != id {
		return errors.New("that turn is over")
	}
	s.question = nil
	s.answers <- answer
	return nil
}

// end returns the closing message of a table.
func (s *screen) end(last view.View, report protocol.Report) *End {
	s.flush()
	s.mu.Lock()
	defer s.mu.Unlock()
	return newEnd(last, report, s.steps)
}
