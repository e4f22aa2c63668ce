package stdio

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/mentalpoker/game/view"
)

// longestLine has room for an answer that names every card of the largest deck.
const longestLine = 256 << 10

// A message is one line from the program: an answer, or a post, which is a request
// that answers no question. Fields that this version does not know are ignored.
type message struct {
	ID      *whole   `json:"id"`
	Choose  string   `json:"choose"`
	Amount  *whole   `json:"amount"`
	Cards   []string `json:"cards"`
	Numbers []whole  `json:"numbers"`
	Post    string   `json:"post"`
	Text    string   `json:"text"`
	Seat    *whole   `json:"seat"`

	// err says why the line cannot be used, if it cannot.
	err error
}

func (m message) answer() view.Answer {
	answer := view.Answer{Choose: m.Choose, Amount: (*int64)(m.Amount), Cards: m.Cards}
	for _, number := range m.Numbers {
		answer.Numbers = append(answer.Numbers, int(number))
	}
	return answer
}

func (m message) post() view.Post {
	post := view.Post{Name: m.Post, Text: m.Text}
	if m.Seat != nil {
		post.Seat = new(int(*m.Seat))
	}
	return post
}

// A whole is a number with no fraction, however it is written. Many languages write
// half of 80 as 40.0.
type whole int64

// UnmarshalJSON never rounds: a fraction, or a number too large to be exact, is an error.
func (w *whole) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*int64)(w)) == nil {
		return nil
	}
	const largestExact = 1 << 53
	var number float64
	err := json.Unmarshal(data, &number)
	if err == nil && (number != math.Trunc(number) || math.Abs(number) >= largestExact) {
		return &json.UnmarshalTypeError{Value: "number " + string(data), Type: reflect.TypeFor[int64]()}
	}
	*w = whole(number)
	return err
}

// readLines sends each line of in that is not blank, until in ends or closed is closed.
func readLines(in io.Reader, closed <-chan struct{}) <-chan message {
	messages := make(chan message)
	go func() {
		defer close(messages)
		// Windows programs often begin their output with a byte order mark.
		reader := bufio.NewReaderSize(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), longestLine)
		for {
			m, err := readLine(reader)
			if m != nil {
				select {
				case messages <- *m:
				case <-closed:
					return
				}
			}
			if err != nil {
				return
			}
		}
	}()
	return messages
}

// readLine returns the next line's message, which is nil if the line is blank. The
// last line needs no line break, so there may be both a message and an error.
func readLine(reader *bufio.Reader) (*message, error) {
	line, err := reader.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		// The rest of the line is skipped without being kept.
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = reader.ReadSlice('\n')
		}
		return &message{err: fmt.Errorf("the line is longer than the limit of %d bytes", longestLine)}, err
	}
	line = bytes.TrimSpace(line)
	if len(line) == 0 {
		return nil, err
	}
	m := parse(line)
	return &m, err
}

const example = `{"id":7,"choose":"call"}`

func parse(line []byte) (m message) {
	err := json.Unmarshal(line, &m)
	var wrongType *json.UnmarshalTypeError
	switch {
	case errors.As(err, &wrongType) && wrongType.Field != "":
		return message{err: wrongTypeError(wrongType)}
	case errors.As(err, &wrongType):
		return message{err: fmt.Errorf("the line must be a JSON object, such as %s", example)}
	case err != nil:
		return message{err: fmt.Errorf("the line is not one JSON object, such as %s: %w", example, err)}
	case m.Post != "" && m.Choose != "":
		return message{err: errors.New(`the line has both "choose" and "post": send them on two lines`)}
	case m.Post == "" && (m.ID == nil || m.Choose == ""):
		return message{err: fmt.Errorf(`an answer needs the question's "id" and an option to "choose", as in %s`, example)}
	}
	return m
}

// wrongTypeError words the error without Go's names for types.
func wrongTypeError(err *json.UnmarshalTypeError) error {
	want := map[string]string{
		"id": "a whole number", "amount": "a whole number", "seat": "a whole number", "text": "a string",
		"choose": "a string", "post": "a string", "cards": "a list of strings", "numbers": "a list of whole numbers",
	}[err.Field]
	return fmt.Errorf("%q must be %s, and is a JSON %.40s", err.Field, want, err.Value)
}
