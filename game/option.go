package game

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/mentalpoker/protocol"
)

// An Option is something that a host may choose, such as --hands. It is a whole number,
// unless it has Switch, Choices or Parts.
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

	// Switch makes it a flag with no value, such as --freezeout. It is 1 if given, and 0 if not.
	Switch bool
	// Choices makes it one of these words. Its value is that word's index.
	Choices []string
	// Parts makes it several numbers with slashes between, such as --blinds 5/10, and
	// names them. Each has the option's range and default. Read one with [Option.Part].
	Parts []string
}

// HandsOption returns the option that limits a match's hands. It is 0 by default,
// for no limit.
func HandsOption(most int) Option {
	return Option{Name: "hands", Min: 1, Max: int64(most), Help: "Stop after this many hands. The default is to play until the match is won."}
}

// startOption returns the option that every [Definition.Open] game has.
func startOption() Option {
	return Option{Name: "start", Min: 2, Max: protocol.MaxSeats, Help: "Begin once this many have sat down. The default is a full table, or when the host says so."}
}

// Values has the value of each of a game's options, by name. A part's name follows its
// option's, as in "blinds-big".
type Values map[string]int64

// Part returns one of the option's Parts, as an option that is a whole number.
func (o Option) Part(name string) Option {
	o.Name, o.Parts = o.Name+"-"+name, nil
	return o
}

// Numbers returns the options that hold this one's value: its parts, or else itself.
func (o Option) Numbers() []Option {
	if o.Parts == nil {
		return []Option{o}
	}
	var parts []Option
	for _, name := range o.Parts {
		parts = append(parts, o.Part(name))
	}
	return parts
}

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
	case o.Switch:
		return "off unless given"
	case o.Choices != nil:
		return fmt.Sprintf("one of %s (default %s)", strings.Join(o.Choices, ", "), o.Choices[o.Default])
	case o.Min == o.Max:
		return fmt.Sprint(o.Min)
	}
	text := fmt.Sprintf("%d to %d", o.Min, o.Max)
	if o.Max >= math.MaxInt32 { // Nobody will reach such a limit, and an error names it.
		text = fmt.Sprint(o.Min, " or more")
	}
	if o.allows(o.Default) {
		text += fmt.Sprintf(" (default %d)", o.Default)
	}
	return text
}

// Placeholder stands for the option's value in a command's help.
func (o Option) Placeholder() string {
	if o.Choices != nil {
		return "WORD"
	}
	return cmp.Or(strings.ToUpper(strings.Join(o.Parts, "/")), "N")
}

// IsDefault reports whether the values leave the option as it is when nobody sets it.
func (o Option) IsDefault(values Values) bool {
	return !slices.ContainsFunc(o.Numbers(), func(number Option) bool {
		value, found := values[number.Name]
		return found && value != o.Default
	})
}

// Words returns the option and its value as they are typed, but for the dashes.
func (o Option) Words(values Values) string {
	if o.Switch {
		return o.Name
	}
	var texts []string
	for _, number := range o.Numbers() {
		value := values[number.Name]
		if o.Choices != nil && o.allows(value) {
			texts = append(texts, o.Choices[value])
		} else {
			texts = append(texts, fmt.Sprint(value))
		}
	}
	return o.Name + " " + strings.Join(texts, "/")
}

func (o Option) allows(value int64) bool {
	switch {
	case o.Switch:
		return value == 0 || value == 1
	case o.Choices != nil:
		return value >= 0 && value < int64(len(o.Choices))
	}
	return value >= o.Min && value <= o.Max
}

// read sets the option's values from what was typed. A switch is "true" or "false".
func (o Option) read(text, game string, values Values) error {
	words := o.Choices
	if o.Switch {
		words = []string{"false", "true"}
	}
	if words != nil {
		i := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, strings.TrimSpace(text)) })
		if i < 0 {
			return fmt.Errorf("--%s must be one of %s, not %.40q", o.Name, strings.Join(words, ", "), text)
		}
		values[o.Name] = int64(i)
		return nil
	}
	numbers := o.Numbers()
	texts := strings.SplitN(text, "/", len(numbers))
	if len(texts) != len(numbers) {
		return fmt.Errorf("--%s must be whole numbers in the form %s, not %.40q", o.Name, o.Placeholder(), text)
	}
	for i, number := range numbers {
		value, err := o.parse(texts[i], game)
		if err != nil {
			return err
		}
		values[number.Name] = value
	}
	return nil
}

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
	var numbers []Option
	for _, o := range options {
		numbers = append(numbers, o.Numbers()...)
	}
	for i, o := range numbers {
		switch {
		case !optionName.MatchString(o.Name):
			return fmt.Errorf("the option %q needs a name of small letters, digits and hyphens", o.Name)
		case slices.ContainsFunc(numbers[:i], func(other Option) bool { return other.Name == o.Name }):
			return fmt.Errorf("two options are named %q", o.Name)
		case o.Switch && o.Default != 0 || o.Choices != nil && !o.allows(o.Default):
			return fmt.Errorf("the option %q cannot have the default %d", o.Name, o.Default)
		case o.Switch || o.Choices != nil:
		case o.Min > o.Max || o.Max == 0 && o.Min == 0:
			return fmt.Errorf("the option %q needs a Max, of at least its Min", o.Name)
		}
	}
	return nil
}
