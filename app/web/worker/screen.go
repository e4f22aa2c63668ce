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
	// behind is set before the first view.
	behind func() bool

	mu    sync.Mutex
	steps int
	// held is the latest of the old views, until it is time to post one.
	held *view.View
	// question is nil unless the table waits for an answer.
	question *view.Question
	answers  chan view.Answer
}

func newScreen(post func(Message)) *screen {
	return &screen{post: post, behind: func() bool { return false }}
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
	behind := s.behind()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !behind {
		s.send(v, false)
		return
	}
	if s.held == nil {
		time.AfterFunc(catchUpEvery, s.flush)
	}
	s.held = &v
}

// flush posts the view that is being held, if there is one.
func (s *screen) flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.held != nil {
		s.send(*s.held, true)
	}
}

func (s *screen) send(v view.View, behind bool) {
	s.held = nil
	s.post(Message{Frame: &Frame{View: v, Behind: behind, Steps: s.steps}})
}

func (s *screen) Ask(ctx context.Context, v view.View) (view.Answer, error) {
	answers := make(chan view.Answer, 1)
	s.mu.Lock()
	s.question, s.answers = v.Question, answers
	s.send(v, s.held != nil)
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
