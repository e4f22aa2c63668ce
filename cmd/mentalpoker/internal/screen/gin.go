package screen

import (
	"fmt"
	"slices"
	"strings"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/gin"
	"example.com/mentalpoker/protocol"
)

// Gin returns the board for gin rummy.
func Gin() Board { return &ginBoard{} }

type ginBoard struct {
	gin.Began
	gin.Position
	// known is what the participant has seen of each hand, and fresh the card
	// that it has just picked up.
	known [gin.Seats]gin.Set
	fresh gin.Set
	// layouts are there once a knock is scored.
	layouts []gin.Layout

	view     protocol.View
	selected game.Card
}

func (b *ginBoard) title() string {
	if b.Match.Target == 0 {
		return "Gin rummy"
	}
	return fmt.Sprintf("Gin rummy · %s · first to %d", handOf(b.Played+1, b.Match.Hands), b.Match.Target)
}

func handOf(number, most int) string {
	if most == 0 {
		return fmt.Sprint("hand ", number)
	}
	return fmt.Sprintf("hand %d of %d", number, most)
}

func (b *ginBoard) observe(s *scene, view protocol.View, event protocol.Event) pause {
	switch event := event.(type) {
	case gin.Began:
		*b = ginBoard{Began: event}
		s.beginHand()
	case gin.Dealt:
		b.update(s, view, event.Position)
		s.tell("%s.", s.does(event.Dealer, "deal"))
		return s.pauseFor(event.Turn)
	case gin.Acted:
		b.update(s, view, event.Position)
		b.narrate(s, event)
		return s.pauseFor(event.Turn)
	case gin.Scored:
		b.Totals, b.layouts, s.turn, s.result = event.Totals, event.Layouts, nobody, ginScore(s, event.Score)
		return linger
	case gin.Result:
		s.verdict = ginVerdict(s, event)
	}
	return noPause
}

func (b *ginBoard) update(s *scene, view protocol.View, position gin.Position) {
	b.Position, b.fresh, s.turn = position, 0, position.Turn
	for seat := range b.known {
		known := position.Known(view, seat)
		if seat == s.seat && position.Phase == gin.Discarding {
			b.fresh = known &^ b.known[seat]
		}
		b.known[seat] = known
	}
}

func (b *ginBoard) narrate(s *scene, act gin.Acted) {
	what := s.set(act.Card)
	if act.Action == gin.Draw {
		what = strings.TrimSpace(s.set(b.fresh) + " from the stock")
	}
	s.tell("%s.", strings.TrimSpace(s.does(act.Seat, act.Action.String())+" "+what))
}

func (s *scene) set(cards gin.Set) string { return s.cards(cards.Cards()) }

func ginScore(s *scene, score gin.Score) string {
	if score.Ending == gin.Void {
		return "The hand is void."
	}
	if score.Ending == gin.Drawn {
		return "Nobody knocked in time, so the hand is a draw."
	}
	own, other := score.Layouts[score.Winner].Deadwood.Points(), score.Layouts[gin.Other(score.Winner)].Deadwood.Points()
	scores := fmt.Sprintf("%s %d", s.does(score.Winner, "score"), score.Points)
	switch score.Ending {
	case gin.ByGin:
		return fmt.Sprintf("Gin! %s: a bonus of %d, and %d of deadwood.", scores, gin.GinBonus, other)
	case gin.ByUndercut:
		return fmt.Sprintf("Undercut! %s: a bonus of %d, and deadwood of %d against %d.", scores, gin.UndercutBonus, own, other)
	default:
		return fmt.Sprintf("%s, with deadwood of %d against %d.", scores, own, other)
	}
}

func ginVerdict(s *scene, r gin.Result) string {
	switch {
	case r.Winner == gin.Nobody:
		return "The match has no winner."
	case r.Forfeit:
		return s.does(r.Winner, "win") + " the match by forfeit."
	}
	return fmt.Sprintf("%s the match, %d to %d.", s.does(r.Winner, "win"), r.Totals[r.Winner], r.Totals[gin.Other(r.Winner)])
}

func (b *ginBoard) draw(s *scene) []string {
	near := max(s.seat, 0)
	return slices.Concat(b.drawSeat(s, gin.Other(near)), b.drawPiles(s), b.drawSeat(s, near))
}

func (b *ginBoard) drawPiles(s *scene) []string {
	stock, upcard, earlier := absent, absent, ""
	if b.Stock > 0 {
		stock = protocol.Unknown
	}
	if card, ok := b.Upcard(); ok {
		const shown = 10
		under := slices.Clone(b.Discards[max(0, len(b.Discards)-1-shown) : len(b.Discards)-1])
		slices.Reverse(under)
		if upcard = int(card); len(under) > 0 {
			earlier = faint("  over ") + s.cards(under)
		}
	}
	piles := beside(caption(fmt.Sprintf("      stock %2d ", b.Stock)), s.boxes(stock), caption("    upcard "), s.boxes(upcard), caption(earlier))
	return piles[:]
}

// A ginGroup is cards that lie together, with a word under them.
type ginGroup struct {
	faces []int
	word  string
}

func (b *ginBoard) groups(s *scene, seat int) (groups []ginGroup) {
	layout := gin.Arrange(b.known[seat])
	if b.layouts != nil {
		layout = b.layouts[seat]
	} else if unseen := len(b.Hands[seat]) - b.known[seat].Len(); seat != s.seat && unseen > 0 {
		groups = []ginGroup{{slices.Repeat([]int{protocol.Unknown}, unseen), ""}}
		if b.known[seat] != 0 {
			groups = append(groups, ginGroup{facesOf(b.known[seat].Cards()...), "taken"})
		}
		return groups
	}
	for _, meld := range layout.Melds {
		groups = append(groups, ginGroup{facesOf(meld.Cards()...), "meld"})
	}
	if layout.Layoffs != 0 {
		groups = append(groups, ginGroup{facesOf(layout.Layoffs.Cards()...), "laid off"})
	}
	if layout.Deadwood != 0 {
		groups = append(groups, ginGroup{facesOf(layout.Deadwood.Cards()...), fmt.Sprint("deadwood ", layout.Deadwood.Points())})
	}
	return groups
}

// drawSeat returns a heading, the cards, and a line under them that has the cursor
// while a discard is being chosen, and otherwise names the groups.
func (b *ginBoard) drawSeat(s *scene, seat int) []string {
	heading := fmt.Sprintf("%s %3d points", s.label(seat), b.Totals[seat])
	if seat != b.Lead {
		heading += faint("  dealer")
	}
	choosing := seat == s.seat && s.turn == seat && b.Phase == gin.Discarding
	cards, under := caption("  "), "  "
	for _, group := range b.groups(s, seat) {
		width := max(boxWidth*len(group.faces), len(group.word)+1) + 2
		cards = beside(cards, s.boxes(group.faces...), caption(gap("", width-boxWidth*len(group.faces))))
		mark := faint(" " + group.word)
		if at := slices.Index(group.faces, int(b.selected)); choosing && at >= 0 {
			mark = gap("", boxWidth*at+1) + warning("▲▲")
		}
		under += pad(mark, width)
	}
	return []string{heading, cards[0], cards[1], cards[2], under}
}
