package qrcode

import (
	"strings"
	"testing"

	"rsc.io/qr"
)

func TestBothDrawingsAreTheLibrarysCode(t *testing.T) {
	text := "http://127.0.0.1:7352/#" + strings.Repeat("mp2-play-", 12)
	want, err := qr.Encode(text, qr.L)
	if err != nil {
		t.Fatal(err)
	}
	rows := Rows(text)
	lines := strings.Split(strings.NewReplacer("\x1b[38;5;16;48;5;231m", "", "\x1b[0m", "").Replace(ForTerminal(text)), "\n")
	for y := range want.Size {
		for x := range want.Size {
			inked := []string{"▀█", "▄█"}[y%2]
			if (rows[y][x] == '1') != want.Black(x, y) || strings.ContainsRune(inked, []rune(lines[y/2+1])[x+2]) != want.Black(x, y) {
				t.Fatalf("the dot at %d, %d is wrong", x, y)
			}
		}
	}
	if Rows(strings.Repeat("x", 3000)) != nil {
		t.Error("a text that is too long got a code")
	}
}
