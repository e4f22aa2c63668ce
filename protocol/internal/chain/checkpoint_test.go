package chain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"testing"
	"time"

	"example.com/mentalpoker/protocol/internal/wire"
)

// An emptyLog has no entries, and takes any bookmark.
type emptyLog struct{ Log }

func (emptyLog) Next(context.Context, time.Duration) (Entry, bool, error) {
	return Entry{}, false, io.EOF
}
func (emptyLog) Seek(context.Context, []byte) (bool, error) { return true, nil }

// If it ran from anywhere else, this seat alone could take an early claim for a valid one.
func TestAfterAJumpTheClockRunsFromTheCheckpointsLastEntry(t *testing.T) {
	head, then := make([]byte, len(wire.Head{})), time.Unix(1000, 0)
	p := NewParticipant(emptyLog{})
	p.Limit, p.signer = time.Minute, &Signer{}
	p.signer.checkpoint.checkpoint = checkpoint{Origin: head, Head: head, Height: 9, Bookmark: []byte{1}, Latest: then.UnixNano()}
	_, err := p.Jump(t.Context())
	p.Read(Entry{Time: then.Add(time.Second)})
	if err != nil || p.TimeLeft() != 59*time.Second {
		t.Errorf("%v is left, with %v", p.TimeLeft(), err)
	}
}

func (emptyLog) Bookmark() []byte { return []byte{1} }

// A seat that lost any of this would count other posts or claims than everyone else.
func TestAJumpBringsBackAllThatDecidesWhichEntriesCount(t *testing.T) {
	store := &memoryStore{}
	before := newPostTable(t)
	before.log, before.signer = emptyLog{}, before.signers[0]
	before.signer.store = store
	before.takes(before.signed(wire.Post, 1, 5, "x"))
	before.takes(before.request(2))
	before.Finish()
	before.Shorten(time.Second)
	if err := errors.Join(before.KeepCheckpoint(nil), before.signer.save(nil, 0)); err != nil {
		t.Fatal(err)
	}

	after := NewParticipant(emptyLog{})
	after.Terms = before.Terms
	after.signer, _ = NewSigner(store)
	after.Expel(1, true) // It is the caller who knows who is out after the jump.
	_, err := after.Jump(t.Context())
	state := func(p *Participant) string {
		return fmt.Sprint(p.senders, p.requests, p.bound, p.limit(), p.out, p.gone, p.HasPost(1, []byte("x")), len(p.unread))
	}
	if got, want := state(after), state(before.Participant); err != nil || got != want {
		t.Errorf("got %s and %v, want %s", got, err, want)
	}
}

// FuzzCheckpoint checks that a seat either refuses a checkpoint or can jump to it.
func FuzzCheckpoint(f *testing.F) {
	head := make([]byte, len(wire.Head{}))
	sound, _ := json.Marshal(checkpoint{
		Origin: head, Head: head, Height: 9, Bookmark: []byte{1}, Plans: 1, Unread: [][]byte{make([]byte, 2*wire.Overhead)},
		Sides: []storedSide{{First: head, Order: []int{0, 1}, Steps: [][]byte{make([]byte, wire.Overhead)}}},
	})
	f.Add(sound)
	f.Add([]byte(`{"head":"AA==","height":9}`))
	f.Fuzz(func(t *testing.T, encoded []byte) {
		signer, err := NewSigner(&memoryStore{wire.State{Seed: head, Checkpoint: encoded}.Encode()})
		if err != nil {
			return
		}
		p := NewParticipant(emptyLog{})
		p.signer = signer
		if _, err := p.Jump(t.Context()); err == nil && p.Behind() {
			t.Errorf("the seat stopped at step %d, short of its checkpoint", p.Height())
		}
		for _, side := range p.Sides() {
			side.Next()
		}
	})
}
