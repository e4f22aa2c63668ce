package poker_test

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/mentalpoker/cipher/proof"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/hold"
)

var (
	errCrash = errors.New("the laptop closed")
	errHang  = errors.New("the table has stopped dealing")
)

// A guest is one person of a random night, and that person's log and store. It does
// whatever it does on reading an entry, so a night takes no real time.
type guest struct {
	night *night
	dice  *rand.Rand
	name  string
	live  *protocol.MemoryLog
	// entries is all that it has read, and next is where its present run is among them.
	entries []protocol.Entry
	next    int
	state   []byte

	// arrives is the entry at which it first comes, and cheats that from which it forges shuffles.
	arrives, cheats int
	forged          bool
	follower        *view.Follower

	outcome protocol.Outcome[any]
	err     error
}

func (g *guest) Load() ([]byte, error) { return g.state, nil }

func (g *guest) Save(state []byte) error {
	g.state = slices.Clone(state)
	return nil
}

func (g *guest) Holds() bool                                   { return true }
func (g *guest) Append(ctx context.Context, data []byte) error { return g.live.Append(ctx, data) }
func (g *guest) Deposit(ctx context.Context, d hold.Deposit) error {
	return g.live.Deposit(ctx, d)
}

func (g *guest) Next(ctx context.Context, wait time.Duration) (protocol.Entry, error) {
	if g.next == len(g.entries) {
		entry, err := g.live.Next(ctx, wait)
		if err != nil {
			return entry, err
		}
		g.entries = append(g.entries, entry)
		if err := g.act(); err != nil {
			return entry, err
		}
	}
	g.next++
	return g.entries[g.next-1], nil
}

// act may crash, or make one of the posts that the view offers.
func (g *guest) act() error {
	if len(g.entries) > int(g.night.lastDeal.Load())+hangAfter {
		return errHang
	}
	if g.follower == nil {
		return nil
	}
	// A seat does not check its own proofs, so a cheat's copy strays once they are judged.
	if g.forged && g.dice.IntN(40) == 0 {
		return errCrash
	}
	if g.dice.IntN(300) == 0 {
		return errCrash
	}
	v := g.follower.Last()
	for _, option := range v.Room.Posts {
		odds := map[string]int{
			"chat": 200, "sit-out": 300, "rebuy": 60, "leave": 1500, "leave-after-hand": 1000,
			"pause": 300, "remove": 1000, "keep-out": 200, "roll-call": 10,
		}[option.Name]
		switch {
		case option.Urgent:
			odds = 12
		case option.Name == "end" && len(v.Order) == 1 && len(g.entries) > lastArrival:
			odds = 1
		}
		if odds == 0 || g.dice.IntN(odds) != 0 {
			continue
		}
		post := view.Post{Name: option.Name}
		if option.MaxText > 0 {
			post.Text = "nice hand"
		}
		if option.Targets != nil {
			post.Seat = &option.Targets[g.dice.IntN(len(option.Targets))].Seat
		}
		return g.follower.Post(post) // What is offered must be taken.
	}
	return nil
}

// sleep lets about that many entries, or the time for them, go by unread.
func (g *guest) sleep(ctx context.Context, entries int) {
	for ; entries > 0; entries-- {
		entry, err := g.live.Next(ctx, time.Minute/4)
		if err == nil {
			g.entries = append(g.entries, entry)
		} else if !errors.Is(err, protocol.ErrQuiet) {
			return
		}
	}
}

// attend comes to the table, and comes back after each crash.
func (g *guest) attend(ctx context.Context, match game.Match, hosts bool) {
	defer g.live.Close()
	match.Config.Argument = forger{proof.BayerGroth{}, g}
	for g.sleep(ctx, g.arrives); ; g.sleep(ctx, g.dice.IntN(3)*g.dice.IntN(30)) {
		g.next, g.follower = 0, nil
		var lobby *protocol.Lobby
		if hosts {
			lobby, g.err = protocol.Host(g, match.Config)
		} else {
			lobby, g.err = protocol.Join(ctx, g, match.Config)
		}
		if g.err != nil {
			return
		}
		g.follower = match.Follow(view.ShowFunc(func(view.View) {}))
		lobby.OnChat(g.follower.HearChat)
		seat := protocol.Seat{Name: g.name, Store: g, Poster: g.follower.Poster(), Player: g.follower.Guard(view.Bot(match.Definition().Deck))}
		seat.Observer = func(sees protocol.View, event protocol.Event) {
			g.follower.Observe(sees, event)
			g.night.observe(g, sees, event)
		}
		g.outcome, g.err = protocol.Play(ctx, lobby, seat, match.Play)
		if !errors.Is(g.err, errCrash) || g.forged {
			return
		}
		g.night.count("crash")
	}
}

// A forger is the shuffle argument as a guest has it. It spoils its proofs once it cheats.
type (
	forger struct {
		proof.Argument
		guest *guest
	}
	forgery struct {
		proof.Scheme
		guest *guest
	}
)

func (f forger) Setup(g group.Group, cards int) proof.Scheme {
	return forgery{f.Argument.Setup(g, cards), f.guest}
}

func (f forgery) Prove(t *proof.Transcript, s proof.Statement, w proof.Witness, nonces io.Reader) []byte {
	made := f.Scheme.Prove(t, s, w, nonces)
	if len(f.guest.entries) >= f.guest.cheats {
		made[len(made)-20] ^= 1
		f.guest.forged = true
	}
	return made
}
