// Package stdio lets a program in any language be the player. It writes views as
// lines of JSON, and reads answers as lines of JSON; docs/stdio.md has the format.
//
// There are no pauses, and nothing else is written. A program that reads slowly, or
// sends nonsense, delays only its own moves.
package stdio

import (
	"context"
	"encoding/hex"
	"errors"
	"io"
	"sync"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// ErrEndOfInput is what [Lines.Ask] returns once the program can answer no more.
var ErrEndOfInput = errors.New("standard input ended while the table needed an answer")

// Lines is a [view.Display] for a program. Any goroutine may call its methods.
type Lines struct {
	out   *output
	posts *posts
	// closed is closed by Close.
	closed    chan struct{}
	closeOnce sync.Once

	// questions carries each question to the goroutine that reads the input.
	questions chan *asking
}

// New returns a display that reads in and writes out. If the output breaks, or the
// program stops reading it, fail is called with the reason, as it is if the input ends
// while the table waits for a post from this seat. Ending ctx stops
// any wait for the program to read.
//
// The caller must call [Lines.Close]. A read of in that is under way then goes on
// until in gives a line or ends.
func New(ctx context.Context, in io.Reader, out io.Writer, fail func(error)) *Lines {
	l := &Lines{out: newOutput(ctx, out, fail), closed: make(chan struct{}), questions: make(chan *asking)}
	l.posts = &posts{out: l.out, stuck: sync.OnceFunc(func() {
		if fail != nil {
			fail(ErrEndOfInput)
		}
	})}
	go (&answers{out: l.out, posts: l.posts, closed: l.closed, questions: l.questions}).run(readLines(in, l.closed))
	return l
}

// The lines that are written. Each begins with its type.
type (
	viewLine struct {
		Type string    `json:"type"`
		View view.View `json:"view"`
	}
	questionLine struct {
		Type    string    `json:"type"`
		ID      int       `json:"id"`
		Hand    int       `json:"hand"`
		Options []option  `json:"options"`
		View    view.View `json:"view"`
	}
	errorLine struct {
		Type string `json:"type"`
		// ID is that of the question which stands, if one does.
		ID    int    `json:"id,omitempty"`
		Error string `json:"error"`
	}
	noticeLine struct {
		Type string `json:"type"`
		Text string `json:"text"`
	}
	inviteLine struct {
		Type  string `json:"type"`
		Play  string `json:"play"`
		Watch string `json:"watch"`
	}
	endLine struct {
		Type    string           `json:"type"`
		Verdict protocol.Verdict `json:"verdict"`
		Head    string           `json:"head"`
		Ledger  *view.Ledger     `json:"ledger,omitempty"`
	}
)

// An option is what a program needs of a [view.Option]. The words and keys for a
// person are in the line's view.
type option struct {
	Name    string `json:"name"`
	Min     *int64 `json:"min,omitempty"`
	Max     *int64 `json:"max,omitempty"`
	Pick    *pick  `json:"pick,omitempty"`
	Numbers bool   `json:"numbers,omitempty"`
}

type pick struct {
	From    []string `json:"from"`
	Min     int      `json:"min"`
	Max     int      `json:"max"`
	Ordered bool     `json:"ordered,omitempty"`
}

func newQuestionLine(v view.View) questionLine {
	line := questionLine{Type: "question", ID: v.Question.ID, Hand: v.Hand, View: v}
	for _, o := range v.Question.Options {
		brief := option{Name: o.Name, Numbers: o.Numbers}
		if o.Amount != nil {
			brief.Min, brief.Max = &o.Amount.Min, &o.Amount.Max
		}
		if o.Pick != nil {
			brief.Pick = &pick{From: o.Pick.From, Min: o.Pick.Min, Max: o.Pick.Max, Ordered: o.Pick.Ordered}
		}
		line.Options = append(line.Options, brief)
	}
	return line
}

// Show implements [view.Display].
func (l *Lines) Show(v view.View) {
	// Nobody waits for a spectator, so it may take as long as its reader does.
	l.out.setPatient(v.Seat == protocol.Spectator)
	l.out.write(viewLine{Type: "view", View: v})
	for _, line := range v.News {
		if line.Kind == view.Refusal {
			l.out.write(errorLine{Type: "error", Error: line.Text})
		}
	}
	l.posts.show(v)
}

// Connect implements [view.Connector].
func (l *Lines) Connect(post func(view.Post) error) { l.posts.connect(post) }

// Ask implements [view.Display]. It returns [protocol.ErrLeave] if the program has
// asked to leave, and [ErrEndOfInput] if it can say no more.
func (l *Lines) Ask(ctx context.Context, v view.View) (view.Answer, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	asked := &asking{view: v, over: ctx.Done(), reply: make(chan reply, 1)}
	questions := l.questions
	for {
		select {
		case questions <- asked:
			questions = nil // it is sent once
		case r := <-asked.reply:
			return r.answer, r.err
		case <-ctx.Done():
			return view.Answer{}, ctx.Err()
		case <-l.out.failed:
			return view.Answer{}, l.out.failure()
		case <-l.closed:
			return view.Answer{}, ErrEndOfInput
		}
	}
}

// Notice writes something that a command has to say, such as that its connection is lost.
func (l *Lines) Notice(text string) { l.out.write(noticeLine{Type: "notice", Text: text}) }

// Invite writes a hosted table's invites: one to take a seat, and one to watch.
func (l *Lines) Invite(play, watch string) {
	l.out.write(inviteLine{Type: "invite", Play: play, Watch: watch})
}

// End writes how the table ended. It should be the last line.
func (l *Lines) End(report protocol.Report) {
	l.out.writeLast(endLine{Type: "end", Verdict: report.Verdict, Head: hex.EncodeToString(report.Head[:]), Ledger: l.posts.ledger()})
}

// Close waits until the program has read every line, and returns the error if the
// output failed.
func (l *Lines) Close() error {
	l.closeOnce.Do(func() { close(l.closed) })
	return l.out.close()
}
