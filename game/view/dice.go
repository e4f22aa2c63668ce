package view

import (
	"slices"
	"strconv"

	"example.com/mentalpoker/protocol"
)

// Dice returns hidden dice as the participant sees them: in ascending order, and then
// those that are [Hidden]. The pile has the sides of the first.
func (s *Story) Dice(name string, dice []protocol.Die) Pile {
	var values []int
	for _, die := range dice {
		if value := s.Sees.Die(die); value != protocol.Unknown {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	pile := Pile{Name: name, Cards: append(numbers(values), slices.Repeat([]Card{Hidden}, len(dice)-len(values))...)}
	if len(dice) > 0 {
		pile.Sides = dice[0].Sides()
	}
	return pile
}

func numbers(values []int) []Card {
	cards := make([]Card, len(values))
	for i, value := range values {
		cards[i] = Card(strconv.Itoa(value))
	}
	return cards
}

// defaultDice is what the [Default] narrator remembers of the dice.
type defaultDice struct {
	// bySeat is the hidden dice as they lay when there last were any.
	bySeat [][]protocol.Die
	// shown says of each whether it had been shown by then.
	shown map[protocol.Die]bool
	// roll is the latest that was made for all to see.
	roll *protocol.Rolled
}

// anyOld reports whether one of these dice was there at the last look.
func (d *defaultDice) anyOld(bySeat [][]protocol.Die) bool {
	return slices.ContainsFunc(slices.Concat(bySeat...), func(die protocol.Die) bool {
		_, old := d.shown[die]
		return old
	})
}

// look notes where the dice lie, and tells who has shown which.
func (d *defaultDice) look(s *Story, bySeat [][]protocol.Die) {
	shown := map[protocol.Die]bool{}
	for seat, dice := range bySeat {
		var turned []protocol.Die
		for _, die := range dice {
			_, shown[die] = die.Value()
			if shown[die] && !d.shown[die] {
				turned = append(turned, die)
			}
		}
		if len(turned) > 0 {
			s.Tell("%s.", s.Does(seat, "shows "+Spell(s.Dice("", turned).Cards)))
		}
	}
	d.bySeat, d.shown = bySeat, shown
}

// draw adds the dice to a table, with a pile for each of a seat's kinds of die.
func (d *defaultDice) draw(s *Story, table *Table) {
	for seat, dice := range d.bySeat {
		for len(dice) > 0 {
			sides := dice[0].Sides()
			alike := slices.DeleteFunc(slices.Clone(dice), func(die protocol.Die) bool { return die.Sides() != sides })
			dice = slices.DeleteFunc(slices.Clone(dice), func(die protocol.Die) bool { return die.Sides() == sides })
			table.Seats[seat].Piles = append(table.Seats[seat].Piles, s.Dice("dice", alike))
		}
	}
	if d.roll != nil {
		table.Piles = append(table.Piles, Pile{Name: "roll", Cards: numbers(d.roll.Values), Sides: d.roll.Sides})
	}
}
