package poker

import (
	"context"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// Definition offers the variant as a game. A question of the variant's own should be a
// [view.Offerer], and then needs a bot of its own.
func (v Variant) Definition() game.Definition {
	return game.Definition{
		Name: v.Name, Title: v.Title, Version: v.Version, Bot: Bot{},
		Deck:    view.CardsOf(v.Deck()),
		Players: game.Players{Min: 2, Max: v.MaxSeats, Default: v.UsualSeats},
		Options: []game.Option{
			game.HandsOption(MaxHands),
			{
				Name: "stack", Min: 1, Max: int64(MaxStack), Default: 1000,
				Help: "Chips for each seat. The big blind is about a hundredth of it, and at least 2.",
			},
		},
		WriteTerms: func(base protocol.Config, values game.Values) (protocol.Config, error) {
			rules := Standard(Chips(values["stack"]), int(values["hands"]))
			if rules.Hands == 0 {
				rules.Hands = MaxHands
			}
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
			return &narrator{variant: v, rules: rules}
		},
	}
}
