// Package gin is gin rummy for two.
//
// The rules need no cryptography: a [Round] is the order of play, [Arrange] and
// [Defend] find melds and layoffs, [Settle] scores a hand, and a [Standing] keeps
// the match. [Match.Play] runs them on a table, where it asks each seat a [Turn].
// [Bot] is a player. See docs/gin.md for the rules that were chosen.
package gin

import (
	"fmt"
	"math"

	"example.com/mentalpoker/internal/terms"
	"example.com/mentalpoker/protocol"
)

// Name is [protocol.Config.Game] at a table that plays a [Match].
const Name = "gin"

// version must change with anything that makes an old log read differently.
const version = 1

const (
	// UsualTarget is the score to which a match is usually played.
	UsualTarget = 100
	// MaxHands is the largest limit on hands.
	MaxHands = math.MaxInt32
)

// A Match is the rules that a table agrees on.
type Match struct {
	// Target is the score that wins.
	Target int
	// Hands, unless it is 0, ends the match after that many, drawn ones included.
	Hands int
}

// matchRules is a Match in [protocol.Config.Rules].
type matchRules struct {
	Target uint16
	Hands  uint32
}

// Config returns base with the game's name and rules, if they fit its seats and cards.
func (m Match) Config(base protocol.Config) (protocol.Config, error) {
	config, err := terms.Write(base, Name, version, matchRules{uint16(m.Target), uint32(m.Hands)})
	if err != nil {
		return config, err
	}
	return config, m.check(config)
}

// Parse returns the Match that a table's terms describe.
func Parse(config protocol.Config) (Match, error) {
	rules, err := terms.Read[matchRules](config, Name, version)
	if err != nil {
		return Match{}, err
	}
	m := Match{int(rules.Target), int(rules.Hands)}
	return m, m.check(config)
}

func (m Match) check(config protocol.Config) error {
	switch {
	case config.Seats != Seats:
		return fmt.Errorf("gin rummy is for %d seats, not %d", Seats, config.Seats)
	case config.Cards != deckSize:
		return fmt.Errorf("gin rummy needs a deck of %d, not %d", deckSize, config.Cards)
	case m.Target < 1 || m.Target > math.MaxUint16:
		return fmt.Errorf("the target is from 1 to %d points, not %d", math.MaxUint16, m.Target)
	case m.Hands < 0 || m.Hands > MaxHands:
		return fmt.Errorf("the number of hands is from 1 to %d, or 0 for no limit, not %d", MaxHands, m.Hands)
	}
	return nil
}

// String words the rules.
func (m Match) String() string {
	if m.Hands == 0 {
		return fmt.Sprintf("a match to %d", m.Target)
	}
	return fmt.Sprintf("a match to %d that stops after hand %d", m.Target, m.Hands)
}

// Over reports whether the match has been played to its end.
func (m Match) Over(s Standing) bool {
	return max(s.Totals[0], s.Totals[1]) >= m.Target || m.Hands > 0 && s.Played >= m.Hands
}

// A Standing is the state of a match between hands. The zero value is its start.
type Standing struct {
	// Played counts the hands.
	Played int
	// Lead is the seat that plays first in the next hand. The other deals.
	Lead   int
	Totals [Seats]int
}

// After returns the standing after one more hand. The deal alternates, but stays
// where it is after a hand that nobody won.
func (s Standing) After(score Score) Standing {
	if s.Played++; score.Winner != Nobody {
		s.Totals[score.Winner] += score.Points
		s.Lead = Other(s.Lead)
	}
	return s
}

// Leader returns the seat that is ahead, or Nobody.
func (s Standing) Leader() int {
	for seat, total := range s.Totals {
		if total > s.Totals[Other(seat)] {
			return seat
		}
	}
	return Nobody
}
