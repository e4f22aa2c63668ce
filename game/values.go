package game

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/mentalpoker/protocol"
)

// Values reads the options that a user gave, by name and as typed, and fills in
// the others. The number of players is among them.
func (d Definition) Values(given map[string]string) (Values, error) {
	values, options := Values{}, d.AllOptions()
	for _, o := range options {
		for _, number := range o.Numbers() {
			values[number.Name] = o.Default
		}
		if text, found := given[o.Name]; found {
			if err := o.read(text, d.Name, values); err != nil {
				return nil, err
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.ContainsFunc(options, func(o Option) bool { return o.Name == name }) {
			return nil, fmt.Errorf("%s has no such option: leave out --%s", d.Name, name)
		}
	}
	if d.Open && values["start"] > values["players"] {
		return nil, fmt.Errorf("--start must be from 2 to the %d of --players, not %d", values["players"], values["start"])
	}
	return values, nil
}

func (d Definition) deckSize() int { return cmp.Or(len(d.Deck), len(Standard())) }

// writeOptions keeps the options in the terms as a JSON object, whose keys are
// sorted. A game with no options has no rules there, so its tables are the same as
// those of a program that runs its function without a definition.
func (d Definition) writeOptions(base protocol.Config, values Values) (protocol.Config, error) {
	base.Game, base.GameVersion, base.Cards, base.Rules = d.Name, d.Version, d.deckSize(), nil
	if len(values) > 0 {
		base.Rules, _ = json.Marshal(values) // a map of numbers always encodes
	}
	return base.Complete()
}

// readOptions accepts only terms that writeOptions could have written.
func (d Definition) readOptions(config protocol.Config) (string, error) {
	players := d.AllOptions()[0]
	switch {
	case config.Game != d.Name || config.GameVersion != d.Version:
		return "", fmt.Errorf("the table plays %q version %d, not %q version %d", config.Game, config.GameVersion, d.Name, d.Version)
	case !players.allows(int64(config.Seats)):
		return "", fmt.Errorf("%s is for %d to %d players, not %d", d.Name, players.Min, players.Max, config.Seats)
	case config.Cards != d.deckSize():
		return "", fmt.Errorf("%s needs a deck of %d, not %d", d.Name, d.deckSize(), config.Cards)
	}
	var found Values
	_ = json.Unmarshal(config.Rules, &found) // malformed rules fail the comparison below
	values, words := Values{}, []string{fmt.Sprintf("for %d players", config.Seats)}
	var numbers []Option
	for _, o := range d.AllOptions()[1:] {
		numbers = append(numbers, o.Numbers()...)
		// A default that is off, or that stands for "none", is not worth a word.
		if !o.IsDefault(found) || !o.Switch && o.allows(o.Default) {
			words = append(words, o.Words(found))
		}
	}
	for _, o := range numbers {
		values[o.Name] = found[o.Name]
	}
	again, err := d.writeOptions(config, values)
	if err != nil {
		return "", err
	}
	if !bytes.Equal(again.Rules, config.Rules) {
		return "", fmt.Errorf("the table's rules are not the options that %s has in this program", d.Name)
	}
	for _, o := range numbers {
		if value := values[o.Name]; value != o.Default && !o.allows(value) {
			return "", fmt.Errorf("the table's %s is %d, and must be from %d to %d", o.Name, value, o.Min, max(o.Max, int64(len(o.Choices))-1, 1))
		}
	}
	return strings.Join(words, ", "), nil
}
