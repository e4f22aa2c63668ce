package poker

import (
	"slices"

	"example.com/mentalpoker/game"
)

// UnknownCard stands for a card whose face is not public.
const UnknownCard game.Card = deckSize

// Cards are a number of cards, of which some are known.
type Cards struct {
	Known CardSet
	Count int
}

// CardsIn counts some cards, of which any may be [UnknownCard].
func CardsIn(cards []game.Card) Cards {
	counted := Cards{Count: len(cards)}
	for _, c := range cards {
		if c != UnknownCard {
			counted.Known |= bit(c)
		}
	}
	return counted
}

// Unknown returns how many of the cards are not known.
func (c Cards) Unknown() int { return c.Count - c.Known.Len() }

func (c *Cards) add(more Cards) { c.Known, c.Count = c.Known|more.Known, c.Count+more.Count }

// An Engine is one hand of any [Variant]: what is due to be dealt or drawn, who opens each
// round and for how much, and who wins. It needs no table. A [Hand] drives it with the
// moves of a table, and package phh with the actions of a history.
//
// For each round call Next, then give out what is due until Dealing is false, then call
// OpenBetting and bet. The caller checks that the cards which it gives are due and distinct.
type Engine struct {
	*Betting
	variant *Variant
	// round is the present one, and begun counts it and those before it.
	round Round
	begun int

	hands     []holding // by seat
	board     Cards
	boardOwed int
}

// A holding is one seat's cards.
type holding struct {
	Cards
	up     Cards
	owed   int
	toDraw bool
	// concealed says that the hand cannot win even if it is known.
	concealed bool
}

// NewEngine takes the antes and blinds of a hand.
func NewEngine(variant *Variant, setup Setup) (*Engine, error) {
	betting, err := NewBetting(setup)
	if err != nil {
		return nil, err
	}
	return &Engine{Betting: betting, variant: variant, hands: make([]holding, len(setup.Seats))}, nil
}

// Next begins the variant's next round, and reports whether it has one.
func (e *Engine) Next() bool {
	if len(e.later()) == 0 {
		return false
	}
	e.begin(e.later()[0])
	return true
}

func (e *Engine) begin(round Round) {
	e.round, e.boardOwed = round, round.Board
	e.begun++
	for _, seat := range e.order {
		e.hands[seat].owed, e.hands[seat].toDraw = round.each(), round.draws()
	}
}

// Round returns the present round, and its index.
func (e *Engine) Round() (Round, int) { return e.round, e.begun - 1 }

// later returns the rounds that have not begun.
func (e *Engine) later() []Round { return e.variant.Rounds[min(e.begun, len(e.variant.Rounds)):] }

func (e *Engine) firstLive(fits func(*holding) bool) int {
	for _, seat := range e.order {
		if e.seats[seat].Status == Live && fits(&e.hands[seat]) {
			return seat
		}
	}
	return Nobody
}

// Drawer returns the seat that must now discard or stand pat, or Nobody.
func (e *Engine) Drawer() int { return e.firstLive(func(h *holding) bool { return h.toDraw }) }

// Receiver returns the first live seat that is owed cards, or Nobody.
func (e *Engine) Receiver() int { return e.firstLive(func(h *holding) bool { return h.owed > 0 }) }

// Owed returns how many cards a seat has yet to get in this round, if it is live.
func (e *Engine) Owed(seat int) int { return e.hands[seat].owed }

// BoardOwed returns how many cards the board has yet to get in this round.
func (e *Engine) BoardOwed() int { return e.boardOwed }

// Dealing reports whether anything is due before this round's betting.
func (e *Engine) Dealing() bool {
	return e.boardOwed > 0 || e.firstLive(func(h *holding) bool { return h.toDraw || h.owed > 0 }) != Nobody
}

// Held returns a seat's cards, and those of them that were dealt face up.
func (e *Engine) Held(seat int) (all, up Cards) { return e.hands[seat].Cards, e.hands[seat].up }

// Board returns the cards in the middle.
func (e *Engine) Board() Cards { return e.board }

// Give deals a seat some of what it is owed. The upcards come last.
func (e *Engine) Give(seat int, cards []game.Card) {
	h := &e.hands[seat]
	down := min(max(h.owed-e.round.Up, 0), len(cards))
	h.add(CardsIn(cards))
	h.up.add(CardsIn(cards[down:]))
	h.owed -= len(cards)
}

// Lay deals cards to the board.
func (e *Engine) Lay(cards []game.Card) {
	e.board.add(CardsIn(cards))
	e.boardOwed -= len(cards)
}

// MakeCommon turns a round that [Round.CanBeCommon] into one card for the board.
func (e *Engine) MakeCommon() {
	e.boardOwed = 1
	for _, seat := range e.order {
		e.hands[seat].owed = 0
	}
}

// Discard takes cards from the seat that draws, which is then owed as many.
func (e *Engine) Discard(seat int, cards Cards) {
	h := &e.hands[seat]
	h.Known, h.Count = h.Known&^cards.Known, h.Count-cards.Count
	h.owed, h.toDraw = cards.Count, false
}

// Show makes some of a seat's cards known. A hand that is concealed counts as unknown at
// the showdown, whatever is known of it.
func (e *Engine) Show(seat int, cards CardSet, concealed bool) {
	e.hands[seat].Known |= cards
	e.hands[seat].concealed = concealed
}

// OpenBetting sets the size of this round's bets, and who acts first.
func (e *Engine) OpenBetting() {
	if e.round.BigBet {
		e.UseBigBet()
	}
	if openers := e.Openers(); len(openers) > 0 {
		e.OpenAt(openers[0])
	}
}

// Openers returns the live seats whose upcards would have them open this round, from the
// button's left. It is empty in a variant that opens by position.
func (e *Engine) Openers() (seats []int) {
	if e.variant.Opening == ByPosition {
		return nil
	}
	var best int64
	for _, seat := range e.Live() {
		switch claim := e.claimToOpen(e.hands[seat].up.Known); {
		case seats == nil || claim > best:
			seats, best = []int{seat}, claim
		case claim == best:
			seats = append(seats, seat)
		}
	}
	return seats
}

// claimToOpen is greatest for the upcards that open.
func (e *Engine) claimToOpen(up CardSet) int64 {
	high := e.variant.Opening == ByHighCards
	switch {
	case up == 0:
		return -2 * deckSize
	case e.begun > 1 && high && up.Len() < handCards:
		return int64(Evaluate(up)) // which among so few counts only matched cards
	case e.begun > 1 && high:
		return int64(High{}.Rank(up, 0))
	case e.begun > 1:
		return int64(aceToFive(up))
	}
	// The worst card brings in. Suits break a tie, with clubs the lowest and spades the highest.
	card := up.first()
	if high {
		return -int64(card)
	}
	return int64(card+4) % deckSize // an ace comes round to the bottom
}

// Strengths ranks the hands, by seat. One that is not wholly known has no strength, and
// nor has any if the ranking is nil.
func (e *Engine) Strengths(ranking Ranking) []Strength {
	strengths := make([]Strength, len(e.hands))
	for _, seat := range e.order {
		h := &e.hands[seat]
		if ranking != nil && e.seats[seat].Status == Live && !h.concealed && h.Unknown()+e.board.Unknown() == 0 {
			strengths[seat] = ranking.Rank(h.Known, e.board.Known)
		}
	}
	return strengths
}

// Award ends the hand, and pays the pots by the variant's rankings.
func (e *Engine) Award() []Pot {
	if e.variant.Low == nil {
		return e.Settle(e.Strengths(e.variant.Ranking))
	}
	return e.SettleHighLow(e.Strengths(e.variant.Ranking), e.Strengths(e.variant.Low))
}

// drawsToCome reports whether a later round has a draw.
func (e *Engine) drawsToCome() bool { return slices.ContainsFunc(e.later(), Round.draws) }
