package screen

import (
	"fmt"
	"strconv"
	"strings"

	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/protocol"
)

type betQuestion struct {
	poker.Turn
	// sizing says that an amount is being typed.
	sizing bool
	typed  string
	// folding says that a needless fold has been queried.
	folding bool
}

// longestAmount has room for any stack.
const longestAmount = 18

func (q *betQuestion) raise() string {
	if q.Opening {
		return "bet"
	}
	return "raise to"
}

func (q *betQuestion) prompt(*scene) (question, keys string) {
	if q.sizing {
		question = fmt.Sprintf("%s (%d to %d): %s█", bold(strings.ToUpper(q.raise()[:1])+q.raise()[1:]), q.MinRaise, q.MaxRaise, q.typed)
		enter := "confirm"
		if q.typed == "" {
			enter = fmt.Sprint(q.raise(), " ", q.MinRaise)
		} else if q.typed == fmt.Sprint(q.MaxRaise) {
			enter = "go all-in"
		}
		return question, hints("0-9", "type", "↑↓", "adjust", "Enter", enter, "Esc", "back")
	}
	question, call := "There is nothing to call.", "check"
	if q.Call > 0 {
		question, call = fmt.Sprintf("It is %d to call.", q.Call), fmt.Sprint("call ", q.Call)
	}
	if q.Call == q.State.Seats[q.State.Turn].Stack {
		call += ", all-in"
	}
	keys = hints("f", "fold", "c", call)
	if q.CanRaise() && q.Opening {
		keys += "  " + hints("b", "bet", "a", "all-in")
	} else if q.CanRaise() {
		keys += "  " + hints("r", "raise", "a", "all-in")
	}
	return bold("Your turn.") + " " + question, keys
}

func (q *betQuestion) press(key string) (protocol.Move, string) {
	if q.sizing {
		return q.size(key)
	}
	queried, digit := q.folding, len(key) == 1 && key >= "0" && key <= "9"
	switch q.folding = false; {
	case key == "f" && q.Call == 0 && !queried:
		q.folding = true
		return nil, "Checking is free. Press f again to fold anyway."
	case key == "f":
		return poker.Action{Verb: poker.Fold}.Move(), ""
	case key == "c":
		return poker.Action{Verb: poker.Call}.Move(), ""
	case key != "r" && key != "b" && key != "a" && !digit:
		return nil, wrongKey(key)
	case !q.CanRaise():
		return nil, "You can only call or fold."
	}
	if q.sizing, q.typed = true, ""; digit {
		q.typed = key
	} else if key == "a" {
		q.typed = fmt.Sprint(q.MaxRaise)
	}
	return nil, ""
}

func (q *betQuestion) size(key string) (protocol.Move, string) {
	amount, err := q.amount()
	switch key {
	case "enter":
		if problem := q.judge(amount, err); problem != "" {
			q.typed = ""
			return nil, problem
		}
		return poker.Action{Verb: poker.Raise, To: amount}.Move(), ""
	case "esc":
		q.sizing = false
	case "backspace":
		q.typed = q.typed[:max(0, len(q.typed)-1)]
	case "up":
		q.typed = fmt.Sprint(min(max(amount+q.State.BigBlind, q.MinRaise), q.MaxRaise))
	case "down":
		q.typed = fmt.Sprint(min(max(amount-q.State.BigBlind, q.MinRaise), q.MaxRaise))
	default:
		// Letters are kept too: dropping the O of "1O0" would bet 10.
		if len([]rune(key)) == 1 && len(q.typed) < longestAmount {
			if len(key) > 1 {
				key = "?"
			}
			q.typed += key
		}
	}
	return nil, ""
}

func (q *betQuestion) amount() (poker.Chips, error) {
	if q.typed == "" {
		return q.MinRaise, nil
	}
	amount, err := strconv.ParseUint(q.typed, 10, 63)
	return poker.Chips(amount), err
}

func (q *betQuestion) judge(amount poker.Chips, unreadable error) string {
	switch {
	case unreadable != nil:
		return fmt.Sprintf("%q is not a number of chips. Type it again.", q.typed)
	case q.Allow(poker.Action{Verb: poker.Raise, To: amount}) == nil:
		return ""
	case amount > q.MaxRaise:
		return fmt.Sprintf("%d is too much: all-in is %d. Type it again.", amount, q.MaxRaise)
	}
	return fmt.Sprintf("%d is too little: the least is %d. Type it again.", amount, q.MinRaise)
}
