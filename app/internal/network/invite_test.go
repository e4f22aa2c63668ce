package network

import (
	"strings"
	"testing"

	"example.com/mentalpoker/protocol/relay"
)

func TestInviteIsReadAsPeopleSaveAndPasteIt(t *testing.T) {
	invite, err := relay.NewInvite("relay.example:1")
	if err != nil {
		t.Fatal(err)
	}
	text := invite.Reveal()
	utf16 := "\xff\xfe" + strings.Join(strings.Split(text+"\r\n", ""), "\x00") + "\x00"
	if got, err := readInvite(strings.NewReader(utf16)); err != nil || got.Reveal() != text {
		t.Errorf("in UTF-16: %v", err)
	}
	if got, err := readTypedInvite(strings.NewReader("\n" + text[:20] + "\n" + text[20:] + "\nnot read\n")); err != nil || got.Reveal() != text {
		t.Errorf("on two lines: %v", err)
	}
	if got, err := (inviteFlags{Invite: []string{text[:20], text[20:]}}).read(t.Context()); err != nil || got.Reveal() != text {
		t.Errorf("in two words: %v", err)
	}
}
