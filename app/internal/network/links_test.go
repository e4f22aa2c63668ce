package network

import (
	"strings"
	"testing"

	"example.com/mentalpoker/protocol/relay"
)

func TestTheQRCodeIsDrawnOnlyWhereAPhoneCanUseIt(t *testing.T) {
	invite, err := relay.NewInvite("relay.example:1")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		local        bool
		height       int
		code, advice bool
	}{{false, 24, true, true}, {false, 60, true, false}, {true, 60, false, false}, {false, 0, false, false}} {
		text := invitation{Invite: invite, local: c.local}.text("program", c.height)
		if strings.Contains(text, "█") != c.code || strings.Contains(text, "taller") != c.advice ||
			strings.LastIndex(text, "█") > strings.Index(text, "To play in a browser") {
			t.Errorf("%+v:\n%s", c, text)
		}
	}
}
