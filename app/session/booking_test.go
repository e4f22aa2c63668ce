package session

import (
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/holdem"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func goldenChoices() Choices {
	return Choices{
		Game: "holdem", Options: game.Values{"players": 3, "hands": 4, "stack": 1000},
		Group: "ristretto255", TimeLimit: time.Minute, Bots: 1, OwnRelay: true, Listen: "127.0.0.1:27352",
	}
}

func TestEveryVersionOfABookingIsRead(t *testing.T) {
	for _, name := range []string{"booking-v1.json", "booking-v2.json"} {
		stored := must(os.ReadFile("testdata/" + name))
		b := must(parseBooking(stored))
		if !reflect.DeepEqual(b.Choices, goldenChoices()) || b.Address != "127.0.0.1:27352" || !strings.HasPrefix(b.Invite, "mp1-play-uqwn") {
			t.Errorf("%s: got %+v", name, b)
		}
		if written := string(must(json.Marshal(b))); b.Version == bookingVersion && written != strings.TrimSpace(string(stored)) {
			t.Errorf("the format has changed, to %s", written)
		}
	}
}

func TestEachSentenceOfVersion1BecomesData(t *testing.T) {
	for sentence, want := range map[string]Choices{
		"holdem, stacks of 50, blinds 1/2; 6 seats with 0 bots; modp2048; 1h0m0s a move; the built-in relay on loopback": {
			Game: "holdem", Options: game.Values{"players": 6, "hands": 0, "stack": 50}, Group: "modp2048", TimeLimit: time.Hour, OwnRelay: true,
		},
		"draw, stacks of 1000, blinds 5/10, for at most 1 hand; 4 seats with 2 bots; circl-p384; 1.5s a move; another relay": {
			Game: "draw", Options: game.Values{"players": 4, "hands": 1, "stack": 1000}, Group: "circl-p384", TimeLimit: 1500 * time.Millisecond, Bots: 2,
		},
		"gin, a match to 100; 2 seats with 1 bot; ristretto255; 1m0s a move; the built-in relay on [::]:7352 as a.example:1, b.example:2": {
			Game: "gin", Options: game.Values{"players": 2, "hands": 0}, Group: "ristretto255", TimeLimit: time.Minute, Bots: 1,
			OwnRelay: true, Listen: "[::]:7352", Advertise: "a.example:1, b.example:2",
		},
		"gin, a match to 100 that stops after hand 7; 2 seats with 0 bots; ristretto255; 1m0s a move; another relay": {
			Game: "gin", Options: game.Values{"players": 2, "hands": 7}, Group: "ristretto255", TimeLimit: time.Minute,
		},
	} {
		got, err := parseBooking(must(json.Marshal(map[string]any{"version": 1, "terms": sentence})))
		if err != nil || !reflect.DeepEqual(got.Choices, want) {
			t.Errorf("%s: got %+v, %v", sentence, got.Choices, err)
		}
	}
}

func TestAnUnreadableBookingSaysWhy(t *testing.T) {
	for stored, want := range map[string]string{
		"": "damaged", "\x00\x00\x00": "damaged", `{"version":2,"inv`: "damaged", `{"version":1,"terms":"chess"}`: "damaged",
		`{"version":3,"choices":"in another form"}`: "version 3",
	} {
		if _, err := parseBooking([]byte(stored)); !errors.Is(err, ErrBooking) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", stored, err)
		}
	}
}

func TestEveryChoiceMustBeTheSameToResume(t *testing.T) {
	stored, definition := goldenChoices(), holdem.Definition()
	for name, change := range map[string]func(*Choices){
		"Game":      func(c *Choices) { c.Game = "draw" },
		"Options":   func(c *Choices) { c.Options["stack"]++ },
		"Group":     func(c *Choices) { c.Group = "modp2048" },
		"TimeLimit": func(c *Choices) { c.TimeLimit++ },
		"Bots":      func(c *Choices) { c.Bots++ },
		"OwnRelay":  func(c *Choices) { c.OwnRelay = false },
		"Listen":    func(c *Choices) { c.Listen = "" },
		"Advertise": func(c *Choices) { c.Advertise = "relay.example:1" },
	} {
		wanted := goldenChoices()
		change(&wanted)
		if stored.sameAs(wanted, definition) {
			t.Errorf("%s is not compared", name)
		}
	}

	definition.Options = append(definition.Options, game.Option{Name: "later", Max: 9, Default: 5})
	wanted := goldenChoices()
	for value, same := range map[int64]bool{5: true, 0: false} {
		wanted.Options["later"] = value
		if stored.sameAs(wanted, definition) != same {
			t.Errorf("with a new option at %d, it should be the same: %v", value, same)
		}
	}
}

func FuzzBooking(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/booking-v1.json")))
	f.Add(must(os.ReadFile("testdata/booking-v2.json")))
	f.Fuzz(func(t *testing.T, stored []byte) {
		b, err := parseBooking(stored)
		if err != nil {
			if !errors.Is(err, ErrBooking) {
				t.Fatal(err)
			}
			return
		}
		b.Choices.sameAs(goldenChoices(), holdem.Definition())
		b.Version = bookingVersion
		if again, err := parseBooking(must(json.Marshal(b))); err != nil || !reflect.DeepEqual(again, b) {
			t.Fatalf("%+v comes back as %+v, %v", b, again, err)
		}
	})
}
