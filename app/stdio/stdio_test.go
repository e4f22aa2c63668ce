package stdio

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/text/encoding/unicode"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// betting returns a view with the question of that number.
func betting(id int) view.View {
	return view.View{Hand: 3, Question: &view.Question{ID: id, Options: []view.Option{
		{Name: "fold", Keys: []string{"f"}}, {Name: "call", Label: "call 10"},
		{Name: "raise", Amount: &view.Amount{Min: 20, Max: 1000}},
	}}}
}

// exchange asks one question with the given input, and returns the lines written.
func exchange(t *testing.T, v view.View, input string) (answer view.Answer, lines []string, err error) {
	var out bytes.Buffer
	keys, keyboard := io.Pipe()
	defer func() { _ = keys.Close() }()
	// The input begins only once the question is out, as a program's would.
	typed := writerFunc(func(line []byte) (int, error) {
		if out.Len() == 0 {
			go func() {
				_, _ = io.WriteString(keyboard, input)
				_ = keyboard.Close()
			}()
		}
		return out.Write(line)
	})
	l := New(t.Context(), keys, typed, nil)
	answer, err = l.Ask(t.Context(), v)
	if err := l.Close(); err != nil {
		t.Fatal(err)
	}
	return answer, strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n"), err
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

const raise = `{"id":7,"choose":"raise","amount":40}`

var raised = view.Answer{Choose: "raise", Amount: new(int64(40))}

func TestTheQuestionsLine(t *testing.T) {
	const want = `{"type":"question","id":7,"hand":3,"options":[{"name":"fold"},{"name":"call"},{"name":"raise","min":20,"max":1000}],"view":{`
	answer, lines, err := exchange(t, betting(7), raise+"\n")
	if err != nil || !reflect.DeepEqual(answer, raised) || len(lines) != 1 || !strings.HasPrefix(lines[0], want) {
		t.Errorf("%+v, %v, after %q", answer, err, lines)
	}
}

func TestAnswersHoweverTheyAreWritten(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(raise + "\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for name, input := range map[string]string{
		"no line break": raise, "CRLF": raise + "\r\n", "BOM": "\ufeff" + raise + "\n", "UTF-16": wide,
		"points":         `{"id":7.0,"choose":"raise","amount":4.0e1}`,
		"blank lines":    "\n \t\r\n\n  " + raise + " \n",
		"unknown fields": `{"why":{"odds":[0.4]},"amount":40,"cards":null,"type":"answer","choose":"raise","id":7}`,
	} {
		answer, lines, err := exchange(t, betting(7), input)
		if err != nil || !reflect.DeepEqual(answer, raised) || len(lines) != 1 {
			t.Errorf("%s: %+v, %v, after %q", name, answer, err, lines[1:])
		}
	}
}

func TestABadLineGetsOneErrorAndTheQuestionStands(t *testing.T) {
	for _, test := range [][2]string{
		{`call`, "not one JSON object"},
		{"\xff\x00\x1b[2J", "not one JSON object"},
		{`{"id":7,"choose":"call"}{"id":7,"choose":"fold"}`, "not one JSON object"},
		{`[7,"call"]`, "must be a JSON object"},
		{`null`, "needs the question"},
		{`{"choose":"call"}`, "needs the question"},
		{`{"id":7}`, "option to"},
		{`{"id":"7","choose":"call"}`, "must be a whole number"},
		{`{"id":6,"choose":"call"}`, "question 6 is not open: answer question 7"},
		{`{"id":8,"choose":"call"}`, "question 8 is not open"},
		{`{"id":7,"choose":"check"}`, "choose one of fold, call, raise"},
		{`{"id":7,"choose":"call","amount":500}`, "call takes no amount"},
		{`{"id":7,"choose":"call","cards":["As"]}`, "call takes no cards"},
		{`{"id":7,"choose":"call","cards":"As"}`, "a list of strings"},
		{`{"id":7,"choose":"raise"}`, "needs an amount from 20 to 1000"},
		{`{"id":7,"choose":"raise","amount":19}`, "19 is too little"},
		{`{"id":7,"choose":"raise","amount":1001}`, "1001 is too much"},
		{`{"id":7,"choose":"raise","amount":40.5}`, `\"amount\" must be a whole number, and is a JSON number 40.5`},
		{`{"id":7,"choose":"raise","amount":99999999999999999999}`, "a whole number"},
		{`{"post":"dance"}`, "no post"},
		{`{"id":7,"choose":"call","post":"leave"}`, "two lines"},
		{strings.Repeat(" ", 3*longestLine) + `{"id":7,"choose":"fold"}`, "longer than the limit"},
	} {
		answer, lines, err := exchange(t, betting(7), test[0]+"\n"+raise+"\n")
		if err != nil || !reflect.DeepEqual(answer, raised) || len(lines) != 2 ||
			!strings.HasPrefix(lines[1], `{"type":"error","id":7,"error":"`) || !strings.Contains(lines[1], test[1]) {
			t.Errorf("%.60q: %+v, %v, after %q", test[0], answer, err, lines[1:])
		}
	}
}

func TestPickingCards(t *testing.T) {
	v := view.View{Question: &view.Question{ID: 1, Options: []view.Option{{Name: "discard", Pick: &view.Pick{From: []string{"As", "Kd"}, Max: 2}}}}}
	answer, lines, err := exchange(t, v, `{"id":1,"choose":"discard","cards":["2c"]}`+"\n"+`{"id":1,"choose":"discard","cards":["Kd"]}`)
	if err != nil || fmt.Sprint(answer.Cards) != "[Kd]" || len(lines) != 2 || !strings.Contains(lines[1], "pick from As Kd") ||
		!strings.Contains(lines[0], `"options":[{"name":"discard","pick":{"from":["As","Kd"],"min":0,"max":2}}]`) {
		t.Errorf("%+v, %v, after %q", answer, err, lines)
	}
}

func TestTheEndOfInputIsNoMove(t *testing.T) {
	for input, want := range map[string]error{"": ErrEndOfInput, `{"id":7,"choose":"ca`: ErrEndOfInput, `{"post":"leave"}`: protocol.ErrLeave} {
		if _, _, err := exchange(t, betting(7), input); !errors.Is(err, want) {
			t.Errorf("%q: got %v", input, err)
		}
	}
}

// A program is the far ends of a display's pipes.
type program struct {
	*Lines
	t      *testing.T
	in     *io.PipeWriter
	out    *io.PipeReader
	lines  *bufio.Scanner
	failed chan error
}

func connect(t *testing.T) *program {
	inReader, inWriter := io.Pipe()
	outReader, outWriter := io.Pipe()
	p := &program{t: t, in: inWriter, out: outReader, lines: bufio.NewScanner(outReader), failed: make(chan error, 1)}
	p.Lines = New(t.Context(), inReader, outWriter, func(err error) { p.failed <- err })
	t.Cleanup(func() {
		_, _ = inWriter.Close(), outReader.Close()
		_ = p.Close()
	})
	return p
}

func (p *program) send(line string) {
	go func() { _, _ = io.WriteString(p.in, line+"\n") }()
	synctest.Wait()
}

func (p *program) expect(text string) {
	p.t.Helper()
	if !p.lines.Scan() || !strings.Contains(p.lines.Text(), text) {
		p.t.Fatalf("got %q, want %q", p.lines.Text(), text)
	}
}

func TestAnswersThatComeEarlyOrLate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := connect(t)
		p.send(`{"id":1,"choose":"call"}` + "\n" + `{"id":1,"choose":"fold"}`)
		if answer, err := p.Ask(t.Context(), betting(1)); err != nil || answer.Choose != "call" {
			t.Fatalf("an answer in advance: %+v, %v", answer, err)
		}
		p.expect(`"type":"question","id":1`)
		p.expect(`{"type":"error","error":"question 1 is not open`)

		// The game can still refuse the answer, and the program is not sent the question twice.
		again := betting(1)
		again.Question.Problem = "not today"
		limited, stop := context.WithTimeout(t.Context(), time.Minute)
		defer stop()
		if _, err := p.Ask(limited, again); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("a question that times out: %v", err)
		}
		p.expect(`{"type":"error","id":1,"error":"not today"}`)
		p.send(`{"id":1,"choose":"fold"}`)
		p.expect(`{"type":"error","error":"question 1 is not open`)

		p.send(`{"post":"leave"}`)
		if _, err := p.Ask(t.Context(), betting(2)); !errors.Is(err, protocol.ErrLeave) {
			t.Fatalf("after a post out of turn: %v", err)
		}
		p.Invite("a", "b")
		p.End(protocol.Report{Verdict: protocol.VerdictComplete})
		p.Notice("too late")
		p.expect(`{"type":"invite","play":"a","watch":"b"}`)
		p.expect(`{"type":"end","verdict":"complete","head":"0000`)
		if err := p.Close(); err != nil {
			t.Error(err)
		}
	})
}

func TestAReaderThatStopsReading(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, start := connect(t), time.Now()
		for range backlog {
			p.Show(view.View{})
		}
		if time.Since(start) > 0 || len(p.failed) > 0 {
			t.Fatal("the table was held up before the backlog was full")
		}
		for range backlog {
			p.Show(view.View{})
		}
		_, err := p.Ask(t.Context(), betting(1))
		if !errors.Is(<-p.failed, ErrNotReading) || !errors.Is(err, ErrNotReading) || !errors.Is(p.Close(), ErrNotReading) || time.Since(start) != patience {
			t.Errorf("after %v: %v", time.Since(start), err)
		}
	})
}

func TestASpectatorWaitsForItsReaderAndLosesNoLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := connect(t)
		go func() {
			for hand := range backlog + 10 {
				p.Show(view.View{Seat: protocol.Spectator, Hand: hand})
			}
		}()
		time.Sleep(time.Hour)
		for hand := range backlog + 10 {
			p.expect(fmt.Sprintf(`"hand":%d,`, hand))
		}
	})
}

func TestAClosedOutputFails(t *testing.T) {
	p := connect(t)
	_ = p.out.Close()
	if _, err := p.Ask(t.Context(), betting(1)); !errors.Is(err, io.ErrClosedPipe) || !errors.Is(<-p.failed, io.ErrClosedPipe) {
		t.Error(err)
	}
}

// Whatever comes in, what goes out is lines of JSON with a type, and any answer is legal.
func FuzzInput(f *testing.F) {
	for _, seed := range []string{raise, "\ufeff{}\r\n" + raise, "\xff\xfe{\x00", `{"post":"leave"}`, `{"id":7,"choose":"raise","cards":[1],"numbers":["x"]}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		v := betting(7)
		answer, lines, err := exchange(t, v, input)
		if err == nil {
			_, err = v.Question.Check(answer)
		}
		if err != nil && !errors.Is(err, ErrEndOfInput) && !errors.Is(err, protocol.ErrLeave) {
			t.Errorf("%+v: %v", answer, err)
		}
		for _, line := range lines {
			var typed struct{ Type string }
			if err := json.Unmarshal([]byte(line), &typed); err != nil || typed.Type == "" {
				t.Errorf("it wrote %q: %v", line, err)
			}
		}
	})
}
