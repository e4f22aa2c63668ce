package phh

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"

	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of a file, whose text is held whole so that its hands can be sorted.
// Sizes are in bytes of UTF-8.
const (
	MaxFileSize = 50 << 20
	MaxHandSize = 256 << 10 // its syntax tree can be a hundred times as large
	MaxHands    = 250_000
)

// ErrTooLarge reports a file past MaxFileSize or MaxHands.
var ErrTooLarge = fmt.Errorf("a file may have at most %d MiB and %d hands: split it", MaxFileSize>>20, MaxHands)

// Parse reads a .phh or a .phhs file, in UTF-8 or, with a byte-order mark, UTF-16.
//
// The hands come in the order of their headers. One that cannot be read comes with
// an error and its Number, and does not stop the rest. Parse itself fails only if
// the file cannot be read, is too large, is not text, or has no hand.
func Parse(file io.Reader) (iter.Seq2[*History, error], error) {
	decoded := transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	text, err := io.ReadAll(io.LimitReader(decoded, MaxFileSize+1))
	switch {
	case err != nil:
		return nil, err
	case len(text) > MaxFileSize:
		return nil, ErrTooLarge
	case bytes.IndexByte(text, 0) >= 0:
		return nil, errors.New("it is not text: a hand history is a TOML file, saved as UTF-8")
	}
	sections, err := split(plainSpaces(text))
	if err != nil {
		return nil, err
	}
	return func(yield func(*History, error) bool) {
		var d decoder
		for _, s := range sections {
			if !yield(d.decode(s)) {
				return
			}
		}
	}, nil
}

// plainSpaces turns the non-breaking spaces that web pages and word processors leave into
// ordinary ones, since TOML allows them only within a string.
func plainSpaces(text []byte) []byte {
	for _, space := range [][]byte{[]byte("\u00a0"), []byte("\u2007"), []byte("\u202f")} {
		if bytes.Contains(text, space) {
			text = bytes.ReplaceAll(text, space, []byte{' '})
		}
	}
	return text
}

// A section is the text of one hand, with its header if it has one.
type section struct {
	text         []byte
	number, line int
	headed       bool
}

func split(text []byte) ([]section, error) {
	var sections []section
	var sp splitter
	for line := 1; len(text) > 0; {
		s := section{text: text[:sp.sectionEnd(text)], line: line}
		text, line = text[len(s.text):], line+bytes.Count(s.text, []byte{'\n'})
		if s.number, s.headed = headerNumber(s.text); !s.headed {
			// What precedes the first header is a hand only if it looks like one.
			if _, err := new(decoder).decode(s); errors.Is(err, errNoFields) {
				continue
			}
			if len(text) == 0 {
				s.number = 1
			}
		}
		if sections = append(sections, s); len(sections) > MaxHands {
			return nil, ErrTooLarge
		}
	}
	if len(sections) == 0 {
		return nil, errors.New("it holds no hand: a hand history has fields such as variant, starting_stacks and actions")
	}
	slices.SortStableFunc(sections, func(a, b section) int { return cmp.Compare(a.number, b.number) })
	return sections, nil
}

// A splitter finds headers. Only the parser can tell one from a line of a string or
// an array. Once the parser has failed, whatever looks like a header is taken for
// one, since to try it again from each would take quadratic time.
type splitter struct {
	parser unstable.Parser
	failed bool
}

// headerNumber returns the number of the header with which the text begins, such as [7] or [ "7" ].
func headerNumber(text []byte) (n int, ok bool) {
	const blanks, mostDigits = " \t", 9
	rest, opened := bytes.CutPrefix(bytes.TrimLeft(text, blanks), []byte("["))
	if !opened {
		return 0, false
	}
	end := bytes.IndexAny(rest, "]\n")
	if end < 0 || rest[end] != ']' {
		return 0, false
	}
	digits := bytes.Trim(bytes.Trim(rest[:end], blanks), `"'`)
	number, err := strconv.ParseUint(string(digits), 10, 31)
	if err != nil || len(digits) > mostDigits {
		return 0, false
	}
	return int(number), true
}

// sectionEnd finds the first header after the first line.
func (sp *splitter) sectionEnd(text []byte) int {
	parsed := 0 // where the last sound expression's key begins
	if !sp.failed {
		for sp.parser.Reset(text[:min(len(text), MaxHandSize)]); sp.parser.NextExpression(); {
			expression := sp.parser.Expression()
			key := expression.Key()
			key.Next()
			if parsed = int(key.Node().Raw.Offset); expression.Kind != unstable.Table {
				continue
			}
			start := bytes.LastIndexByte(text[:parsed], '\n') + 1
			if _, ok := headerNumber(text[start:]); ok && start > 0 {
				return start
			}
		}
		if sp.failed = sp.parser.Error() != nil || len(text) > MaxHandSize; !sp.failed {
			return len(text)
		}
	}
	end := parsed
	for line := range bytes.Lines(text[parsed:]) {
		if _, ok := headerNumber(line); ok && end > parsed {
			break
		}
		end += len(line)
	}
	return end
}
