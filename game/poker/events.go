package poker

import (
	"fmt"
	"slices"
	"strings"

	"example.com/mentalpoker/game"
)

// A Kind says what an [Update] tells.
type Kind string

// The kinds, with the fields that each fills in.
const (
	Began     Kind = "began"     // Setup; Seat is the button. The shuffle is next
	Posted    Kind = "posted"    // Setup. At an open table, the forced bets go in only now
	Dealt     Kind = "dealt"     // seats have new cards
	Upturned  Kind = "upturned"  // Seat was dealt Cards face up
	Awaiting  Kind = "awaiting"  // Seat is being asked
	Acted     Kind = "acted"     // Seat, Action, Options
	Returned  Kind = "returned"  // Seat gets back an uncalled Amount
	Turned    Kind = "turned"    // Cards join the board
	Discarded Kind = "discarded" // Seat; see [Seat.Drew]
	Showed    Kind = "showed"    // Seat, Cards
	Muck      Kind = "muck"      // Seat
	Forfeit   Kind = "forfeit"   // Seat, after the [protocol.Fault] that put it out
)

// An Update is the [protocol.Event] for each happening within a hand.
type Update struct {
	Kind Kind
	// Seat is the seat concerned, or Nobody.
	Seat int
	// State is as the happening left it.
	State State

	Setup   Setup
	Action  Action
	Options Options
	Amount  Chips
	Cards   []game.Card
}

// String words what happened, in one line.
func (u Update) String() string {
	switch u.Kind {
	case Began:
		return fmt.Sprintf("hand %d: %s has the button", u.State.Hand, u.State.Who(u.Seat))
	case Posted:
		return "the forced bets are posted"
	case Dealt:
		return "cards are dealt"
	case Turned:
		return fmt.Sprintf("%s: %s", u.State.Street, spell(u.Cards))
	default:
		return u.State.Who(u.Seat) + " " + u.Deed()
	}
}

// Deed words what Seat did, as in "calls 20". It is empty if no seat did anything.
func (u Update) Deed() string { return u.deed(spell) }

// deed is Deed with the cards written by spell.
func (u Update) deed(spell func([]game.Card) string) string {
	switch u.Kind {
	case Awaiting:
		return "is to act"
	case Acted:
		if u.State.Seats[u.Seat].AllIn() {
			return u.Options.Describe(u.Action) + ", all-in"
		}
		return u.Options.Describe(u.Action)
	case Returned:
		return fmt.Sprintf("takes back %d uncalled", u.Amount)
	case Discarded:
		if n := u.State.Seats[u.Seat].Drew; n > 0 {
			return fmt.Sprint("draws ", n)
		}
		return "stands pat"
	case Upturned:
		return "gets " + spell(u.Cards) + " face up"
	case Showed:
		return "shows " + spell(u.Cards)
	case Muck:
		return "mucks"
	case Forfeit:
		return fmt.Sprint("forfeits ", u.State.Seats[u.Seat].Staked)
	default:
		return ""
	}
}

func spell(cards []game.Card) string { return strings.Trim(fmt.Sprint(cards), "[]") }

// A ShownHand is a seat's cards, face up.
type ShownHand struct {
	Seat  int         `json:"seat"`
	Cards []game.Card `json:"cards"`
	// Strength is zero, and Rank is empty, if the hand ended before there were enough cards.
	Strength Strength `json:"-"`
	// Rank words the hand, and Low its claim on the low half of the pot, if it has one.
	Rank string `json:"rank,omitempty"`
	Low  string `json:"low,omitempty"`
}

// A Result is the [protocol.Event] that ends each hand. As JSON it is one
// line's worth.
type Result struct {
	Hand   int         `json:"hand"`
	Button int         `json:"button"`
	Board  []game.Card `json:"board,omitempty"`
	Shown  []ShownHand `json:"shown,omitempty"`
	// Pots are the main pot and then the side pots, with their winners.
	Pots []Pot `json:"pots,omitempty"`
	// Stacks, and Net, which is what the hand added to them, are by seat.
	Stacks []Chips `json:"stacks"`
	Net    []Chips `json:"net"`
	// Forfeited lists the seats that were put out during the hand.
	Forfeited []int `json:"forfeited,omitempty"`
	// Missed lists the seats that went out of an open table before they had cards, and so
	// staked nothing. CalledOff says that too few were left to play, so no chip moved.
	Missed    []int `json:"missed,omitempty"`
	CalledOff bool  `json:"called_off,omitempty"`
	// Void says why the hand could not be finished, if so. See [Betting.Void].
	Void string `json:"void,omitempty"`
	// State is as the payouts left it.
	State State `json:"-"`
}

// String words who won what.
func (r Result) String() string {
	return fmt.Sprintf("hand %d: %s", r.Hand, strings.Join(r.Lines(), "; "))
}

// Lines words the result, a payout to a line.
func (r Result) Lines() []string {
	return r.lines(func(seat int, deed string) string { return r.State.Who(seat) + " " + deed })
}

// lines is Lines with each seat and its deed joined by does.
func (r Result) lines(does func(seat int, deed string) string) (lines []string) {
	if r.CalledOff {
		lines = append(lines, "called off, since too few players got their cards")
	}
	if r.Void != "" {
		lines = append(lines, "void, and bets go back: "+r.Void)
	}
	for i, pot := range r.Pots {
		for _, share := range pot.Winners {
			line := does(share.Seat, fmt.Sprint("wins ", share.Amount))
			if i > 0 {
				line += fmt.Sprint(" from side pot ", i)
			}
			lines = append(lines, line+r.reason(share))
		}
	}
	if lines != nil {
		return lines
	}
	// With a dead small blind and no antes, all can fold to a big blind that nobody has called.
	if last := slices.IndexFunc(r.State.Seats, func(s Seat) bool { return s.Status == Live }); last >= 0 {
		return []string{does(last, "wins, with nothing in the pot")}
	}
	return []string{"Nobody is left to win, so the bets go back"}
}

// reason words what a share was won with, as in " for low with 6-4-3-2-A", if that was shown.
func (r Result) reason(share Share) (words string) {
	if share.Half != "" {
		words = " for " + string(share.Half)
	}
	for _, shown := range r.Shown {
		rank := shown.Rank
		if share.Half == LowHalf {
			rank = shown.Low
		}
		if shown.Seat == share.Seat && rank != "" && r.Void == "" {
			words += " with " + rank
		}
	}
	return words
}
