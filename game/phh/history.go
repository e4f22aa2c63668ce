// Package phh reads, replays and writes hands of every variant of the Poker Hand
// History format (https://github.com/uoftcprg/phh-std).
//
// [Parse] reads a .phh or .phhs file, [History.Replay] runs a hand through the
// rules of package poker, and a [Recorder] turns a table's events into histories.
//
// Text from a file reaches an error only quoted or with its control characters
// replaced, so errors are safe to print.
package phh

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// NoLimitHoldem is the [History.Variant] of no-limit Texas hold'em.
const NoLimitHoldem = "NT"

// A History is one hand. Players go clockwise from the button's left, and so does
// each list; but with two players Antes and Blinds are in reverse.
type History struct {
	// Number is the hand's header in a .phhs file, or 1 in a .phh file.
	Number int
	// ID is the optional field "hand", with any control characters replaced.
	ID string
	// Variant is a [poker.Variant.Code], or the name of a variant that has none.
	Variant string

	TrimAntes bool
	Antes     []Amount
	// Blinds has blinds and straddles. A negative one is a newcomer's post.
	Blinds []Amount
	// A variant has either MinBet or the two bets of a fixed limit, and either Blinds or BringIn.
	MinBet, SmallBet, BigBet, BringIn *Amount
	StartingStacks                    []Amount
	Actions                           []string

	// FinishingStacks and Winnings are the recorded result. Either may be nil.
	FinishingStacks, Winnings []Amount
	// Players and Seats, which count from 1, are written but not read.
	Players []string
	Seats   []int
}

// A column is one of a history's lists of amounts.
type column struct {
	key      string
	amounts  *[]Amount
	required bool
}

func (h *History) columns() [5]column {
	return [...]column{
		{"antes", &h.Antes, true},
		{"blinds_or_straddles", &h.Blinds, false},
		{"starting_stacks", &h.StartingStacks, true},
		{"finishing_stacks", &h.FinishingStacks, false},
		{"winnings", &h.Winnings, false},
	}
}

// A size is one of a history's single amounts.
type size struct {
	key    string
	amount **Amount
}

func (h *History) sizes() [4]size {
	return [...]size{{"min_bet", &h.MinBet}, {"bring_in", &h.BringIn}, {"small_bet", &h.SmallBet}, {"big_bet", &h.BigBet}}
}

// PHH returns the hand as a .phh file.
func (h *History) PHH() string {
	var b strings.Builder
	fmt.Fprintf(&b, "variant = %s\nante_trimming_status = %t\n", quote(h.Variant), h.TrimAntes)
	for _, s := range h.sizes() {
		if *s.amount != nil {
			fmt.Fprintf(&b, "%s = %v\n", s.key, *s.amount)
		}
	}
	for _, c := range h.columns() {
		writeList(&b, c.key, *c.amounts, Amount.String)
	}
	writeList(&b, "actions", h.Actions, quote)
	if n, err := strconv.Atoi(h.ID); err == nil && strconv.Itoa(n) == h.ID {
		fmt.Fprintf(&b, "hand = %d\n", n)
	} else if h.ID != "" {
		fmt.Fprintf(&b, "hand = %s\n", quote(h.ID))
	}
	writeList(&b, "players", h.Players, quote)
	writeList(&b, "seats", h.Seats, strconv.Itoa)
	return b.String()
}

// PHHS returns the hand as one table of a .phhs file.
func (h *History) PHHS() string { return fmt.Sprintf("[%d]\n%s\n", h.Number, h.PHH()) }

func writeList[T any](b *strings.Builder, key string, list []T, format func(T) string) {
	if list == nil {
		return
	}
	items := make([]string, len(list))
	for i, item := range list {
		items[i] = format(item)
	}
	fmt.Fprintf(b, "%s = [%s]\n", key, strings.Join(items, ", "))
}

// quote makes a TOML string. Go and TOML escape printable text alike.
func quote(text string) string { return strconv.Quote(printable(text)) }

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsPrint(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		}
		return unicode.ReplacementChar
	}, text)
}
