package terminal

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"example.com/mentalpoker/game/view"
)

// The most that can be typed: room for any amount, and for a move on one line.
const longestAmount, longestMove = 18, 50

// A typing is the amount, or the numbers, being typed for an option.
type typing struct {
	option view.Option
	typed  string
}

func (t *typing) prompt(p *painter) (question, keys string) {
	amount := t.option.Amount
	if amount == nil {
		return bold("Numbers") + ", with spaces: " + t.typed + "█", hints("0-9", "type", "Enter", "confirm", "Esc", "back")
	}
	verb := cmp.Or(amount.Label, label(t.option))
	enter := "confirm"
	if t.typed == "" {
		enter = fmt.Sprint(verb, " ", amount.Min)
	}
	for _, preset := range amount.Presets {
		if t.typed == fmt.Sprint(preset.Amount) && preset.Key != "" {
			enter = "go " + preset.Name
		}
	}
	if amount.Min == amount.Max && t.typed == "" {
		return bold(fmt.Sprintf("%s %d?", p.text(capital(verb)), amount.Min)), hints("Enter", p.text(enter), "Esc", "back")
	}
	question = fmt.Sprintf("%s (%d to %d): %s█", bold(p.text(capital(verb))), amount.Min, amount.Max, t.typed)
	return question, hints("0-9", "type", "↑↓", "adjust", "Enter", p.text(enter), "Esc", "back")
}

func (t *typing) edit(key string) {
	longest := longestAmount
	if t.option.Amount == nil {
		longest, key = longestMove, strings.Replace(key, "space", " ", 1)
	}
	switch {
	case key == "backspace":
		t.typed = t.typed[:max(0, len(t.typed)-1)]
	case key == "up":
		t.adjust(1)
	case key == "down":
		t.adjust(-1)
	case len(t.typed) >= longest:
	case len(key) == 1:
		// Letters are kept too: dropping the O of "1O0" would bet 10.
		t.typed += key
	case len([]rune(key)) == 1:
		t.typed += "?"
	}
}

// adjust changes the amount by some steps, within its range.
func (t *typing) adjust(steps int64) {
	if amount := t.option.Amount; amount != nil {
		value, _ := t.amount() // an unreadable one starts again from the least
		t.typed = fmt.Sprint(min(max(value+steps*max(amount.Step, 1), amount.Min), amount.Max))
	}
}

func (t *typing) amount() (int64, error) {
	if t.typed == "" {
		return t.option.Amount.Min, nil
	}
	return strconv.ParseInt(t.typed, 10, 64)
}

// read returns what has been typed as part of an answer, or says why it cannot be read.
func (t *typing) read() (answer view.Answer, problem string) {
	if t.option.Amount != nil {
		amount, err := t.amount()
		if err != nil {
			return answer, fmt.Sprintf("%q is not a number.", t.typed)
		}
		return view.Answer{Amount: &amount}, ""
	}
	for word := range strings.FieldsSeq(t.typed) {
		number, err := strconv.Atoi(word)
		if err != nil {
			return answer, fmt.Sprintf("%q is not a number.", word)
		}
		answer.Numbers = append(answer.Numbers, number)
	}
	return answer, ""
}
