package stdio

import (
	"fmt"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// An asking is one call of [Lines.Ask].
type asking struct {
	view view.View
	// over is closed once the call no longer waits, and reply has room for its result.
	over  <-chan struct{}
	reply chan reply
}

type reply struct {
	answer view.Answer
	err    error
}

// answers matches the program's lines with the table's questions. One goroutine
// does both, so an error line can never come before the question that it is about.
type answers struct {
	out       *output
	posts     *posts
	closed    <-chan struct{}
	questions <-chan *asking

	// open is the question that stands, if any, and lastID that of the latest.
	open   *asking
	lastID int
	// early is an answer to a question that has not been asked yet. No more lines
	// are read until it has, so a script can send all its answers in advance.
	early *message
	// refusal is the reply to every later question, once the program has left or
	// its input has ended.
	refusal error
}

func (a *answers) run(messages <-chan message) {
	for {
		next := messages
		if a.early != nil {
			next = nil
		}
		var over <-chan struct{}
		if a.open != nil {
			over = a.open.over
		}
		select {
		case <-a.closed:
			return
		case <-over:
			a.open = nil
		case asked := <-a.questions:
			a.ask(asked)
		case m, more := <-next:
			if more {
				a.take(m)
			} else {
				messages = nil
				a.refuse(ErrEndOfInput)
				a.posts.endInput()
			}
		}
	}
}

func (a *answers) ask(asked *asking) {
	question := asked.view.Question
	a.open = asked
	switch {
	case question.ID == a.lastID:
		// The game refused an answer that looked right. The program has the question already.
		a.complain(question.Problem)
	case a.refusal != protocol.ErrLeave: //nolint:errorlint // it is never wrapped
		a.out.write(newQuestionLine(asked.view))
	}
	a.lastID = question.ID
	if early := a.early; early != nil {
		a.early = nil
		a.take(*early)
	} else if a.refusal != nil {
		a.refuse(a.refusal)
	}
}

// refuse answers this and every later question with an error. The first reason stays.
func (a *answers) refuse(reason error) {
	if a.refusal == nil {
		a.refusal = reason
	}
	a.finish(reply{err: a.refusal})
}

func (a *answers) finish(r reply) {
	if a.open != nil {
		a.open.reply <- r
		a.open = nil
	}
}

func (a *answers) take(m message) {
	switch {
	case m.err != nil:
		a.complain(m.err.Error())
	case m.Post != "":
		if err := a.posts.take(m.post()); err != nil {
			a.complain(err.Error())
		} else if m.Post == view.Leave {
			a.refuse(protocol.ErrLeave)
		}
	case a.refusal != nil:
		a.complain("this seat has asked to leave, and answers no more")
	case a.open == nil && *m.ID > whole(a.lastID):
		a.early = &m
	case a.open == nil:
		a.complain(fmt.Sprintf("question %d is not open, and nor is any other", *m.ID))
	case *m.ID != whole(a.lastID):
		a.complain(fmt.Sprintf("question %d is not open: answer question %d", *m.ID, a.lastID))
	default:
		a.answer(m.answer())
	}
}

func (a *answers) answer(answer view.Answer) {
	if _, err := a.open.view.Question.Check(answer); err != nil {
		a.complain(err.Error())
		return
	}
	a.finish(reply{answer: answer})
}

func (a *answers) complain(problem string) {
	line := errorLine{Type: "error", Error: problem}
	if a.open != nil {
		line.ID = a.lastID
	}
	a.out.write(line)
}
