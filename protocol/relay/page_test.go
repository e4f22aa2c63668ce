package relay_test

import (
	"testing"

	"example.com/mentalpoker/protocol/relay"
)

func TestLinks(t *testing.T) {
	invite, err := relay.NewInvite("127.0.0.1:7352, https://relay.example/poker/, http://[::1], tls://relay.example:8443")
	if err != nil {
		t.Fatal(err)
	}
	pages := []string{"http://127.0.0.1:7352/", "https://relay.example/poker/", "http://[::1]/", "https://relay.example:8443/"}
	for i, link := range invite.Links() {
		if link != pages[i]+"#"+invite.Reveal() {
			t.Errorf("got %q, want a link to %q", link, pages[i])
		}
		if read, err := relay.ParseInvite(" <" + link + ">.\n"); err != nil || read.Reveal() != invite.Reveal() {
			t.Errorf("the link to %q was not read back: %v", pages[i], err)
		}
	}
}
