package stdio

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"testing"

	"example.com/mentalpoker/game/view"
)

func TestPostsGoToTheTableAndRefusalsComeBack(t *testing.T) {
	keys, keyboard := io.Pipe()
	screen, out := io.Pipe()
	failed := make(chan error, 1)
	l, lines := New(t.Context(), keys, out, func(err error) { failed <- err }), bufio.NewScanner(screen)
	l.Connect(func(post view.Post) error {
		if post.Name == "remove" && *post.Seat == 2 || post.Text == "hi" {
			return errors.New("got " + post.Name)
		}
		return nil
	})
	reads := func(want string) {
		t.Helper()
		if !lines.Scan() || !strings.HasPrefix(lines.Text(), want) {
			t.Fatalf("want %s, got %s", want, lines.Text())
		}
	}
	l.Show(view.View{
		Ledger: view.NewLedger(view.Accounts{{Bought: 5, Stack: 5}}, []string{"Ann"}), Earlier: []*view.PlayedHand{{Hand: 4}},
		News: []view.Line{{Kind: view.Refusal, Text: "Too late."}},
		Room: view.Room{Phase: view.Short, Posts: []view.PostOption{{Name: "rebuy", Urgent: true}, {Name: view.Leave}}},
	})
	reads(`{"type":"view"`)
	reads(`{"type":"error","error":"Too late."}`)
	for _, test := range [][2]string{
		{`{"post":"sit-out"}` + "\n" + `{"post":"chat","text":"hi"}`, `{"type":"error","error":"got chat"}`},
		{`{"post":"remove","seat":2.0}`, `{"type":"error","error":"got remove"}`},
		{`{"post":"chat","text":7}`, `{"type":"error","error":"\"text\" must be a string`},
		{`{"post":"ledger"}`, `{"type":"ledger","accounts":[{"seat":0,"name":"Ann","bought":5,"stack":5}],"payments":[]}`},
		{`{"post":"hands"}`, `{"type":"hands","hands":[{"hand":4,`},
	} {
		_, _ = io.WriteString(keyboard, test[0]+"\n")
		reads(test[1])
	}
	// The table waits for a rebuy that can now never come.
	if err := errors.Join(keyboard.Close(), <-failed, l.Close()); !errors.Is(err, ErrEndOfInput) {
		t.Error(err)
	}
}
