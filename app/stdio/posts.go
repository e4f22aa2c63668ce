package stdio

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"example.com/mentalpoker/game/view"
)

// posts passes the program's posts to the table, and answers those that only ask to see
// something.
type posts struct {
	out *output
	// stuck is called if the table waits for a post that the program can no longer make.
	stuck func()

	mu sync.Mutex
	// send is nil until the table has begun, and leaves says that the program left before that.
	send       func(view.Post) error
	leaves     bool
	inputEnded bool
	last       view.View
}

type (
	ledgerLine struct {
		Type string `json:"type"`
		*view.Ledger
	}
	handsLine struct {
		Type  string             `json:"type"`
		Hands []*view.PlayedHand `json:"hands"`
	}
)

func (p *posts) connect(send func(view.Post) error) {
	p.mu.Lock()
	p.send = send
	leaves := p.leaves
	p.mu.Unlock()
	if leaves {
		_ = send(view.Post{Name: view.Leave}) // Before the table begins, nothing refuses it.
	}
}

func (p *posts) take(post view.Post) error {
	p.mu.Lock()
	send, last := p.send, p.last
	p.leaves = p.leaves || post.Name == view.Leave && send == nil
	p.mu.Unlock() // A post shows a view, which takes the lock.

	switch {
	case post.Name == "hands":
		p.out.write(handsLine{"hands", append([]*view.PlayedHand{}, last.Earlier...)})
	case post.Name == "ledger" && last.Ledger == nil:
		return errors.New("this table has no ledger now")
	case post.Name == "ledger":
		p.out.write(ledgerLine{"ledger", last.Ledger})
	case send != nil:
		return send(post)
	case post.Name != view.Leave:
		return fmt.Errorf("there is no post %.40q before the table begins", post.Name)
	}
	return nil
}

func (p *posts) show(v view.View) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.last = v
	p.checkStuck()
}

func (p *posts) endInput() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.inputEnded = true
	p.checkStuck()
}

func (p *posts) checkStuck() {
	room := p.last.Room
	needed := slices.ContainsFunc(room.Posts, func(option view.PostOption) bool { return option.Urgent })
	canLeave := slices.ContainsFunc(room.Posts, func(option view.PostOption) bool { return option.Name == view.Leave })
	if p.inputEnded && needed && canLeave && room.Phase == view.Short {
		p.stuck()
	}
}

func (p *posts) ledger() *view.Ledger {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.last.Ledger
}
