package gin

import (
	"context"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

const title = "Gin rummy"

// Definition offers a match to [UsualTarget] to a program, with the option "hands".
func Definition() game.Definition {
	return game.Definition{
		Name: Name, Title: title, Version: version, Bot: Bot{},
		Players: game.Players{Min: Seats, Max: Seats},
		Options: []game.Option{game.HandsOption(MaxHands)},
		WriteTerms: func(base protocol.Config, values game.Values) (protocol.Config, error) {
			return Match{Target: UsualTarget, Hands: int(values["hands"])}.Config(base)
		},
		ReadTerms: func(config protocol.Config) (string, error) {
			m, err := Parse(config)
			return m.String(), err
		},
		Play: func(ctx context.Context, t *protocol.Table) (any, error) {
			m, err := Parse(t.Config())
			if err != nil {
				return nil, err
			}
			return m.Play(ctx, t)
		},
		View: func(protocol.Config) view.Narrator { return &narrator{} },
	}
}
