package game

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestEveryCardRoundTrips(t *testing.T) {
	for _, card := range Standard() {
		for _, text := range []string{card.String(), card.Symbol(), strings.ToUpper(card.String()), strings.ToLower(card.Symbol())} {
			if got, err := ParseCard(text); got != NewCard(card.Rank(), card.Suit()) || got != card || err != nil {
				t.Errorf("%s: got %v, %v", text, got, err)
			}
		}
	}
	var cards []Card
	if err := json.Unmarshal([]byte(`["10D","a♠"]`), &cards); err != nil {
		t.Fatal(err)
	}
	if b, _ := json.Marshal(cards); string(b) != `["Td","As"]` {
		t.Errorf("got %s", b)
	}
}

func TestParseCards(t *testing.T) {
	for text, want := range map[string]string{
		"10s Jd Qc":              "[Ts Jd Qc] <nil>",
		"9hKs10c":                "[9h Ks Tc] <nil>",
		" a♠\ufe0f,\u00a0K♡\r\n": "[As Kh] <nil>",
		"":                       "[] <nil>",
		"As Kd aS":               "As appears twice",
		"1s":                     `"1s" is not a card`,
		"Ax":                     `"Ax" is not a card`,
		"AsK":                    `"K" is not a card`,
		"\x1b[":                  `"\x1b[" is not a card`,
	} {
		if got := fmt.Sprint(ParseCards(text)); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
	for _, text := range []string{"", "AsKd"} {
		if _, err := ParseCard(text); err == nil {
			t.Errorf("%q was taken for one card", text)
		}
	}
}

func FuzzParseCards(f *testing.F) {
	f.Add("10s, J♦ 9hKs")
	f.Fuzz(func(t *testing.T, text string) {
		if cards, err := ParseCards(text); err == nil {
			if again, err := ParseCards(strings.Trim(fmt.Sprint(cards), "[]")); err != nil || !slices.Equal(again, cards) {
				t.Errorf("%v became %v, %v", cards, again, err)
			}
		}
	})
}

func ExampleDeck() {
	shoe := Standard().Times(6)
	tiles := Deck[string]{"east", "south", "west", "north"}.Times(4)
	fmt.Println(len(shoe), shoe.Cards([]int{51, 103}), tiles.Cards([]int{5}))
	// Output: 312 [As As] [south]
}
