package protocol_test

import (
	"context"
	"fmt"
	"slices"

	. "example.com/mentalpoker/protocol"
)

// stepFurther plays one of the operations that protocol version 2 added.
func (p *program) stepFurther(seat, other int) (string, error) {
	t, ctx := p.t, p.ctx
	anything := func(*fact) bool { return true }
	heldBy := func(holder int) func(*fact) bool { return func(f *fact) bool { return f.holder == holder } }
	grant := func(cards []*fact, viewer int, surely bool) {
		for _, f := range cards {
			f.may |= 1 << viewer
			if surely && slices.Contains(t.InHand(), viewer) {
				f.must |= 1 << viewer
			}
		}
	}
	// Those two seats, or that one, each with some of the cards that fit.
	pair := slices.Compact([]int{seat, other})
	lists, piles := make([][]*fact, t.Seats()), make([]Pile, t.Seats())
	choose := func(fits func(int) func(*fact) bool) {
		for _, s := range pair {
			lists[s] = p.some(fits(s), 3)
			piles[s] = handles(lists[s])
		}
	}

	switch p.IntN(7) {
	case 0:
		choose(func(int) func(*fact) bool { return anything })
		err := t.PeekAll(ctx, piles)
		for _, s := range pair {
			grant(lists[s], s, err == nil)
		}
		return "peek by several", err
	case 1:
		choose(heldBy)
		err := t.PassAll(ctx, piles, func(from int) int { return seat + other - from })
		for _, from := range pair {
			grant(lists[from], seat+other-from, err == nil)
			for _, f := range lists[from] {
				if err == nil {
					f.holder = seat + other - from
				}
			}
		}
		return "pass by several", err
	case 2:
		cards := p.some(anything, 3)
		err := t.PeekOne(ctx, seat, "", handles(cards))
		grant(cards[len(cards)-1:], seat, err == nil) // which is what the player picks
		return "look", err
	case 3:
		choose(heldBy)
		moves, err := t.AskAll(ctx, pair, func(s int) Question { return Pick{From: piles[s], Min: min(1, len(piles[s])), Max: 1 + s%2} })
		for _, s := range pair {
			if err == nil && moves[s] != nil {
				p.afterPick(lists[s], s)
			}
		}
		return "pick", err
	case 4:
		choose(heldBy)
		moves, err := t.AskAll(ctx, pair, func(s int) Question { return doing{Show: piles[s]} })
		for _, s := range pair {
			for _, f := range lists[s] {
				f.may = everyone
				if err == nil && moves[s] != nil {
					f.must, f.holder = everyone, undealt
				}
			}
		}
		return "play at once", err
	case 5:
		cups, err := t.RollHidden(ctx, slices.Repeat([]int{1}, t.Seats()), 6)
		if err == nil {
			_, err = t.ShowDice(ctx, slices.Concat(cups...))
		}
		return "dice", err
	}
	return "count", p.countAndOpen(ctx, p.some(anything, 4))
}

// afterPick lets any of a seat's cards be behind any of their handles.
func (p *program) afterPick(cards []*fact, seat int) {
	var may uint
	for _, f := range cards {
		may |= f.may
	}
	for _, f := range cards {
		f.must, f.may = 1<<seat, may
		f.picks++
	}
}

// countAndOpen counts cards, and half of the time opens them to check the number.
func (p *program) countAndOpen(ctx context.Context, cards []*fact) error {
	faces := p.Perm(p.t.Config().Cards)[:p.IntN(p.t.Config().Cards)]
	n, err := p.t.Count(ctx, handles(cards), faces)
	if err != nil || p.IntN(2) == 0 {
		return err
	}
	opened, err := p.t.Open(ctx, handles(cards))
	for _, f := range cards {
		f.may = everyone
		if err == nil {
			f.must, f.holder = everyone, undealt
		} else if f.holder == undealt {
			f.holder = p.t.Seats() // directed to everyone, so not to be dealt
		}
	}
	matches := slices.DeleteFunc(opened, func(face int) bool { return !slices.Contains(faces, face) })
	if err == nil && n != len(matches) {
		return fmt.Errorf("counted %d, but then opened %v", n, matches)
	}
	return err
}
