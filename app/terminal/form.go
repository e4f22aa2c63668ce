package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"example.com/mentalpoker/game/view"
)

// A form is an open question, with as much of its answer as has been entered.
type form struct {
	*painter
	question view.Question
	// keys has the keys of each option. It is nil if the options are in a menu,
	// where selected is the one under the cursor.
	keys     [][]string
	selected int

	// picker is set if the question has cards, and typing while a number is being typed.
	picker *picker
	typing *typing
	// queried is an option with a caution that has been chosen once, and needs a second press.
	queried string
}

// hintRoom is the width that the footer has for a question's keys.
const hintRoom = fullWidth - len("   [q] leave ")

func newForm(v view.View, p *painter) *form {
	f := &form{painter: p, question: *v.Question}
	if len(f.question.Cards) > 0 {
		f.picker = newPicker(f.question, cardsOf(v.Seats[v.Seat].Piles))
	}
	f.keys = assignKeys(f.question.Options)
	madeUp := slices.ContainsFunc(f.question.Options, func(o view.Option) bool { return len(o.Keys) == 0 })
	if len(f.keys) > 1 && madeUp && ansi.StringWidth(f.keyHints()) > hintRoom {
		f.keys = nil
	}
	return f
}

// assignKeys gives each option its own keys, or else the first letter or digit of its name.
// It returns nil if two options would then share a key, or one has a label that its
// initial would not fit.
func assignKeys(options []view.Option) [][]string {
	keys, taken := make([][]string, len(options)), []string{"q", "tab", "/"}
	// Digits also begin an amount, and mark cards.
	digitsFree := !slices.ContainsFunc(options, func(o view.Option) bool { return o.Amount != nil || o.Pick != nil })
	for i, option := range options {
		initial := strings.ToLower(string([]rune(option.Name + " ")[0]))
		switch {
		case len(option.Keys) > 0:
			keys[i] = option.Keys
		case len(options) == 1:
			keys[i] = []string{"enter"}
		case option.Label == "" && (initial >= "a" && initial <= "z" || digitsFree && isDigit(option.Name)):
			keys[i] = []string{initial}
		default:
			return nil
		}
		if slices.ContainsFunc(keys[i], func(key string) bool { return slices.Contains(taken, key) }) {
			return nil
		}
		taken = append(taken, keys[i]...)
	}
	return keys
}

func isDigit(text string) bool { return len(text) == 1 && text >= "0" && text <= "9" }

func label(option view.Option) string { return cmp.Or(option.Label, option.Name) }

func keyName(key string) string {
	if len(key) > 1 {
		return capital(view.Clean(key))
	}
	return view.Clean(key)
}

func (f *form) marksInHand() marks {
	if f == nil || f.picker == nil || !f.picker.inHand {
		return marks{}
	}
	return f.picker.marks()
}

// prompt returns the three lines of the footer: the question, the menu if there is
// one, and the keys.
func (f *form) prompt() (question, menu, keys string) {
	if f.typing != nil {
		question, keys = f.typing.prompt(f.painter)
		return question, "", keys
	}
	prompt := f.question.Prompt
	if f.picker != nil {
		prompt = cmp.Or(f.picker.note(), prompt)
	}
	question = bold(f.text(f.question.Title)) + " " + f.text(prompt)
	if f.keys != nil || len(f.question.Options) == 0 {
		return question, "", f.keyHints()
	}
	keys = hints("←→", "choose", "Enter", f.describe(f.question.Options[f.selected]))
	if f.picker != nil {
		keys = f.picker.hints() + "  " + hints("↑↓", "option", "Enter", "confirm")
	}
	return question, f.menu(), keys
}

func (f *form) keyHints() string {
	var pairs []string
	for i, option := range f.question.Options {
		if option.Pick != nil && f.picker != nil && f.picker.refusal(option) != "" {
			continue
		}
		pairs = append(pairs, keyName(f.keys[i][0]), f.describe(option))
		for _, preset := range presets(option) {
			if preset.Key != "" {
				pairs = append(pairs, keyName(preset.Key), f.text(preset.Name))
			}
		}
	}
	if f.picker != nil {
		return f.picker.hints() + "  " + hints(pairs...)
	}
	return hints(pairs...)
}

func presets(option view.Option) []view.Preset {
	if option.Amount == nil {
		return nil
	}
	return option.Amount.Presets
}

// describe says what an option would do now, with the cards that it would take.
func (f *form) describe(option view.Option) string {
	text := f.text(label(option))
	if option.Pick == nil || f.picker == nil {
		return text
	}
	_, cards := f.picker.picked(option)
	switch {
	case len(cards) < option.Pick.Min:
		return text + " " + view.Count(option.Pick.Min, "card")
	case len(cards) == 0:
		return cmp.Or(f.text(option.Pick.None), text+" none")
	case f.picker.single && option.Name != f.question.Options[0].Name:
		return text // the first option has named the card
	case len(cards) > largeHand:
		return text + " " + view.Count(len(cards), "card")
	}
	return text + " " + f.inline(cards)
}

// menu lists as many options as fit around the selected one.
func (f *form) menu() string {
	options := f.question.Options
	count := faint(fmt.Sprintf("%d of %d ", f.selected+1, len(options)))
	entry := func(i int) string { return "  " + f.text(label(options[i])) + " " }
	line := " " + warning("▶") + bold(f.text(label(options[f.selected]))) + " "
	for i := f.selected - 1; i >= 0 && ansi.StringWidth(entry(i)+line) < fullWidth*2/3; i-- {
		line = entry(i) + line
	}
	for i := f.selected + 1; i < len(options) && ansi.StringWidth(line) < fullWidth; i++ {
		line += entry(i)
	}
	return count + line
}

// press takes a key. It returns the answer once there is one that the question
// accepts, or else perhaps something to tell the user.
func (f *form) press(key string) (answer *view.Answer, problem string) {
	if f.typing != nil {
		return f.pressWhileTyping(key)
	}
	queried := f.queried
	f.queried = ""
	if f.picker != nil && f.picker.press(key) || f.moveInMenu(key) {
		return nil, ""
	}
	for i, option := range f.question.Options {
		chosen := f.keys == nil && i == f.selected && key == "enter" || f.keys != nil && slices.Contains(f.keys[i], key)
		if !chosen {
			continue
		}
		if option.Caution != "" && queried != option.Name {
			f.queried = option.Name
			return nil, fmt.Sprintf("%s Press %s again to %s anyway.", option.Caution, keyName(key), label(option))
		}
		return f.choose(option)
	}
	if f.beginAmount(key) {
		return nil, ""
	}
	if key == "space" {
		return nil, "" // it was meant to hurry the others
	}
	return nil, "Press one of the keys below."
}

func (f *form) moveInMenu(key string) bool {
	step := map[string]int{"left": -1, "up": -1, "right": 1, "down": 1}[key]
	count := len(f.question.Options)
	if f.keys != nil || step == 0 || count == 0 {
		return false
	}
	f.selected = (f.selected + step + count) % count
	return true
}

// beginAmount starts to type an amount, if the key is a digit or that of a preset.
func (f *form) beginAmount(key string) bool {
	for _, option := range f.question.Options {
		if option.Amount != nil && isDigit(key) {
			f.typing = &typing{option: option, typed: key}
			return true
		}
		for _, preset := range presets(option) {
			if preset.Key == key {
				f.typing = &typing{option: option, typed: fmt.Sprint(preset.Amount)}
				return true
			}
		}
	}
	return false
}

func (f *form) choose(option view.Option) (*view.Answer, string) {
	if option.Pick != nil && f.picker != nil {
		if refusal := f.picker.refusal(option); refusal != "" {
			return nil, refusal
		}
	}
	if option.Amount != nil || option.Numbers {
		f.typing = &typing{option: option}
		return nil, ""
	}
	return f.submit(option, view.Answer{})
}

func (f *form) pressWhileTyping(key string) (*view.Answer, string) {
	switch key {
	case "esc":
		f.typing = nil
	case "enter":
		entered, problem := f.typing.read()
		var answer *view.Answer
		if problem == "" {
			answer, problem = f.submit(f.typing.option, entered)
		}
		if answer == nil {
			f.typing.typed = ""
			return nil, problem + " Type it again."
		}
		return answer, ""
	default:
		f.typing.edit(key)
	}
	return nil, ""
}

// submit completes an answer with its option and cards, and checks it.
func (f *form) submit(option view.Option, answer view.Answer) (*view.Answer, string) {
	answer.Choose = option.Name
	if option.Pick != nil && f.picker != nil {
		answer.Cards, _ = f.picker.picked(option)
	}
	if _, err := f.question.Check(answer); err != nil {
		return nil, sentence(err.Error())
	}
	return &answer, ""
}
