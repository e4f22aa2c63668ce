//go:build !js

package worker

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/mentalpoker/game/builtin"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol/relay/server"
)

// A memoryDatabase does what glue/database.js does.
type memoryDatabase struct {
	mu     sync.Mutex
	values map[string][]byte
}

func newDatabase() *memoryDatabase { return &memoryDatabase{values: map[string][]byte{}} }

func (d *memoryDatabase) get(key string) ([]byte, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.values[key], nil
}

func (d *memoryDatabase) list(prefix string) (values [][]byte, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, key := range slices.Sorted(maps.Keys(d.values)) {
		if strings.HasPrefix(key, prefix) {
			values = append(values, d.values[key])
		}
	}
	return values, nil
}

func (d *memoryDatabase) commit(c change) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch owner := d.values[c.guard]; {
	case c.guard != "" && owner == nil:
		return errCleared
	case c.guard != "" && string(owner) != c.owner:
		return errTaken
	}
	maps.Copy(d.values, c.values)
	maps.DeleteFunc(d.values, func(key string, value []byte) bool {
		_, set := c.values[key]
		return value == nil || !set && slices.ContainsFunc(c.clear, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
	})
	return nil
}

func startRelay(t *testing.T) string {
	t.Helper()
	relay, err := server.Start(server.Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = relay.Close() })
	return "http://" + relay.Addr().String() + "/"
}

// A tab is a worker, and the messages that it has posted.
type tab struct {
	*testing.T
	worker   *worker
	messages chan Message
	close    func()
}

func openTab(t *testing.T, d database) *tab {
	b := &tab{T: t, messages: make(chan Message, 1<<12)}
	b.worker = newWorker(builtin.Games(), d, func(m Message) { b.messages <- m })
	ctx, cancel := context.WithCancel(t.Context())
	b.worker.ctx, b.close = ctx, func() { cancel(); b.worker.jobs.Wait() }
	t.Cleanup(b.close)
	return b
}

func (b *tab) send(c Command) {
	text, _ := json.Marshal(c) // It is plain data.
	b.worker.handle(text, nil)
}

// await returns the next message that is wanted. Any failure before it ends the test.
func (b *tab) await(wanted func(Message) bool) Message {
	b.Helper()
	for {
		select {
		case m := <-b.messages:
			if wanted(m) {
				return m
			}
			if m.Problem != nil || m.Refusal != "" {
				b.Fatalf("got %+v %s", m.Problem, m.Refusal)
			}
		case <-time.After(time.Minute):
			b.Fatal("the message never came")
		}
	}
}

func isTerms(m Message) bool    { return m.Terms != nil }
func isInvite(m Message) bool   { return m.Invite != nil }
func isQuestion(m Message) bool { return m.Frame != nil && m.Frame.View.Question != nil }
func isProblem(m Message) bool  { return m.Problem != nil }
func isRefusal(m Message) bool  { return m.Refusal != "" }
func isEnd(m Message) bool      { return m.End != nil }

// answer checks or calls, and otherwise takes the first option.
func (b *tab) answer(v view.View) {
	choice := v.Question.Options[0].Name
	for _, option := range v.Question.Options {
		if option.Name == "check" || option.Name == "call" {
			choice = option.Name
		}
	}
	b.send(Command{Do: "answer", ID: v.Question.ID, Answer: view.Answer{Choose: choice}})
}

func (b *tab) playToEnd() *End {
	b.Helper()
	return b.await(func(m Message) bool {
		if isQuestion(m) {
			b.answer(m.Frame.View)
		}
		return isEnd(m)
	}).End
}

func (b *tab) log() []byte {
	b.Helper()
	b.send(Command{Do: "log"})
	return b.await(func(m Message) bool { return m.Log }).attachment
}

// auditBytes returns the story of a log, and the message that ends its audit.
func auditBytes(t *testing.T, log []byte) (story string, last Message) {
	AuditFile(t.Context(), io.NewSectionReader(bytes.NewReader(log), 0, int64(len(log))), builtin.Games(), func(m Message) {
		last = m
		if m.Audit != nil {
			for _, line := range m.Audit.Lines {
				story += line.Text + "\n"
			}
		}
	})
	return story, last
}
