package view

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"example.com/mentalpoker/protocol"
)

// An Offerer is a game's own question that lists its options.
type Offerer interface {
	Offer(story *Story) Question
}

// Offer returns any question as options. It knows the questions of package
// protocol, those that embed one, and those that are an [Offerer]. For any other it lists
// the short moves that the question accepts, and an option that takes any numbers.
func Offer(s *Story, question protocol.Question) (offer Question) {
	switch q := readyMade(question).(type) {
	case Offerer:
		offer = q.Offer(s)
	case protocol.Choice:
		offer = offerChoice(q)
	case protocol.Pick:
		offer = PickCards(s, "pick", q.From, q.Min, q.Max)
		offer.Prompt = q.Prompt
		if q.Show {
			offer.Options[0].Label = "show"
		}
		if q.Max == 1 {
			leaveOutIllegal(s, &offer, question)
		}
	case protocol.Arrangement:
		offer = PickCards(s, "arrange", q.Cards, len(q.Cards), len(q.Cards))
		offer.Prompt, offer.Options[0].Pick.Ordered = cmp.Or(q.Prompt, "Put the cards in order, top first."), true
		names := offer.Options[0].Pick.From
		offer.Options[0].Move = func(a Answer) (protocol.Move, error) { return a.Indices(names), nil }
	default:
		offer = offerUnknown(s, question)
	}
	offer.Title = cmp.Or(offer.Title, "Your turn.")
	return offer
}

// leaveOutIllegal takes out of a pick of one card those that the table would refuse, such as
// a card that does not follow suit, and says why.
func leaveOutIllegal(s *Story, offer *Question, question protocol.Question) {
	pick := offer.Options[0].Pick
	pick.From = []string{}
	for i, card := range offer.Cards {
		if err := s.Sees.Check(question, protocol.Move{i}); err != nil {
			offer.Cards[i].Refusal = Clean(err.Error())
		} else {
			pick.From = append(pick.From, card.Name)
		}
	}
}

// readyMade returns the question of package protocol that a question points to or
// embeds. If there is none, or it offers its own options, it returns the question.
func readyMade(question protocol.Question) protocol.Question {
	value := reflect.Indirect(reflect.ValueOf(question))
	if _, offers := question.(Offerer); offers || value.Kind() != reflect.Struct {
		return question
	}
	for _, kind := range []reflect.Type{reflect.TypeFor[protocol.Choice](), reflect.TypeFor[protocol.Pick]()} {
		if value.Type() == kind {
			return value.Interface().(protocol.Question)
		}
		if field, found := value.Type().FieldByName(kind.Name()); found && field.Anonymous && field.Type == kind && len(field.Index) == 1 {
			return value.FieldByIndex(field.Index).Interface().(protocol.Question)
		}
	}
	return question
}

// PickCards returns a question with one option, which picks from least to most of
// some cards. The move is their indices in ascending order: moves are public, and
// the order in which a player thought of the cards could give them away.
func PickCards(s *Story, name string, from protocol.Pile, least, most int) Question {
	candidates, names := Candidates(s.Cards(from))
	option := Option{Name: name, Pick: &Pick{From: orEmpty(names), Min: max(least, 0), Max: min(most, len(from))}}
	option.Move = func(a Answer) (protocol.Move, error) {
		indices := a.Indices(names)
		slices.Sort(indices)
		return indices, nil
	}
	return Question{Cards: candidates, Options: []Option{option}}
}

func offerChoice(q protocol.Choice) Question {
	texts := make([]Card, len(q.Options))
	for i, text := range q.Options {
		texts[i] = Card(text)
	}
	// Options that read the same are numbered, just as equal cards are.
	_, names := Candidates(texts)
	offer := Question{Prompt: q.Prompt}
	for i, name := range names {
		offer.Options = append(offer.Options, Fixed(name, protocol.Move{i}))
	}
	return offer
}

// The search for legal moves tries every move of one number below the first
// bound, and of two below the second, and lists no more than mostListed.
const singleBound, pairBound, mostListed = 256, 16, 64

func offerUnknown(s *Story, question protocol.Question) Question {
	offer := Question{Prompt: "Choose a move."}
	if worded, ok := question.(fmt.Stringer); ok {
		offer.Prompt = worded.String()
	}
	moves := []protocol.Move{{}}
	for n := range singleBound {
		moves = append(moves, protocol.Move{n})
	}
	for n := range pairBound * pairBound {
		moves = append(moves, protocol.Move{n / pairBound, n % pairBound})
	}
	for _, move := range moves {
		effect, err := question.Check(slices.Clone(move))
		if err != nil || len(offer.Options) == mostListed || effect.Prove != nil && s.Sees.Check(question, move) != nil {
			continue
		}
		option := Fixed(cmp.Or(strings.Trim(fmt.Sprint(move), "[]"), "nothing"), move)
		if len(effect.Show) > 0 {
			option.Label = fmt.Sprintf("%s (shows %s)", option.Name, Spell(s.Cards(effect.Show)))
		}
		offer.Options = append(offer.Options, option)
	}
	offer.Options = append(offer.Options, Option{
		Name: "numbers", Label: "type a move", Numbers: true,
		Move: func(a Answer) (protocol.Move, error) { return a.Numbers, nil },
	})
	return offer
}

// botTries bounds the search for an answer that both the offer and the question accept.
const botTries = 200

// Bot returns a player that makes a random legal move among those of [Offer]. It
// has no state. The deck says what is printed on each card.
func Bot(deck []Card) protocol.Player {
	return protocol.PlayerFunc(func(_ context.Context, sees protocol.View, question protocol.Question) (protocol.Move, error) {
		offer := Offer(&Story{Sees: sees, deck: deck}, question)
		for try := 0; try < botTries && len(offer.Options) > 0; try++ {
			option := offer.Options[rand.N(len(offer.Options))]
			move, err := offer.resolve(randomAnswer(option), sees, question)
			if err == nil {
				return move, nil
			}
		}
		return nil, fmt.Errorf("the default bot finds no legal answer to a %T: give that question an Offer method, or the game a Bot", question)
	})
}

func randomAnswer(option Option) Answer {
	answer := Answer{Choose: option.Name}
	if a := option.Amount; a != nil && a.Min <= a.Max {
		answer.Amount = new(a.Min + int64(rand.Uint64()%max(uint64(a.Max-a.Min)+1, 1)))
	}
	if p := option.Pick; p != nil && p.Min <= min(p.Max, len(p.From)) {
		count := p.Min + rand.N(min(p.Max, len(p.From))-p.Min+1)
		for _, i := range rand.Perm(len(p.From))[:count] {
			answer.Cards = append(answer.Cards, p.From[i])
		}
	}
	return answer
}
