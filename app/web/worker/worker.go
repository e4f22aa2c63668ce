// Package worker is what a program does in a browser, where it runs in a Web Worker:
// it takes the page's commands, holds a seat through package session, and posts views.
// Only main_js.go needs a browser, so ordinary tests can run the rest.
package worker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
)

// A worker does one job at a time: a table, a practice match or an audit. The page ends
// a job by ending the whole Web Worker, which to a seat is like any other crash.
type worker struct {
	games    game.Registry
	database database
	post     func(Message)
	screen   *screen
	// choices carries a visitor's "sit" or "watch" to the job.
	choices chan Command
	// ctx is ended only by tests.
	ctx  context.Context
	jobs sync.WaitGroup

	mu   sync.Mutex
	busy bool
	// readLog is nil until the job has a log.
	readLog func() ([]byte, error)
}

func newWorker(games game.Registry, d database, post func(Message)) *worker {
	return &worker{games: games, database: d, post: post, screen: &screen{post: post}, choices: make(chan Command, 1), ctx: context.Background()}
}

// handle carries out a command, or starts it if it is a job.
func (w *worker) handle(text []byte, file *io.SectionReader) {
	var c Command
	err := json.Unmarshal(text, &c)
	if err == nil {
		err = w.do(c, file)
	}
	if err != nil {
		w.post(Message{Refusal: sentence(err.Error())})
	}
}

func (w *worker) do(c Command, file *io.SectionReader) error {
	switch c.Do {
	case "home":
		w.postHome()
		return nil
	case "forget":
		return w.forget(c.Invite)
	case "open":
		return w.start(func(ctx context.Context) error { return w.open(ctx, c) })
	case "host":
		if _, err := w.match(c.Plan, true); err != nil {
			return err
		}
		if err := protocol.CheckName(c.Name); err != nil {
			return err
		}
		return w.start(func(ctx context.Context) error { return w.host(ctx, c) })
	case "practice":
		match, err := w.match(c.Plan, false)
		if err != nil {
			return err
		}
		return w.start(func(ctx context.Context) error { return w.practise(ctx, match) })
	case "audit":
		return w.start(func(ctx context.Context) error { return audit(ctx, file, w.games, w.post) })
	case "sit", "watch":
		return w.choose(c)
	case "answer":
		return w.screen.answer(c.ID, c.Answer)
	case "post":
		return w.screen.request(c.Post)
	case "log":
		return w.postLog()
	}
	return fmt.Errorf("there is no command %q", c.Do)
}

// start runs a job, and tells the page if it fails.
func (w *worker) start(job func(context.Context) error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.busy {
		return errors.New("one moment: the last request is still under way")
	}
	w.busy = true
	w.jobs.Go(func() {
		err := job(w.ctx)
		w.mu.Lock()
		w.busy = false
		w.mu.Unlock()
		if err != nil {
			w.post(Message{Problem: explain(err)})
		}
	})
	return nil
}

// offerLog lets the page download the log of the job's table.
func (w *worker) offerLog(read func() ([]byte, error)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.readLog = read
}

func (w *worker) postLog() error {
	w.mu.Lock()
	read := w.readLog
	w.mu.Unlock()
	if read == nil {
		return errors.New("there is no log yet")
	}
	log, err := read()
	if err == nil {
		w.post(Message{Log: true, attachment: log})
	}
	return err
}

func (w *worker) choose(c Command) error {
	if err := protocol.CheckName(c.Name); err != nil {
		return err
	}
	select {
	case w.choices <- c:
	default: // The button was pressed twice.
	}
	return nil
}

func (w *worker) postHome() {
	home := Home{}
	for _, definition := range w.games.Playable() {
		offered := Game{Name: definition.Name, Title: titleOf(definition)}
		for _, o := range definition.AllOptions() {
			offered.Options = append(offered.Options, optionOf(o))
		}
		home.Games = append(home.Games, offered)
	}
	// Practice and audits need no storage, and opening a table says if there is none.
	home.Tables, _ = listTables(w.database)
	w.post(Message{Home: &home})
}

func (w *worker) forget(text string) error {
	invite, err := relay.ParseInvite(text)
	if err == nil {
		err = forgetTable(w.database, invite.Table())
	}
	w.postHome()
	return err
}

func titleOf(d game.Definition) string { return cmp.Or(d.Title, d.Name) }
