package game_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// tips is an open game in which each hand asks one question, and a seat can post a tip to seat 0.
func tips(ctx context.Context, t *protocol.Table) (hands int, err error) {
	accounts := view.Accounts{{Bought: 5, Stack: 5}}
	between := protocol.Break{
		Seated: func(int) { accounts = append(accounts, view.Account{Bought: 5, Stack: 5}) },
		Post: func(seat int, _ protocol.Move) error {
			accounts[seat].Stack--
			accounts[0].Stack++
			t.Tell(slices.Clone(accounts))
			return nil
		},
	}
	for ; err == nil; hands++ {
		var seats []int
		if seats, err = t.NextHand(ctx, between); seats == nil {
			break
		}
		if _, err = t.Ask(ctx, seats[len(seats)-1], protocol.Choice{Options: []string{"pass"}}); err == nil {
			err = t.EndHand(ctx)
		}
	}
	return hands, err
}

type tipsView struct{ view.Default }

func (*tipsView) Posts(*view.Story) []view.GamePost {
	return []view.GamePost{{PostOption: view.PostOption{Name: "tip", Label: "tip the host"}}}
}

// A tipper tips and leaves when it is first asked.
type tipper struct{ post func(view.Post) error }

func (*tipper) Show(view.View)                       {}
func (t *tipper) Connect(post func(view.Post) error) { t.post = post }
func (t *tipper) Ask(context.Context, view.View) (view.Answer, error) {
	if err := t.post(view.Post{Name: "tip"}); err != nil {
		return view.Answer{}, err
	}
	return view.Answer{}, protocol.ErrLeave
}

func TestAnyOpenGameHasPostsAndALedger(t *testing.T) {
	d := game.Define("tips", tips)
	d.Open, d.View = true, func(protocol.Config) view.Narrator { return &tipsView{} }
	match, err := d.New(protocol.Config{Open: true}, map[string]string{"players": "3", "start": "2"})
	if err != nil {
		t.Fatal(err)
	}
	guest, late := match.Follow(&tipper{}), &protocol.Poster{}
	room := protocol.Room{Seats: []protocol.Seat{
		{Name: "Ann", Bot: true}, {Name: "Bob", Player: guest, Observer: guest.Observe, Poster: guest.Poster()},
		{Name: "Cy", Observer: func(_ protocol.View, event protocol.Event) {
			if asking, ok := event.(protocol.Asking); ok && asking.Seats[0] == 2 {
				_ = late.Post(protocol.Post{Kind: protocol.PostLeave}) // Its mailbox is empty.
			}
		}, Poster: late, Player: match.Bot},
	}}
	outcomes, err := protocol.Local(t.Context(), match.Config, room, match.Play)
	if err != nil {
		t.Fatal(err)
	}
	// The game's bot answered for the guest, who left only between hands. How many hands
	// that took depends on when its posts reached the log.
	last, out := guest.Last(), outcomes[0].Out
	got := fmt.Sprintln(out[0].Action, out[1].Action, last.Ledger.Payments, last.Order, last.Out, last.Room.Chat[0].Text)
	if want := "post post [{1 0 1}] [0] true You sit down.\n"; got != want {
		t.Errorf("got %s", got)
	}
}
