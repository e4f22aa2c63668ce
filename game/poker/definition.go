package poker

import (
	"context"
	"fmt"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// Definition offers the variant as a game. A question of the variant's own should be a
// [view.Offerer], and then needs a bot of its own.
func (v Variant) Definition() game.Definition {
	return game.Definition{
		Name: v.Name, Title: v.Title, Version: v.Version, Bot: Bot{}, Open: true,
		StandIn: protocol.PlayerFunc(func(_ context.Context, sees protocol.View, question protocol.Question) (protocol.Move, error) {
			return Passive(sees, question), nil
		}),
		Deck:    view.CardsOf(v.Deck()),
		Players: game.Players{Min: 2, Max: v.MaxSeats, Default: v.UsualSeats},
		Options: []game.Option{
			game.HandsOption(MaxHands),
			{
				Name: "stack", Min: 1, Max: int64(MaxStack), Default: 1000,
				Help: "Chips for each seat. A rebuy fills a stack up to this.",
			},
			{
				Name: "blinds", Parts: []string{"small", "big"}, Min: 1, Max: int64(MaxStack),
				Help: "The blinds, as in 5/10. By default the big one is about a hundredth of the stack, and at least 2.",
			},
			{Name: "ante", Max: int64(MaxStack), Help: "Chips that every seat puts in before each hand."},
			{Name: "rise-every", Min: 1, Max: MaxHands, Help: "Double the blinds and the ante after each so many hands."},
			{Name: "freezeout", Switch: true, Help: "Allow no rebuys and no late entry, and charge for blinds missed in a break."},
		},
		WriteTerms: func(base protocol.Config, values game.Values) (protocol.Config, error) {
			rules := Standard(Chips(values["stack"]), int(values["hands"]))
			if rules.Hands == 0 {
				rules.Hands = MaxHands
			}
			if values["blinds-big"] != 0 {
				rules.SmallBlind, rules.BigBlind = Chips(values["blinds-small"]), Chips(values["blinds-big"])
			}
			if rules.SmallBlind > rules.BigBlind {
				return base, fmt.Errorf("--blinds has the small blind first, as in %d/%d", rules.BigBlind, rules.SmallBlind)
			}
			rules.Ante, rules.RiseEvery = Chips(values["ante"]), int(values["rise-every"])
			rules.Start, rules.Freezeout = int(values["start"]), values["freezeout"] == 1
			return v.Config(rules, base)
		},
		ReadTerms: func(config protocol.Config) (string, error) {
			rules, err := v.Parse(config)
			if rules.Hands == MaxHands {
				return v.describe(rules), err
			}
			return v.describe(rules) + ", for at most " + view.Count(rules.Hands, "hand"), err
		},
		Play: func(ctx context.Context, t *protocol.Table) (any, error) {
			rules, err := v.Parse(t.Config())
			if err != nil {
				return nil, err
			}
			return v.Play(ctx, t, rules)
		},
		View: func(config protocol.Config) view.Narrator {
			rules, _ := v.Parse(config) // ReadTerms has accepted them
			hands := &narrator{variant: v, rules: rules}
			if config.Open {
				return &nightNarrator{narrator: hands}
			}
			return matchNarrator{hands}
		},
	}
}
