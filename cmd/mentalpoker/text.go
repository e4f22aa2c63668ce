package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/internal/games"
	"example.com/mentalpoker/protocol"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" }

// A cardNamer names the faces of one deck: as playing cards if it has 52, and
// otherwise by number, from 0.
type cardNamer struct {
	standard, colour bool
}

func newCardNamer(deckSize int) cardNamer {
	return cardNamer{deckSize == len(game.Standard()), isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == ""}
}

func (n cardNamer) names(faces []int) []string {
	names := make([]string, len(faces))
	for i, face := range faces {
		if names[i] = strconv.Itoa(face); n.standard {
			names[i] = game.Card(face).String()
		}
	}
	return names
}

func (n cardNamer) line(faces []int) string {
	names := n.names(faces)
	if n.standard && n.colour {
		// The four-colour deck, with spades in the terminal's own colour.
		colours := [...]int{game.Clubs: 32, game.Diamonds: 94, game.Hearts: 91, game.Spades: 39}
		for i, face := range faces {
			card := game.Card(face)
			names[i] = fmt.Sprintf("\x1b[1;%dm%s\x1b[0m", colours[card.Suit()], card.Symbol())
		}
	}
	return strings.Join(names, " ")
}

func byteSize(n int64) string {
	if n < 1e6 {
		return fmt.Sprintf("%.1f kB", float64(n)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(n)/1e6)
}

func elapsed(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1e3)
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

// shellWord quotes a file name for a shell, unless it is plain. One with a control
// character is escaped instead, for the terminal's sake.
func shellWord(name string) string {
	if strings.Trim(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-/") == "" {
		return name
	}
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) || r == utf8.RuneError }) {
		return strconv.Quote(name)
	}
	return "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
}

func describeGroup(config protocol.Config) string {
	info := config.Group.Info()
	return fmt.Sprintf("%s (%d-bit security, %s)", info.Name, info.SecurityBits, info.Path)
}

// A tally counts accepted steps.
type tally map[protocol.Action]int

func (t tally) String() string {
	parts := []string{games.Count(t[protocol.Shuffling], "shuffle")}
	for _, kind := range []struct {
		action protocol.Action
		noun   string
	}{
		{protocol.Relocking, "relock"}, {protocol.Stripping, "strip"}, {protocol.Answering, "move"},
		{protocol.Recovering, "recovery step"}, {protocol.Revealing, "key reveal"},
	} {
		if n := t[kind.action]; n > 0 {
			parts = append(parts, games.Count(n, kind.noun))
		}
	}
	return strings.Join(parts, ", ")
}
