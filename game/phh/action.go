package phh

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/poker"
)

// A code is the kind of an action, as the format spells it.
type code string

const (
	nothing     code = ""
	dealHole    code = "dh"
	dealBoard   code = "db"
	fold        code = "f"
	checkOrCall code = "cc"
	betOrRaise  code = "cbr"
	postBringIn code = "pb"
	discard     code = "sd"
	showOrMuck  code = "sm"
)

const unknownCard = "??"

// An action is one entry of [History.Actions].
type action struct {
	code   code
	player int // from 0
	amount Amount
	// cards are in the order written, and any may be [poker.UnknownCard].
	cards []game.Card
	// asDealt is a show of "-".
	asDealt bool
}

var errForm = errors.New("it is no action of PHH: write d dh pN CARDS, d db CARDS, pN f, pN cc, pN cbr AMOUNT, pN pb, pN sd [CARDS] or pN sm [CARDS]")

func nextWord(text string) (word, rest string) {
	for word := range strings.FieldsSeq(text) {
		return word, strings.TrimSpace(text)[len(word):]
	}
	return "", ""
}

func parseAction(text string, players int) (a action, err error) {
	text, _, _ = strings.Cut(text, "#")
	actor, rest := nextWord(text)
	verb, rest := nextWord(rest)
	a.code = code(verb)
	switch dealer := actor == "d"; {
	case actor == "":
		return a, nil
	case dealer != (a.code == dealHole || a.code == dealBoard):
		return a, errForm
	case a.code == dealBoard:
		return a, a.parseCards(rest)
	case dealer:
		actor, rest = nextWord(rest)
	}
	digits, named := strings.CutPrefix(actor, "p")
	number, _ := strconv.ParseUint(digits, 10, 8) // a failure is out of range too
	if !named || number < 1 || int(number) > players {
		return a, fmt.Errorf("%.20q is not a player: they are p1 to p%d", actor, players)
	}
	a.player = int(number) - 1

	switch rest = strings.TrimSpace(rest); {
	case a.code == showOrMuck && rest == "-":
		a.asDealt = true
	case a.code == showOrMuck || a.code == dealHole || a.code == discard:
		err = a.parseCards(rest)
	case a.code == betOrRaise && rest != "":
		a.amount, err = ParseAmount(rest)
	case a.code != fold && a.code != checkOrCall && a.code != postBringIn || rest != "":
		err = errForm
	}
	return a, err
}

func (a *action) parseCards(text string) error {
	for {
		before, after, more := strings.Cut(text, unknownCard)
		known, err := game.ParseCards(before)
		if err != nil {
			return err
		}
		if twice := poker.CardsIn(a.cards).Known & poker.SetOf(known...); twice != 0 {
			return appearsTwice(twice)
		}
		if a.cards == nil && !more {
			a.cards = known
			return nil
		}
		a.cards = append(a.cards, known...)
		if !more {
			return nil
		}
		a.cards, text = append(a.cards, poker.UnknownCard), after
	}
}

func appearsTwice(cards poker.CardSet) error { return fmt.Errorf("%v appears twice", cards.Cards()[0]) }

func playerName(player int) string { return "p" + strconv.Itoa(player+1) }
