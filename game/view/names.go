package view

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/mtibben/confusables"
	"golang.org/x/text/unicode/bidi"
	"golang.org/x/text/unicode/norm"
)

// Two invisible characters keep a name from disturbing the text around it.
const (
	// leftToRight follows a name in a script such as Hebrew or Arabic. Without it,
	// a number after the name would be drawn on the name's other side.
	leftToRight = '\u200e'
	// joiner goes inside what would otherwise be taken for a card, as in "K♠".
	joiner = "\u2060"
)

// endsLikeANumber matches the shape of a name that could pass for the number of a
// seat, such as "Seat 2", "Wren (2)" or "Wren #2". In a shape, 0 is o and 1 is l.
var endsLikeANumber = regexp.MustCompile(`(seat|[(\[#])[0-9lo]+[)\]]*$`)

// Names returns what to call each seat, given the names that the seats chose. No
// two of them look alike, and none can be taken for the "You" of a story.
//
// A seat with no name is "Seat 3". A name keeps its own spelling, and gains its
// seat's number, as in "Wren (seat 3)", if it looks like another seat's, like
// "You", or like a name that has a number already.
func Names(given []string) []string {
	shapes, copies := make([]string, len(given)), map[string]int{shape("You"): 1}
	for seat, name := range given {
		shapes[seat] = shape(name)
		copies[shapes[seat]]++
	}
	names := make([]string, len(given))
	for seat, name := range given {
		switch {
		case shapes[seat] == "":
			names[seat] = fmt.Sprint("Seat ", seat)
		case copies[shapes[seat]] > 1 || endsLikeANumber.MatchString(shapes[seat]):
			names[seat] = Numbered(asText(name), seat)
		default:
			names[seat] = asText(name)
		}
	}
	return names
}

// Numbered returns a name with its seat's number. A display that shortens a name
// uses it too, since two names may differ only at their ends.
func Numbered(name string, seat int) string { return fmt.Sprintf("%s (seat %d)", name, seat) }

// asText makes a name safe to put in a sentence, without changing how it looks.
func asText(name string) string {
	name = cardInText.ReplaceAllStringFunc(strings.TrimSpace(Clean(name)), func(card string) string {
		return card[:1] + joiner + card[1:]
	})
	if strings.ContainsFunc(name, rightToLeft) {
		name += string(leftToRight)
	}
	return name
}

func rightToLeft(r rune) bool {
	properties, _ := bidi.LookupRune(r)
	return properties.Class() == bidi.R || properties.Class() == bidi.AL
}

// shape returns the same text for names that a reader could confuse. It is the
// skeleton of Unicode's UTS #39, which makes the Cyrillic о a Latin o, without case,
// accents, spaces or invisible characters. Names that are wrongly found alike only
// gain a number, so it errs on that side.
func shape(name string) string {
	// Capitals and small letters have different lookalikes, so both get a turn.
	skeleton := confusables.Skeleton(norm.NFKC.String(name))
	skeleton = strings.ToLower(confusables.Skeleton(strings.ToLower(skeleton)))
	return strings.Map(func(r rune) rune {
		const brailleBlank = '\u2800'
		switch {
		case r == 'i': // a capital I has become l, and so must its small letter
			return 'l'
		case r == brailleBlank || unicode.In(r, unicode.C, unicode.Z, unicode.Inherited, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
			return -1
		}
		return r
	}, skeleton)
}
