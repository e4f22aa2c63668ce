package view

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"example.com/mentalpoker/protocol"
)

// A Card is what is printed on a card: "Ks" or "Td" in the standard deck, and any
// short text in another.
type Card string

// Hidden is a card that the participant has not seen.
const Hidden Card = "??"

const ranks = "23456789TJQKA"

var (
	suitSymbols = strings.NewReplacer("c", "♣", "d", "♦", "h", "♥", "s", "♠")
	suitLetters = strings.NewReplacer("♣", "c", "♦", "d", "♥", "h", "♠", "s")
	cardInText  = regexp.MustCompile(`[2-9TJQKA][♣♦♥♠]`)
)

// Standard reports whether the card is one of the usual 52.
func (c Card) Standard() bool {
	return len(c) == 2 && strings.IndexByte(ranks, c[0]) >= 0 && strings.IndexByte("cdhs", c[1]) >= 0
}

// Text returns the card as a sentence names it, as in "K♠".
func (c Card) Text() string {
	if !c.Standard() {
		return string(c)
	}
	return suitSymbols.Replace(string(c))
}

// CardsOf returns cards that a game keeps in a type of its own.
func CardsOf[C fmt.Stringer](cards []C) []Card {
	named := make([]Card, len(cards))
	for i, card := range cards {
		named[i] = Card(card.String())
	}
	return named
}

// Spell returns cards as a sentence names them, as in "K♠ 9♦".
func Spell(cards []Card) string {
	words := make([]string, len(cards))
	for i, card := range cards {
		words[i] = card.Text()
	}
	return strings.Join(words, " ")
}

// ReplaceCards returns text with each standard card that it names redrawn.
func ReplaceCards(text string, draw func(Card) string) string {
	return cardInText.ReplaceAllStringFunc(text, func(symbol string) string {
		return draw(Card(suitLetters.Replace(symbol)))
	})
}

// Plain returns text with its cards in letters, as in "Ks".
func Plain(text string) string {
	return ReplaceCards(text, func(card Card) string { return string(card) })
}

// Clean returns text as one line that cannot steer a terminal or reverse what
// follows it. Each character that could becomes a space.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		if r != leftToRight && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, text)
}

// Count words a number of things, as in "1 hand" or "2 hands".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// HandOf words the number of a hand, with the most that are played unless that is 0.
func HandOf(number, most int) string {
	if most == 0 {
		return fmt.Sprint("hand ", number)
	}
	return fmt.Sprintf("hand %d of %d", number, most)
}

// secondPerson turns a phrase such as "passes the card" into "pass the card".
func secondPerson(phrase string) string {
	end := strings.IndexFunc(phrase+" ", func(r rune) bool { return !unicode.IsLetter(r) })
	verb, rest := phrase[:end], phrase[end:]
	irregular := map[string]string{"is": "are", "was": "were", "has": "have", "does": "do", "goes": "go"}
	if other, found := irregular[verb]; found {
		return other + rest
	}
	for _, ending := range []string{"sses", "shes", "ches", "xes"} {
		if strings.HasSuffix(verb, ending) {
			return strings.TrimSuffix(verb, "es") + rest
		}
	}
	if stem, found := strings.CutSuffix(verb, "ies"); found && len(stem) > 1 {
		return stem + "y" + rest
	}
	return strings.TrimSuffix(verb, "s") + rest
}

// Explain says what an audit's verdict means.
func Explain(verdict protocol.Verdict) string {
	return map[protocol.Verdict]string{
		protocol.VerdictComplete:  "Every step verifies, and the seats signed the end.",
		protocol.VerdictTimeouts:  "No cheat is shown, but a timeout rests on the log's clock, which nobody can prove.",
		protocol.VerdictTruncated: "What there is verifies, but it is not the whole table. Nobody is blamed for that.",
		protocol.VerdictCheated:   "The cheat's own signed messages prove it.",
	}[verdict]
}
