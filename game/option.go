package game

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/mentalpoker/protocol"
)

// An Option is a whole number that a host may choose, such as --hands.
type Option struct {
	// Name is the flag, without its dashes: small letters, digits and hyphens.
	Name string
	// Help is a sentence for the command's help.
	Help string
	// Min and Max bound what a host may choose.
	Min, Max int64
	// Default is the value if the host chooses none. It may lie outside the range,
	// for example as 0 for "no limit"; Help should then say what that means.
	Default int64
}

// HandsOption returns the option that limits a match's hands. It is 0 by default,
// for no limit.
func HandsOption(most int) Option {
	return Option{Name: "hands", Min: 1, Max: int64(most), Help: "Stop after this many hands. The default is to play until the match is won."}
}

// Values has the value of each of a game's options, by name.
type Values map[string]int64

// At returns the option's value at a table of a game that has it, unless that game
// writes its own terms.
func (o Option) At(t *protocol.Table) int {
	var values Values
	err := json.Unmarshal(t.Config().Rules, &values)
	value, found := values[o.Name]
	if err != nil || !found {
		// The function is running outside its definition, as in a test.
		return int(o.Default)
	}
	return int(value)
}

// Range words the values that the option takes, as in "2 to 10 (default 6)".
func (o Option) Range() string {
	switch {
	case o.Min == o.Max:
		return fmt.Sprint(o.Min)
	case o.allows(o.Default):
		return fmt.Sprintf("%d to %d (default %d)", o.Min, o.Max, o.Default)
	}
	return fmt.Sprintf("%d to %d", o.Min, o.Max)
}

func (o Option) allows(value int64) bool { return value >= o.Min && value <= o.Max }

// parse reads a value as it was typed. It is decimal even with a leading zero.
func (o Option) parse(text, game string) (int64, error) {
	text = strings.TrimSpace(text)
	value, err := strconv.ParseInt(text, 10, 64)
	flag := "--" + o.Name
	if o.Name == "players" {
		flag += " at " + game
	}
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		return 0, fmt.Errorf("%s must be a whole number from %d to %d, not %.40q", flag, o.Min, o.Max, text)
	case err == nil && o.allows(value):
		return value, nil
	case o.Min == o.Max:
		return 0, fmt.Errorf("%s can only be %d: leave out --%s", flag, o.Min, o.Name)
	}
	return 0, fmt.Errorf("%s must be from %d to %d, not %.40s", flag, o.Min, o.Max, text)
}

var optionName = regexp.MustCompile(`^[a-z][a-z0-9-]*$`)

func checkOptions(options []Option) error {
	for i, o := range options {
		switch {
		case !optionName.MatchString(o.Name):
			return fmt.Errorf("the option %q needs a name of small letters, digits and hyphens", o.Name)
		case slices.ContainsFunc(options[:i], func(other Option) bool { return other.Name == o.Name }):
			return fmt.Errorf("two options are named %q", o.Name)
		case o.Min > o.Max || o.Max == 0 && o.Min == 0:
			return fmt.Errorf("the option %q needs a Max, of at least its Min", o.Name)
		}
	}
	return nil
}

// Values reads the options that a user gave, by name and as typed, and fills in
// the others. The number of players is among them.
func (d Definition) Values(given map[string]string) (Values, error) {
	values := Values{}
	for _, o := range d.AllOptions() {
		values[o.Name] = o.Default
		text, found := given[o.Name]
		if !found {
			continue
		}
		value, err := o.parse(text, d.Name)
		if err != nil {
			return nil, err
		}
		values[o.Name] = value
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, known := values[name]; !known {
			return nil, fmt.Errorf("%s has no such option: leave out --%s", d.Name, name)
		}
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
	for _, o := range d.Options {
		values[o.Name] = found[o.Name]
		words = append(words, fmt.Sprint(o.Name, " ", found[o.Name]))
	}
	again, err := d.writeOptions(config, values)
	if err != nil {
		return "", err
	}
	if !bytes.Equal(again.Rules, config.Rules) {
		return "", fmt.Errorf("the table's rules are not the options that %s has in this program", d.Name)
	}
	for _, o := range d.Options {
		if value := values[o.Name]; value != o.Default && !o.allows(value) {
			return "", fmt.Errorf("the table's %s is %d, and must be from %d to %d", o.Name, value, o.Min, o.Max)
		}
	}
	return strings.Join(words, ", "), nil
}
