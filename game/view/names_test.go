package view

import (
	"slices"
	"strings"
	"testing"
)

func TestRealNamesStayAsTheyAre(t *testing.T) {
	given := []string{"Wren", "Anna", "Иван", "Лев", "Ελένη", "山田　太郎", "김민준", "राम", "Zoë O'Neil", "Nguyễn", "สมชาย", "👩‍👩‍👧", "Bot 1", "Bot 2", "Seaton", "Young"}
	if got := Names(given); !slices.Equal(got, given) {
		t.Errorf("got %q", got)
	}
}

func TestLookalikesGetTheirSeats(t *testing.T) {
	for _, pair := range [][2]string{
		{"Wren", "Wren"}, {"Wren", "WREN"}, {"Wren", "Wr\u0435n"}, {"BOB", "ВОВ"}, {"Tom", "\u03a4\u03bfm"},
		{"Bill", "BiII"}, {"IVAN", "ivan"}, {"Tom", "Torn"}, {"Bob", "B0b"}, {"Wren", "Ｗｒｅｎ"}, {"Wren", "𝐖𝐫𝐞𝐧"},
		{"Wren", "Wr\u200den"}, {"Wren", "Wren\u3164"}, {"Wren", " Wren "}, {"Jos\u00e9", "Jose\u0301"},
		{"山田 太郎", "山田　太郎"}, {"力", "カ"},
	} {
		got := Names(pair[:])
		if !strings.HasSuffix(got[0], " (seat 0)") || !strings.HasSuffix(got[1], " (seat 1)") {
			t.Errorf("%q became %q", pair, got)
		}
	}
}

func TestNoNamePassesForAnotherSeat(t *testing.T) {
	for _, name := range []string{"You", "you", "Y\u043eu", "Seat 2", "seat  2", "Se\u0430t l", "Wren (2)", "Wren （２）", "Wren #2", "Wren [2]", "Wren (seat 2)"} {
		if got := Names([]string{name})[0]; got != name+" (seat 0)" {
			t.Errorf("%q became %q", name, got)
		}
	}
	if got := Names([]string{"", "\u3164\u200d", "\u2800"}); !slices.Equal(got, []string{"Seat 0", "Seat 1", "Seat 2"}) {
		t.Errorf("names that show nothing became %q", got)
	}
}

func TestNamesStayText(t *testing.T) {
	names := Names([]string{"K♠", "שרה", "a\x1b[2J\u202eb"})
	if Plain(names[0]) != names[0] || strings.ReplaceAll(names[0], joiner, "") != "K♠" {
		t.Errorf("%q is taken for a card, or looks different", names[0])
	}
	if names[1] != "שרה\u200e" || names[2] != "a [2J b" {
		t.Errorf("got %q", names[1:])
	}
}

// Whatever two seats call themselves, even after a third's numbered name, no two look alike.
func FuzzNames(f *testing.F) {
	f.Add("Wren", "Wren", "Wren (seat 1)")
	f.Add("", "Seat 0", "You")
	f.Add("Seat 1 (seat 1)", "Seat 1", "")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		shapes := []string{shape("You")}
		for _, name := range Names([]string{a, b, c}) {
			if slices.Contains(shapes, shape(name)) {
				t.Errorf("%q looks like another", name)
			}
			shapes = append(shapes, shape(name))
		}
	})
}

func TestVerbsAgreeWithYou(t *testing.T) {
	for third, second := range map[string]string{
		"calls 20": "call 20", "passes": "pass", "raises to 5": "raise to 5", "has the button": "have the button",
		"is out": "are out", "tries again": "try again", "ties": "tie", "mixes.": "mix.", "left": "left", "": "",
	} {
		if got := secondPerson(third); got != second {
			t.Errorf("%q became %q", third, got)
		}
	}
}
