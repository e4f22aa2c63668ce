package gin

import (
	"fmt"
	"slices"
	"strings"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// A narrator tells a match to one participant.
type narrator struct {
	// began is the zero value before the first hand, and position before each deal.
	began    Began
	position Position
	// playing says that a seat is to move.
	playing bool
	// known is what the participant has seen of each hand.
	known [Seats]Set
	// layouts are set once a knock is scored.
	layouts []Layout
}

// Hear implements [view.Narrator].
func (n *narrator) Hear(s *view.Story, event protocol.Event) view.Pause {
	switch event := event.(type) {
	case Began:
		*n = narrator{began: event}
		number := event.Played + 1
		s.BeginHand(number, fmt.Sprintf("Hand %d: %s.", number, s.Does(Other(event.Lead), "deals")))
		return view.NoPause
	case Dealt:
		s.Dealt()
		n.follow(s, event.Position)
		s.Tell("The upcard is %s.", symbols(SetOf(event.Discards...)))
		return s.PauseFor(event.Turn)
	case Acted:
		had := n.known[event.Seat]
		n.follow(s, event.Position)
		what := symbols(event.Card)
		if event.Action == Draw {
			// Only the seat that drew knows more of its hand than before.
			what = strings.TrimSpace(symbols(n.known[event.Seat]&^had) + " from the stock")
		}
		s.Tell("%s.", s.Does(event.Seat, strings.TrimSpace(event.verb()+" "+what)))
		return s.PauseFor(event.Turn)
	case Scored:
		n.began.Totals, n.layouts, n.playing = event.Totals, event.Layouts, false
		tellScore(s, event)
		return view.Linger
	case Result:
		s.Verdict, s.Standing = verdict(s, event), fmt.Sprint("Result: ", event)
		s.Add(view.Remark, s.Verdict)
	}
	return view.Unchanged
}

func (n *narrator) follow(s *view.Story, position Position) {
	n.position, n.playing = position, len(position.Legal()) > 0
	for seat := range Seats {
		n.known[seat] = position.Known(s.Sees, seat)
	}
}

func tellScore(s *view.Story, scored Scored) {
	result := score(s, scored.Score)
	for seat, layout := range scored.Layouts {
		s.Add(view.Aside, fmt.Sprintf("%s: %v.", s.Name(seat), layout))
	}
	s.Add(view.Outcome, result)
	s.Add(view.Aside, fmt.Sprintf("Totals: %d %d.", scored.Totals[0], scored.Totals[1]))
	s.EndHand(result, scored)
}

func score(s *view.Story, score Score) string {
	if score.Ending == Void {
		return "The hand is void."
	}
	if score.Ending == Drawn {
		return "Nobody knocked in time, so the hand is a draw."
	}
	own, other := score.Layouts[score.Winner].Deadwood.Points(), score.Layouts[Other(score.Winner)].Deadwood.Points()
	scores := s.Does(score.Winner, fmt.Sprint("scores ", score.Points))
	switch score.Ending {
	case ByGin:
		return fmt.Sprintf("Gin! %s: a bonus of %d, and %d of deadwood.", scores, GinBonus, other)
	case ByUndercut:
		return fmt.Sprintf("Undercut! %s: a bonus of %d, and deadwood of %d against %d.", scores, UndercutBonus, own, other)
	default:
		return fmt.Sprintf("%s, with deadwood of %d against %d.", scores, own, other)
	}
}

func verdict(s *view.Story, r Result) string {
	switch {
	case r.Winner == Nobody:
		return "The match has no winner."
	case r.Forfeit:
		return s.Does(r.Winner, "wins the match by forfeit.")
	}
	return s.Does(r.Winner, fmt.Sprintf("wins the match, %d to %d.", r.Totals[r.Winner], r.Totals[Other(r.Winner)]))
}

// Draw implements [view.Narrator].
func (n *narrator) Draw(s *view.Story) view.Table {
	table := view.Table{Title: title, HandSize: HandSize}
	if n.began.Match.Target == 0 {
		return table
	}
	table.Title += fmt.Sprintf(" · %s · first to %d", view.HandOf(s.Hand(), n.began.Match.Hands), n.began.Match.Target)
	for seat := range Seats {
		table.Seats = append(table.Seats, view.Seat{
			Turn: n.playing && seat == n.position.Turn, Dealer: seat != n.began.Lead,
			Counters: []view.Counter{{Name: "points", Value: int64(n.began.Totals[seat])}},
			Piles:    n.piles(s, seat),
		})
	}
	stock := view.Pile{Name: "stock", Stacked: true, Size: n.position.Stock, Cards: []view.Card{}}
	if stock.Size > 0 {
		stock.Cards = []view.Card{view.Hidden}
	}
	discards := view.CardsOf(n.position.Discards)
	slices.Reverse(discards)
	table.Piles = []view.Pile{stock, {Name: "discards", Stacked: true, Size: len(discards), Cards: discards}}
	return table
}

// piles returns a seat's hand in its best melds, if the participant knows all of it.
func (n *narrator) piles(s *view.Story, seat int) (piles []view.Pile) {
	add := func(name, note string, cards Set) {
		if cards != 0 {
			piles = append(piles, view.Pile{Name: name, Note: note, Cards: view.CardsOf(cards.Cards())})
		}
	}
	known := n.known[seat]
	unseen := len(n.position.Hands[seat]) - known.Len()
	if n.layouts == nil && seat != s.Seat() && unseen > 0 {
		piles = []view.Pile{{Name: "hand", Cards: slices.Repeat([]view.Card{view.Hidden}, unseen)}}
		add("taken", "taken", known)
		return piles
	}
	layout := Arrange(known)
	if n.layouts != nil {
		layout = n.layouts[seat]
	}
	for _, meld := range layout.Melds {
		add("meld", "meld", meld)
	}
	add("layoffs", "laid off", layout.Layoffs)
	add("deadwood", fmt.Sprint("deadwood ", layout.Deadwood.Points()), layout.Deadwood)
	return piles
}

// Ask implements [view.Narrator].
func (n *narrator) Ask(s *view.Story, question protocol.Question) view.Question {
	return view.Offer(s, question)
}

func symbols(cards Set) string { return view.Spell(view.CardsOf(cards.Cards())) }
