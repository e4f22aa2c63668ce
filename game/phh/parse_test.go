package phh_test

import (
	"errors"
	"fmt"
	"io"
	"math/big"
	"strings"
	"testing"
	"testing/iotest"
	"unicode"

	utf "golang.org/x/text/encoding/unicode"

	"example.com/mentalpoker/game/phh"
	"example.com/mentalpoker/internal/pokertest"
)

const walked = "[99 101 100]"

func TestWaysOfSaving(t *testing.T) {
	file := "[2]\n" + hand(deep, walk, "players = ['Zoë', 'B', 'C']") + "[1]\n" + hand(deep, known+"p1 f")
	want := results(file)
	if !strings.HasPrefix(want, "1: error: action 4") || !strings.HasSuffix(want, "2: "+walked) {
		t.Fatal(want)
	}
	utf16, err := utf.UTF16(utf.LittleEndian, utf.UseBOM).NewEncoder().String(file)
	pokertest.Must(t, err)
	for name, variant := range map[string]string{
		"CRLF":                strings.ReplaceAll(file, "\n", "\r\n"),
		"byte-order mark":     "\ufeff" + file,
		"UTF-16":              utf16,
		"Latin-1":             strings.ReplaceAll(file, "ë", "\xeb"),
		"blank lines":         "\n\n" + strings.ReplaceAll(file, "\n", "\n \t\n  "),
		"non-breaking spaces": strings.ReplaceAll(file, " ", "\u00a0"),
		"comments":            "# [7]\n" + strings.ReplaceAll(file, "\n", " # note\n# [9]\n"),
		"no final newline":    strings.TrimSpace(file),
		"long arrays":         strings.NewReplacer("', '", "', # and\n  '", "']", "',\n]").Replace(file),
		"double quotes":       strings.ReplaceAll(file, "'", `"`),
		"spelled headers":     strings.NewReplacer("[1]", `[ "1" ]`, "[2]", "[02]").Replace(file),
		"unknown fields":      "title = 'x'\n" + strings.ReplaceAll(file, "min_bet", "time = 00:00:26\n_x = {actions = 1}\nactions_.y = 1\nmin_bet"),
		"dotted fields":       strings.NewReplacer("[1]", "[1]\nactions.y = 1", "variant", "min_bet.x = 1\nvariant").Replace(file),
		"a table in front":    "[source]\nsite = 'x'\n" + file,
		"unknown tables":      file + "[1.notes]\nvariant = 'x'\n[_more]\nactions = 3\n",
		"headers in text":     strings.ReplaceAll(file, "min_bet", "_a = '''\n[5]\n'''\n_b = [\n[6]\n]\nmin_bet"),
		"and at the end":      file + "_a = '''\n[5]\n'''",
	} {
		if got := results(variant); got != want {
			t.Errorf("%s:\n%s", name, got)
		}
	}
}

func TestOneBadHandDoesNotStopTheRest(t *testing.T) {
	good := hand(deep, walk)
	for _, bad := range []string{"actions = ['p1 f',\n", "x = '''never closed\n", "min_bet = \n", "???\n", "", "_x = '" + strings.Repeat("a", phh.MaxHandSize) + "'\n"} {
		lines := strings.Split(results("[10]\n"+good+"[2]\n"+bad+"[9]\n"+good), "\n")
		if len(lines) != 3 || !strings.HasPrefix(lines[0], "2: error: line ") || lines[1] != "9: "+walked || lines[2] != "10: "+walked {
			t.Errorf("%.30q: %q", bad, lines)
		}
	}
	if got := results("[1]\n" + good + "[2]\n\nmin_bet = = 2\n"); !strings.Contains(got, "2: error: line 10: not valid TOML") {
		t.Error(got)
	}
	if got := results("My hands\n[1]\n" + good); !strings.HasPrefix(got, "0: error: line 1: not valid TOML") || !strings.HasSuffix(got, walked) {
		t.Error(got)
	}
}

func TestAReaderMayStopEarly(t *testing.T) {
	hands, err := phh.Parse(strings.NewReader("[2]\n[1]\n"))
	pokertest.Must(t, err)
	for h, err := range hands {
		if h.Number != 1 || err == nil {
			t.Errorf("hand %d comes first, with the error %v", h.Number, err)
		}
		break
	}
}

func TestUnusableFiles(t *testing.T) {
	for text, want := range map[string]string{"": "no hand", "# nothing\n": "no hand", "name = 'x'": "no hand", "\x00\x01": "not text"} {
		if got := results(text); !strings.HasPrefix(got, "unusable") || !strings.Contains(got, want) {
			t.Errorf("%q: %s", text, got)
		}
	}
}

func TestLimits(t *testing.T) {
	unread := iotest.ErrReader(io.ErrClosedPipe)
	for name, c := range map[string]struct {
		file io.Reader
		want error
	}{
		"size":           {io.MultiReader(strings.NewReader(strings.Repeat("#", phh.MaxFileSize+1<<16)), unread), phh.ErrTooLarge},
		"hands":          {strings.NewReader(strings.Repeat("[1]\n", phh.MaxHands+1)), phh.ErrTooLarge},
		"a read failure": {io.MultiReader(strings.NewReader(hand(deep, walk)), unread), io.ErrClosedPipe},
	} {
		if _, err := phh.Parse(c.file); !errors.Is(err, c.want) {
			t.Errorf("%s: %v", name, err)
		}
	}
	wantError(t, hand(deep, walk)+strings.Repeat("# and so on\n", phh.MaxHandSize/10), "longer than the limit")
	wantError(t, "x = "+strings.Repeat("[", 100_000), "not valid TOML")
}

func checkPrintable(t *testing.T, text string) {
	t.Helper()
	if strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
		t.Errorf("control characters in %q", text)
	}
}

func escapes() (files []string) {
	for _, field := range []string{
		`variant = "\u001b[2J"`, `actions = ["\u001b]0;x\u0007 f"]`, `actions = ["d db \u009b2"]`, `actions = ["p1 cbr \u202e"]`,
		"x = \x1b[2J", "\u009b = 1", `hand = "\u001b\u009b"`, "[\"\\u001b\"]\nactions = []",
	} {
		files = append(files, hand(deep, walk, field))
	}
	return files
}

func FuzzParse(f *testing.F) {
	for _, text := range escapes() {
		f.Add(text)
	}
	f.Add(hand("100, 300.25, 3e2", known+"p3 cbr 300, p1 cc, p2 cc, p1 sm -, "+board, "winnings = [300, 400, 0]"))
	f.Add("[2]\n" + hand(deep, unknown+river+", p2 sm ??As, p3 sm 2c2d") + "[1]\n" + hand(deep, walk, "antes = [1, 200, 0]"))
	f.Add(stud("F7S/8", deep, third+"p3 pb, p1 cbr 10, p2 f, p3 f"))
	f.Add(limit("FB", deep, badugiDeal+"p3 cc, p1 f, p2 cc, p2 sd Ks, p3 sd, d dh p2 4s, p2 cbr 2, p3 f"))
	f.Fuzz(func(t *testing.T, text string) {
		checkPrintable(t, results(text))
		hands, err := phh.Parse(strings.NewReader(text))
		if err != nil {
			return
		}
		for h, err := range hands {
			if checkPrintable(t, h.ID); err != nil {
				continue
			}
			outcome, err := h.Replay()
			if err != nil {
				continue
			}
			// Chips are conserved, and writing the hand out loses nothing.
			if before, after := total(h.StartingStacks), total(outcome.FinishingStacks); before.Cmp(after) != 0 {
				t.Errorf("%v became %v", h.StartingStacks, outcome.FinishingStacks)
			}
			h.FinishingStacks = outcome.FinishingStacks
			if got, want := results(h.PHH()), fmt.Sprintf("1: %v match", outcome.FinishingStacks); got != want {
				t.Errorf("written and read again: %s, want %s", got, want)
			}
		}
	})
}

func total(amounts []phh.Amount) *big.Rat {
	sum := new(big.Rat)
	for _, a := range amounts {
		exact, _ := new(big.Rat).SetString(a.String())
		sum.Add(sum, exact)
	}
	return sum
}
