package protocol

import (
	"errors"
	"fmt"

	"example.com/mentalpoker/cipher"
	"example.com/mentalpoker/protocol/internal/cards"
)

// checkAskable refuses a ready-made question that no player could safely answer.
// Asking it would get an honest seat timed out, or publish its secret.
func checkAskable(question Question) error {
	switch q := question.(type) {
	case Choice:
		if len(q.Options) == 0 {
			return cards.Refuse("a Choice needs options")
		}
	case Pick:
		if q.Min > min(q.Max, len(q.From)) || q.Max < 0 {
			return cards.Refuse("nobody can pick from %d to %d of %d cards", q.Min, q.Max, len(q.From))
		}
	case interface{ secretAnswer() }: // also behind a pointer, or embedded
		return cards.Refuse("asking would publish an arrangement; use Arrange")
	}
	return nil
}

// A Choice asks for one of some options. The move is its index alone.
type Choice struct {
	Prompt  string
	Options []string
}

// Check implements [Question].
func (q Choice) Check(m Move) (Effect, error) {
	if len(m) != 1 || m[0] < 0 || m[0] >= len(q.Options) {
		return Effect{}, fmt.Errorf("choose one of %d options", len(q.Options))
	}
	return Effect{}, nil
}

// A Pick asks for from Min to Max of some cards. The move is their indices.
//
// A seat that picks face down among its own cards would give its choice away to anyone who
// has seen them, such as the seat that passed them. So in that case it secretly shuffles
// the cards behind their handles, with the picked ones first, and the move that the game
// gets is 0, 1 and so on. [Pick.Picked] returns the right cards either way.
//
// Only a plain Pick of the seat's own cards of one deck can be hidden so. Any other that
// would give the choice away, such as one embedded in a game's own question, is refused
// unless it is Public. Protocol version 1 hides no pick.
type Pick struct {
	Prompt   string
	From     Pile
	Min, Max int
	// Show turns the picked cards face up. The seat must then hold them.
	Show bool
	// Public lets everyone follow which of the handles are picked, and keeps each card
	// behind its handle.
	Public bool
}

func (q Pick) asPick() Pick { return q }

// pickIn returns the Pick that a question is, points to or embeds.
func pickIn(question Question) (q Pick, ok bool) {
	picker, ok := question.(interface{ asPick() Pick })
	if ok {
		q = picker.asPick()
	}
	return q, ok
}

// Check implements [Question].
func (q Pick) Check(m Move) (Effect, error) {
	if len(m) < q.Min || len(m) > q.Max {
		return Effect{}, fmt.Errorf("pick from %d to %d cards, not %d", q.Min, q.Max, len(m))
	}
	picked := make([]bool, len(q.From))
	for _, i := range m {
		if i < 0 || i >= len(q.From) || picked[i] {
			return Effect{}, fmt.Errorf("card %d is not among the %d on offer, or is picked twice", i, len(q.From))
		}
		picked[i] = true
	}
	if q.Show {
		return Effect{Show: q.Picked(m)}, nil
	}
	return Effect{}, nil
}

// Picked returns the cards of a legal move.
func (q Pick) Picked(m Move) Pile {
	picked := make(Pile, len(m))
	for i, index := range m {
		picked[i] = q.From[index]
	}
	return picked
}

// An Arrangement is what [Table.Arrange] asks. The move lists the indices of all
// the cards, top first. Unlike other moves it is never published.
type Arrangement struct {
	Prompt string
	Cards  Pile
}

// Check implements [Question].
func (q Arrangement) Check(m Move) (Effect, error) {
	_, err := q.order(m)
	return Effect{}, err
}

func (Arrangement) secretAnswer() {}

func (q Arrangement) order(m Move) (cipher.Permutation, error) {
	order, err := cipher.NewPermutation(m)
	if err != nil || len(m) != len(q.Cards) {
		return order, errors.New("an arrangement names each card once")
	}
	return order, nil
}
