package phh

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
)

var errNoFields = errors.New("the hand has none of its fields, such as variant and actions")

// A decoder works on TOML's syntax tree, since only that has a number's digits as written.
type decoder struct {
	parser unstable.Parser
	seen   []string // the known keys of this hand
}

func (d *decoder) decode(s section) (*History, error) {
	h := &History{Number: s.number}
	if len(s.text) > MaxHandSize {
		return h, fmt.Errorf("line %d: the hand is longer than the limit of %d KiB", s.line, MaxHandSize>>10)
	}
	at := func(r unstable.Range, err error) error {
		return fmt.Errorf("line %d: %w", s.line+bytes.Count(s.text[:r.Offset], []byte{'\n'}), err)
	}
	d.parser.Reset(s.text)
	d.seen = d.seen[:0]
	// Tables other than the hand's own are ignored, like any unknown field.
	var foreign []byte
	ownHeader := s.headed
	for d.parser.NextExpression() {
		expression := d.parser.Expression()
		keys := expression.Key()
		keys.Next()
		key, nested := keys.Node(), !keys.IsLast()
		var err error
		switch {
		case expression.Kind != unstable.KeyValue:
			if !ownHeader {
				foreign = append([]byte{'['}, key.Data...)
			}
			ownHeader = false
		case foreign == nil && !nested:
			err = d.field(h, key.Data, expression.Value())
		case string(key.Data) == "actions" && len(d.seen) == 0 && foreign != nil:
			err = fmt.Errorf("these actions are under %.40q: head each hand with its number, as in [1]", append(foreign, ']'))
		}
		if err != nil {
			return h, at(key.Raw, err)
		}
	}
	if err := d.parser.Error(); err != nil {
		where := unstable.Range{Offset: uint32(len(s.text))}
		if syntax, ok := errors.AsType[*unstable.ParserError](err); ok && len(syntax.Highlight) > 0 {
			where = d.parser.Range(syntax.Highlight)
		}
		// The parser would name only the first byte of a character beyond ASCII.
		if r, _ := utf8.DecodeRune(s.text[where.Offset:]); r >= utf8.RuneSelf && r != utf8.RuneError {
			return h, at(where, fmt.Errorf("not valid TOML: the character %#U cannot stand here; type it again in plain ASCII", r))
		}
		return h, at(where, fmt.Errorf("not valid TOML: %.200s", printable(err.Error())))
	}
	if len(d.seen) == 0 {
		return h, at(unstable.Range{}, errNoFields)
	}
	return h, nil
}

func (d *decoder) field(h *History, name []byte, value *unstable.Node) (err error) {
	key := string(name)
	switch key {
	case "variant":
		h.Variant, err = text(value)
	case "hand":
		h.ID = printable(string(value.Data))
	case "actions":
		h.Actions, err = list(value, text)
	case "min_bet", "bring_in", "small_bet", "big_bet":
		sizes := h.sizes()
		field := sizes[slices.IndexFunc(sizes[:], func(s size) bool { return s.key == key })].amount
		*field = new(Amount)
		**field, err = amount(value)
	case "ante_trimming_status":
		if h.TrimAntes = string(value.Data) == "true"; value.Kind != unstable.Bool {
			err = errors.New("write true or false, without quotes")
		}
	default:
		columns := h.columns()
		i := slices.IndexFunc(columns[:], func(c column) bool { return c.key == key })
		if i < 0 {
			return nil
		}
		*columns[i].amounts, err = list(value, amount)
	}
	if slices.Contains(d.seen, key) {
		err = errors.New("it is given twice; if another hand begins here, head each hand with its number, as in [1]")
	}
	if d.seen = append(d.seen, key); err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}

func list[T any](value *unstable.Node, read func(*unstable.Node) (T, error)) ([]T, error) {
	if value.Kind != unstable.Array {
		return nil, errors.New("write a list, in square brackets")
	}
	n := 0
	for items := value.Children(); items.Next(); {
		n++
	}
	all := make([]T, 0, n)
	for items := value.Children(); items.Next(); {
		item, err := read(items.Node())
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}

func text(value *unstable.Node) (string, error) {
	if value.Kind != unstable.String {
		return "", errors.New("write text, in quotes")
	}
	return string(value.Data), nil
}

func amount(value *unstable.Node) (Amount, error) {
	switch {
	case value.Kind != unstable.Integer && value.Kind != unstable.Float:
		return Amount{}, errors.New("write a number, without quotes")
	case bytes.HasSuffix(value.Data, []byte("inf")):
		return Amount{}, errors.New("inf marks an unknown stack or amount, so all-ins and the result cannot be worked out")
	case bytes.ContainsAny(value.Data, "xob"): // TOML's other bases, which Go spells alike
		if n, err := strconv.ParseInt(string(value.Data), 0, 64); err == nil {
			return ParseAmount(strconv.FormatInt(n, 10))
		}
	}
	return ParseAmount(string(value.Data))
}
