package main

import (
	"cmp"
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
func (p matchFlags) match() (match, error) {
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

// matchOf returns the game that a table's terms describe.
func matchOf(config protocol.Config) (match, error) {
	switch config.Game {
	case holdem.Name:
		rules, err := holdem.Parse(config)
		m, invalid := holdemMatch(config, poker.Rules(rules))
		return m, cmp.Or(err, invalid)
	case draw.Name:
		rules, err := draw.Parse(config)
		m, invalid := drawMatch(config, poker.Rules(rules))
		return m, cmp.Or(err, invalid)
	case gin.Name:
		rules, err := gin.Parse(config)
		m, invalid := ginMatch(config, rules)
		return m, cmp.Or(err, invalid)
	}
	return match{}, fmt.Errorf("it plays %q, and this program has screens only for holdem, draw and gin", config.Game)
}

func holdemMatch(base protocol.Config, rules poker.Rules) (match, error) {
	m, err := newMatch(base, holdem.Rules(rules), holdem.Bot{}, screen.Holdem(rules))
	m.hands = rules.Hands
	return m, err
}

func drawMatch(base protocol.Config, rules poker.Rules) (match, error) {
	m, err := newMatch(base, draw.Rules(rules), draw.Bot{}, screen.Draw(rules))
	m.hands = rules.Hands
	return m, err
}

func ginMatch(base protocol.Config, rules gin.Match) (match, error) {
	return newMatch(base, rules, gin.Bot{}, screen.Gin())
}

func (p matchFlags) pokerMatch(base protocol.Config) (m match, err error) {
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
		return drawMatch(base, rules)
	}
	return holdemMatch(base, rules)
}

func (p matchFlags) ginMatch(base protocol.Config) (match, error) {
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
	return ginMatch(base, gin.Match{Target: gin.UsualTarget, Hands: hands})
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
