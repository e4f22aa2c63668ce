package main

import (
	"errors"
	"fmt"

	"example.com/mentalpoker/cmd/mentalpoker/internal/screen"
	"example.com/mentalpoker/game/draw"
	"example.com/mentalpoker/game/gin"
	"example.com/mentalpoker/game/holdem"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/group/catalog"
	"example.com/mentalpoker/protocol"
)

const (
	holdemSeats, drawSeats = 6, 4
	usualStack             = 1000
)

// match turns the flags into a game.
func (p playCommand) match() (match, error) {
	g, err := catalog.Lookup(p.Group)
	if err != nil {
		return match{}, fmt.Errorf("--group: %w", err)
	}
	base := protocol.Config{Group: g}
	if p.Game == gin.Name {
		return p.ginMatch(base)
	}
	return p.pokerMatch(base)
}

func (p playCommand) pokerMatch(base protocol.Config) (m match, err error) {
	usualSeats, maxSeats := holdemSeats, holdem.MaxSeats
	if p.Game == draw.Name {
		usualSeats, maxSeats = drawSeats, draw.MaxSeats
	}
	if base.Seats, err = within("--players at "+p.Game, p.Players, usualSeats, 2, maxSeats); err != nil {
		return m, err
	}
	hands, err := within("--hands", p.Hands, poker.MaxHands, 1, poker.MaxHands)
	if err != nil {
		return m, err
	}
	stack, err := within("--stack", p.Stack, usualStack, 1, int64(poker.MaxStack))
	if err != nil {
		return m, err
	}
	rules := poker.Standard(poker.Chips(stack), hands)
	if p.Game == draw.Name {
		return newMatch(base, draw.Rules(rules), draw.Bot{}, screen.Draw(rules))
	}
	return newMatch(base, holdem.Rules(rules), holdem.Bot{}, screen.Holdem(rules))
}

func (p playCommand) ginMatch(base protocol.Config) (match, error) {
	if base.Seats = gin.Seats; p.Players != nil && *p.Players != gin.Seats {
		return match{}, errors.New("gin rummy is for 2 players: leave out --players")
	}
	if p.Stack != nil {
		return match{}, errors.New("gin rummy has no chips: leave out --stack")
	}
	hands, err := within("--hands", p.Hands, 0, 1, gin.MaxHands)
	if err != nil {
		return match{}, err
	}
	return newMatch(base, gin.Match{Target: gin.UsualTarget, Hands: hands}, gin.Bot{}, screen.Gin())
}

// within returns a flag's value, or the fallback if it was not given.
func within[N int | int64](flag string, value *N, fallback, least, most N) (N, error) {
	if value == nil {
		return fallback, nil
	}
	if *value < least || *value > most {
		return 0, fmt.Errorf("%s must be from %d to %d, not %d", flag, least, most, *value)
	}
	return *value, nil
}

// busts reports whether an event leaves a seat with no chips.
func busts(event protocol.Event, seat int) bool {
	result, ok := event.(poker.Result)
	return ok && result.Stacks[seat] == 0
}
