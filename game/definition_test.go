package game_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

var rounds = game.Option{Name: "rounds", Help: "How many to play.", Min: 1, Max: 200, Default: 3}

func countRounds() game.Definition {
	return game.Define("count", func(_ context.Context, t *protocol.Table) (int, error) { return rounds.At(t), nil }, rounds)
}

func TestOptionsReachEverySeat(t *testing.T) {
	for typed, want := range map[string]int{"": 3, "7": 7, "0100": 100, "9\r\n": 9, "+5": 5} {
		given := map[string]string{"players": "2"}
		if typed != "" {
			given["rounds"] = typed
		}
		hosted, err := countRounds().New(protocol.Config{}, given)
		if err != nil {
			t.Fatal(err)
		}
		// A guest has only the terms.
		joined, err := game.Registry{countRounds()}.Find(hosted.Config)
		if err != nil || joined.String() != fmt.Sprint("count, for 2 players, rounds ", want) {
			t.Fatalf("%q: %v, %v", typed, joined, err)
		}
		outcomes, err := protocol.Local(t.Context(), joined.Config, protocol.Room{}, joined.Play)
		if err != nil || outcomes[0].Result != want || outcomes[1].Result != want {
			t.Errorf("%q: %v, %v", typed, outcomes, err)
		}
	}
}

func TestWrongOptionsNameTheirFlag(t *testing.T) {
	for _, test := range [][3]string{
		{"rounds", "0", "--rounds must be from 1 to 200, not 0"},
		{"rounds", "99999999999999999999", "--rounds must be from 1 to 200, not 9999"},
		{"rounds", "0x10", `--rounds must be a whole number from 1 to 200, not "0x10"`},
		{"rounds", "1,000", "whole number"},
		{"rounds", "", "whole number"},
		{"players", "11", "--players at count must be from 2 to 10, not 11"},
		{"stack", "5", "leave out --stack"},
	} {
		_, err := countRounds().New(protocol.Config{}, map[string]string{test[0]: test[1]})
		if err == nil || !strings.Contains(err.Error(), test[2]) {
			t.Errorf("--%s %q: got %v", test[0], test[1], err)
		}
	}
}

func TestUnsoundTermsAreRefused(t *testing.T) {
	match, err := countRounds().New(protocol.Config{}, nil)
	if err != nil || string(match.Config.Rules) != `{"rounds":3}` || match.Config.Seats != 4 {
		t.Fatalf("the stored form has changed: %+v, %v", match.Config, err)
	}
	edits := map[string]func(*protocol.Config){
		"version": func(c *protocol.Config) { c.GameVersion++ },
		"seats":   func(c *protocol.Config) { c.Seats = 11 },
		"deck":    func(c *protocol.Config) { c.Cards = 51 },
	}
	for _, rules := range []string{"", "null", "{}", `{"rounds":201}`, `{"rounds":3,"more":1}`, `{"rounds":3.0}`, `{"rounds":1,"rounds":3}`, `{"rounds": 3}`} {
		edits["rules "+rules] = func(c *protocol.Config) { c.Rules = []byte(rules) }
	}
	for name, edit := range edits {
		config := match.Config
		edit(&config)
		if _, err := countRounds().Match(config); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
	if _, err := (game.Registry{countRounds()}).Find(protocol.Config{Game: "bridge"}); !errors.Is(err, game.ErrUnknown) {
		t.Errorf("an unknown game: %v", err)
	}
}

func TestMistakesInDefinitionsAreNamed(t *testing.T) {
	if err := (game.Registry{countRounds(), game.DealDefinition()}).Check(); err != nil {
		t.Error(err)
	}
	for want, edit := range map[string]func(*game.Definition){
		"needs a Name":        func(d *game.Definition) { d.Play = nil },
		"two games":           func(d *game.Definition) { d.Name = game.DealName },
		"both WriteTerms":     func(d *game.Definition) { d.ReadTerms = game.DealDefinition().ReadTerms },
		"small letters":       func(d *game.Definition) { d.Options[0].Name = "--rounds" },
		"two options":         func(d *game.Definition) { d.Options[0].Name = "players" },
		"needs a Max":         func(d *game.Definition) { d.Options[0].Max = 0 },
		"from 2 to 256 seats": func(d *game.Definition) { d.Players.Min = 1 },
		"default number":      func(d *game.Definition) { d.Players = game.Players{Max: 3, Default: 4} },
		"a card named":        func(d *game.Definition) { d.Deck = []view.Card{"a", view.Hidden} },
	} {
		d := countRounds()
		edit(&d)
		if err := (game.Registry{game.DealDefinition(), d}).Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOptionsOfEveryKind(t *testing.T) {
	wild := game.Option{Name: "wild", Switch: true}
	trumps := game.Option{Name: "trumps", Choices: []string{"none", "hearts"}}
	stakes := game.Option{Name: "stakes", Parts: []string{"low", "high"}, Min: 1, Max: 99, Default: 1}
	d := game.Define("kinds", func(_ context.Context, t *protocol.Table) (string, error) {
		return fmt.Sprint(wild.At(t), trumps.At(t), stakes.Part("high").At(t)), nil
	}, wild, trumps, stakes)
	d.Open = true
	if err := (game.Registry{d}).Check(); err != nil {
		t.Fatal(err)
	}
	match, err := d.New(protocol.Config{}, map[string]string{"players": "2", "wild": "true", "trumps": "Hearts", "stakes": "5 / 010"})
	if err != nil || match.Rules != "for 2 players, wild, trumps hearts, stakes 5/10" {
		t.Fatalf("%v, %v", match, err)
	}
	if outcomes, err := protocol.Local(t.Context(), match.Config, protocol.Room{}, match.Play); err != nil || outcomes[1].Result != "1 1 10" {
		t.Errorf("%v, %v", outcomes, err)
	}
	for _, test := range [][3]string{
		{"trumps", "clubs", `--trumps must be one of none, hearts, not "clubs"`},
		{"stakes", "5", "in the form LOW/HIGH"},
		{"stakes", "5/100", "--stakes must be from 1 to 99, not 100"},
		{"stakes", "1/2/3", "whole number"},
		{"stakes-low", "1", "leave out --stakes-low"},
		{"start", "5", "from 2 to the 4 of --players"},
		{"start", "2", "--start is for a hosted table"},
	} {
		if _, err := d.New(protocol.Config{}, map[string]string{test[0]: test[1]}); err == nil || !strings.Contains(err.Error(), test[2]) {
			t.Errorf("--%s %q: got %v", test[0], test[1], err)
		}
	}
	match.Config.Rules = []byte(strings.Replace(string(match.Config.Rules), `"trumps":1`, `"trumps":2`, 1))
	if _, err := d.Match(match.Config); err == nil {
		t.Error("a choice that does not exist was accepted")
	}
	if _, err := countRounds().New(protocol.Config{Open: true}, nil); err == nil {
		t.Error("a game that never calls NextHand was given an open table")
	}
}
