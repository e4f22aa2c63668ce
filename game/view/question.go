package view

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/mentalpoker/protocol"
)

// A Question is a decision that the participant has now. An [Answer] chooses one
// of its options.
type Question struct {
	// ID counts this participant's questions from 1. A question that is asked again
	// after a wrong answer keeps its number. The [Follower] fills it in.
	ID int `json:"id"`
	// Title is a word or two, such as "Your turn.", and Prompt the rest.
	Title   string   `json:"title"`
	Prompt  string   `json:"prompt,omitempty"`
	Options []Option `json:"options"`
	// Cards are those that the options pick from, in the order to show them.
	Cards []Candidate `json:"cards,omitempty"`
	// Problem says what was wrong with the last answer, if it is being asked again.
	Problem string `json:"problem,omitempty"`
}

// An Option is one thing that the participant may do. It takes an amount, or
// cards, or numbers, or nothing more.
type Option struct {
	// Name is what an answer chooses. No two options of a question share one.
	Name string `json:"name"`
	// Label words the option for a person, as in "call 20". The default is Name.
	Label string `json:"label,omitempty"`
	// Keys are the keyboard's usual keys for it: small letters, or "enter". A
	// display makes up a key for an option that has none.
	Keys []string `json:"keys,omitempty"`
	// Caution, if set, is why a person should confirm this choice.
	Caution string `json:"caution,omitempty"`

	Amount *Amount `json:"amount,omitempty"`
	Pick   *Pick   `json:"pick,omitempty"`
	// Numbers says that the option takes the numbers of a move as they are.
	Numbers bool `json:"numbers,omitempty"`

	// Move returns the move for an answer that has passed [Question.Check]. Only
	// the [Follower] calls it, and a display never gets it.
	Move func(Answer) (protocol.Move, error) `json:"-"`
}

// Fixed returns an option that takes nothing more, and makes the given move.
func Fixed(name string, move protocol.Move, keys ...string) Option {
	return Option{Name: name, Keys: keys, Move: func(Answer) (protocol.Move, error) { return move, nil }}
}

// An Amount is the range of the number that an option takes.
type Amount struct {
	// Label goes before the number, as in "raise to".
	Label string `json:"label,omitempty"`
	Min   int64  `json:"min"`
	Max   int64  `json:"max"`
	// Step is a handy size of change. An answer need not be a multiple of it.
	Step    int64    `json:"step,omitempty"`
	Presets []Preset `json:"presets,omitempty"`
}

// A Preset is an amount with a name, such as "all-in".
type Preset struct {
	Name   string `json:"name"`
	Key    string `json:"key,omitempty"`
	Amount int64  `json:"amount"`
}

// A Pick is the cards that an option takes.
type Pick struct {
	// From names those of the question's cards that may be picked.
	From []string `json:"from"`
	Min  int      `json:"min"`
	Max  int      `json:"max"`
	// Ordered says that the order of the picked cards matters.
	Ordered bool `json:"ordered,omitempty"`
	// None words the option when no card is picked, as in "keep all five".
	None string `json:"none,omitempty"`
}

// A Candidate is a card that a question is about.
type Candidate struct {
	// Name is what an answer calls it. That is the card itself, as in "Ks", with a
	// number added if the card is hidden or there are several of it: "??#2".
	Name string `json:"name"`
	Card Card   `json:"card"`
	// Note says what picking it would mean.
	Note string `json:"note,omitempty"`
	// Refusal says why the options that do not take this card do not.
	Refusal string `json:"refusal,omitempty"`
	// Suggested marks the card on which a cursor starts.
	Suggested bool `json:"suggested,omitempty"`
}

// Candidates names cards for a question, and returns those names too.
func Candidates(cards []Card) (candidates []Candidate, names []string) {
	copies := map[Card]int{}
	for _, card := range cards {
		copies[card]++
	}
	for i, card := range cards {
		name := string(card)
		if card == Hidden || copies[card] > 1 {
			name = fmt.Sprintf("%s#%d", card, i+1)
		}
		candidates, names = append(candidates, Candidate{Name: name, Card: card}), append(names, name)
	}
	return candidates, names
}

// An Answer chooses an option, and gives what that option takes.
type Answer struct {
	Choose  string   `json:"choose"`
	Amount  *int64   `json:"amount,omitempty"`
	Cards   []string `json:"cards,omitempty"`
	Numbers []int    `json:"numbers,omitempty"`
}

// Indices returns where each card of the answer is among the names.
func (a Answer) Indices(names []string) []int {
	positions := make(map[string]int, len(names))
	for i, name := range names {
		positions[name] = i
	}
	indices := make([]int, len(a.Cards))
	for i, card := range a.Cards {
		indices[i] = positions[card]
	}
	return indices
}

// Check returns the option that an answer chooses, or says what is wrong with the
// answer. It needs nothing but the question, so a display can call it too.
func (q Question) Check(answer Answer) (Option, error) {
	var names []string
	for _, option := range q.Options {
		if option.Name == answer.Choose {
			return option, option.check(answer)
		}
		names = append(names, option.Name)
	}
	return Option{}, fmt.Errorf("%.40q is not an option now: choose one of %s", answer.Choose, strings.Join(names, ", "))
}

// check also refuses what the option does not take. Whoever sends an amount with a
// call may have meant to raise, and should not be held to the call.
func (o Option) check(answer Answer) error {
	switch {
	case o.Amount == nil && answer.Amount != nil:
		return fmt.Errorf("%s takes no amount", o.Name)
	case o.Pick == nil && len(answer.Cards) > 0:
		return fmt.Errorf("%s takes no cards", o.Name)
	case !o.Numbers && len(answer.Numbers) > 0:
		return fmt.Errorf("%s takes no numbers", o.Name)
	case o.Amount != nil && answer.Amount == nil:
		return fmt.Errorf("%s needs an amount from %d to %d", o.Name, o.Amount.Min, o.Amount.Max)
	}
	var amountErr, pickErr error
	if o.Amount != nil {
		amountErr = o.Amount.check(*answer.Amount)
	}
	if o.Pick != nil {
		pickErr = o.Pick.check(o.Name, answer.Cards)
	}
	return errors.Join(amountErr, pickErr)
}

func (a Amount) check(amount int64) error {
	if amount < a.Min {
		return fmt.Errorf("%d is too little: the least is %d", amount, a.Min)
	}
	if amount <= a.Max {
		return nil
	}
	most := "the most"
	if i := slices.IndexFunc(a.Presets, func(p Preset) bool { return p.Amount == a.Max }); i >= 0 {
		most = a.Presets[i].Name
	}
	return fmt.Errorf("%d is too much: %s is %d", amount, most, a.Max)
}

func (p Pick) check(option string, cards []string) error {
	if len(cards) < p.Min || len(cards) > p.Max {
		if p.Min == p.Max {
			return fmt.Errorf("%s takes %s, not %d", option, Count(p.Min, "card"), len(cards))
		}
		return fmt.Errorf("%s takes from %d to %d cards, not %d", option, p.Min, p.Max, len(cards))
	}
	free := make(map[string]bool, len(p.From))
	for _, name := range p.From {
		free[name] = true
	}
	for _, card := range cards {
		unpicked, offered := free[card]
		if !offered {
			return fmt.Errorf("%s cannot take %.40q: pick from %s", option, card, strings.Join(p.From, " "))
		}
		if !unpicked {
			return fmt.Errorf("%s is picked twice", card)
		}
		free[card] = false
	}
	return nil
}
