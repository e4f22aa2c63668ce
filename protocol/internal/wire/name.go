package wire

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxName bounds a label in bytes, and a player's name in characters.
const MaxName = 64

// CheckLabel refuses the name of a game, group or argument if it is too long, or
// unsafe to show in a terminal.
func CheckLabel(label string) error {
	if len(label) > MaxName {
		return fmt.Errorf("a name has %d bytes; the limit is %d", len(label), MaxName)
	}
	return checkText(label, func(r rune) bool { return !unicode.IsPrint(r) })
}

// CheckName is CheckLabel for a player's name, at a table of the given version. From
// version 2 it takes whatever a real name may need, such as wide spaces and joiners.
func CheckName(name string, version int) error {
	if version == 1 {
		return CheckLabel(name)
	}
	if n := utf8.RuneCountInString(name); n > MaxName {
		return fmt.Errorf("a name has %d characters; the limit is %d", n, MaxName)
	}
	return checkText(name, forbidden)
}

// MaxChat bounds a line of chat, in characters.
const MaxChat = 400

// CheckChat is CheckName for a line of chat.
func CheckChat(text string) error {
	if n := utf8.RuneCountInString(text); n == 0 || n > MaxChat {
		return fmt.Errorf("a line of chat has from 1 to %d characters, not %d", MaxChat, n)
	}
	if checkText(text, forbidden) != nil {
		return errors.New("chat is one line of printable text")
	}
	return nil
}

func forbidden(r rune) bool { return unicode.Is(notInNames, r) }

func checkText(text string, refused func(rune) bool) error {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, refused) {
		return fmt.Errorf("the name %q is not printable text", text)
	}
	return nil
}

// notInNames are the characters that command a terminal, break a line or turn the
// direction of text around. They are listed here, and not taken from Unicode's
// categories, because every copy must judge a name alike whichever edition it has.
var notInNames = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x0000, Hi: 0x001f, Stride: 1}, // controls
		{Lo: 0x007f, Hi: 0x009f, Stride: 1}, // more controls
		{Lo: 0x061c, Hi: 0x061c, Stride: 1}, // the Arabic direction mark
		{Lo: 0x200e, Hi: 0x200f, Stride: 1}, // direction marks
		{Lo: 0x2028, Hi: 0x202e, Stride: 1}, // line breaks, and overrides of direction
		{Lo: 0x2060, Hi: 0x206f, Stride: 1}, // invisible operators, and isolates of direction
		{Lo: 0xfeff, Hi: 0xfeff, Stride: 1}, // the byte order mark
		{Lo: 0xfff9, Hi: 0xfffb, Stride: 1}, // annotation marks
	},
	LatinOffset: 2,
}
